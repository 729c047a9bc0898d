package runner

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// The limits of one upload, before compression.
const (
	MaxUploadBytes = 1 << 30
	MaxUploadFiles = 100_000
)

// ErrNoFiles reports code with nothing in it.
var ErrNoFiles = errors.New("there are no files to upload")

// Code is what an upload holds. Make one with Directory or Files.
type Code struct {
	list             func(context.Context, *manifest) error
	expectedHash     string
	workingDirectory string
	// knownAs is other code that stands for this one when a run is compared with a preview.
	knownAs *Code
}

// Expecting returns code that gives a *MismatchError, and is not uploaded, unless it has that hash. Blank expects nothing.
func (c Code) Expecting(hash string) Code {
	c.expectedHash = hash
	return c
}

// MismatchError reports code that is not what was expected.
type MismatchError struct{ Expected, Actual string }

func (e *MismatchError) Error() string {
	return fmt.Sprintf("the code has the hash %s, where %s was expected", e.Actual, e.Expected)
}

// Contents describes an upload.
type Contents struct {
	Hash string
	// Paths are those of the files and links, sorted.
	Paths []string
	// Warnings are sentences about what is in or out where the user may expect otherwise.
	Warnings []string
}

// entry is a file, a link or a folder of the archive.
type entry struct {
	tar.Header
	// open is set for files only.
	open func() (io.ReadCloser, error)
}

// manifest enforces the limits while it is listed, before any content is read.
type manifest struct {
	entries  []entry
	bytes    int64
	warnings []string
	// withheld describes the files that were left out although no rule says so.
	withheld []string
}

func (m *manifest) add(e entry) error {
	m.entries, m.bytes = append(m.entries, e), m.bytes+e.Size
	if m.bytes > MaxUploadBytes || len(m.entries) > MaxUploadFiles {
		return fmt.Errorf("at %q the code passes the limit of %d MiB or %d files; leave files out with %s",
			e.Name, MaxUploadBytes>>20, MaxUploadFiles, ignoreFile)
	}
	return nil
}

func fileEntry(name string, size int64, executable bool, open func() (io.ReadCloser, error)) entry {
	e := entry{tar.Header{Typeflag: tar.TypeReg, Name: name, Size: size, Mode: 0o644}, open}
	if executable {
		e.Mode = 0o755
	}
	return e
}

// Hash identifies the code by what Git keeps of it: names, content, link targets and the
// executable bit. Times, owners, other permissions and empty folders play no part.
func (c Code) Hash(ctx context.Context) (string, error) {
	contents, err := c.Contents(ctx)
	return contents.Hash, err
}

// Contents reads the code, and says what an upload of it would hold.
func (c Code) Contents(ctx context.Context) (Contents, error) {
	return c.write(ctx, tar.NewWriter(io.Discard))
}

// pack writes the code as a tar.gz and returns its hash.
func (c Code) pack(ctx context.Context, to io.Writer) (string, error) {
	zipped := gzip.NewWriter(to)
	archive := tar.NewWriter(zipped)
	contents, err := c.write(ctx, archive)
	if err != nil {
		return "", err
	}
	return contents.Hash, errors.Join(archive.Close(), zipped.Close())
}

// write hashes the very bytes that it packs, so no edit can come between the check and the upload.
func (c Code) write(ctx context.Context, archive *tar.Writer) (Contents, error) {
	var listed manifest
	if err := c.list(ctx, &listed); err != nil {
		return Contents{}, err
	}
	if !slices.ContainsFunc(listed.entries, func(e entry) bool { return e.open != nil }) {
		return Contents{}, ErrNoFiles
	}
	if err := listed.checkWorkingDirectory(c.workingDirectory); err != nil {
		return Contents{}, err
	}
	slices.SortFunc(listed.entries, func(a, b entry) int { return strings.Compare(a.Name, b.Name) })

	contents := Contents{Warnings: append(listed.warnings, withheldWarning(listed.withheld)...)}
	hash, now := sha256.New(), time.Now()
	for _, e := range listed.entries {
		if err := ctx.Err(); err != nil {
			return Contents{}, err
		}
		// Not the epoch: code that zips these files during a run needs a date after 1980.
		e.ModTime = now.Truncate(time.Second)
		if e.Typeflag != tar.TypeDir {
			contents.Paths = append(contents.Paths, e.Name)
			_, _ = fmt.Fprintf(hash, "%s\x00%s\x00%o %d\x00", e.Name, e.Linkname, e.Mode, e.Size) // A hash takes any write.
		}
		err := archive.WriteHeader(&e.Header)
		if err == nil && e.open != nil {
			err = e.copyTo(io.MultiWriter(archive, hash))
		}
		if err != nil {
			return Contents{}, fmt.Errorf("packing %q: %w", e.Name, err)
		}
	}
	contents.Hash = hex.EncodeToString(hash.Sum(nil))
	if c.expectedHash != "" && c.expectedHash != contents.Hash {
		return Contents{}, &MismatchError{Expected: c.expectedHash, Actual: contents.Hash}
	}
	return contents, nil
}

func (e entry) copyTo(to io.Writer) error {
	content, err := e.open()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	copied, err := io.Copy(to, content)
	if errors.Is(err, tar.ErrWriteTooLong) || err == nil && copied != e.Size {
		return errors.New("it changed while it was being read. If another resource writes it, make this one depend on that")
	}
	return err
}
