// Package repository reads what stands behind a VCS identifier: a local Git repository, or files in memory.
package repository

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"strings"
)

// Source is a repository. Its methods are safe for concurrent use.
type Source interface {
	Refs(ctx context.Context) (Refs, error)
	Commit(ctx context.Context, sha string) (Commit, error)
	Files(ctx context.Context, sha string) ([]File, error)
	// Changed lists the paths that differ between two commits.
	Changed(ctx context.Context, from, to string) ([]string, error)
}

// Refs is where the branches and tags point at one moment, as commit SHAs by name.
type Refs struct {
	DefaultBranch  string
	Branches, Tags map[string]string
	// EveryBranch makes each name another name for the default branch.
	EveryBranch bool
}

// Equal reports whether nothing has moved.
func (r Refs) Equal(other Refs) bool {
	return maps.Equal(r.Branches, other.Branches) && maps.Equal(r.Tags, other.Tags)
}

// Head returns the commit of a branch, or nothing if there is no such branch. A blank name is the default branch.
func (r Refs) Head(branch string) string {
	if branch == "" || r.EveryBranch {
		branch = r.DefaultBranch
	}
	return r.Branches[branch]
}

// Commit describes one commit.
type Commit struct{ SHA, Message, Author string }

// File is one file of a commit. The content of a link is its target.
type File struct {
	Path             string
	Content          []byte
	Executable, Link bool
}

// Archive makes a tar.gz of a commit, or of one folder in it.
func Archive(ctx context.Context, source Source, sha, folder string) ([]byte, error) {
	files, err := source.Files(ctx, sha)
	if err != nil {
		return nil, err
	}
	prefix := FolderPrefix(folder)
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	found := prefix == ""
	for _, file := range files {
		if name, inside := strings.CutPrefix(file.Path, prefix); inside {
			found = true
			if err := file.write(entries, name); err != nil {
				return nil, err
			}
		}
	}
	if !found {
		return nil, fmt.Errorf("the repository has no folder %q", folder)
	}
	err = errors.Join(entries.Close(), zipped.Close())
	return archive.Bytes(), err
}

// FolderPrefix returns what the paths in a folder start with, however the folder is spelled. It is empty for the root.
func FolderPrefix(folder string) string {
	return strings.TrimLeft(path.Clean("/"+folder)+"/", "/")
}

func (f File) write(entries *tar.Writer, name string) error {
	if f.Link {
		return entries.WriteHeader(&tar.Header{Name: name, Mode: 0o777, Typeflag: tar.TypeSymlink, Linkname: string(f.Content)})
	}
	header := &tar.Header{Name: name, Mode: 0o644, Size: int64(len(f.Content))}
	if f.Executable {
		header.Mode = 0o755
	}
	if err := entries.WriteHeader(header); err != nil {
		return err
	}
	_, err := entries.Write(f.Content)
	return err
}
