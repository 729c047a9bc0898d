package runner

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	slug "github.com/hashicorp/go-slug"
	"golang.org/x/text/encoding/unicode"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// folderOf writes files, and links for content that starts with "-> ".
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		file := filepath.Join(dir, name)
		succeed(t, os.MkdirAll(filepath.Dir(file), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			succeed(t, os.Symlink(strings.ReplaceAll(target, "ROOT", dir), file))
		} else {
			succeed(t, os.WriteFile(file, []byte(content), 0o644))
		}
	}
	return dir
}

func hashOf(t *testing.T, code Code) string {
	t.Helper()
	hash, err := code.Hash(t.Context())
	succeed(t, err)
	return hash
}

func filesIn(t *testing.T, dir string) []string {
	t.Helper()
	contents, err := Directory(dir, false).Contents(t.Context())
	if !errors.Is(err, ErrNoFiles) {
		succeed(t, err)
	}
	return contents.Paths
}

func withoutFolders(names []string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return strings.HasSuffix(name, "/") })
}

func expectRefusal(t *testing.T, code Code, want string) {
	t.Helper()
	if _, err := code.Hash(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestArchiveUnpacksWithNamesAndLinksIntact(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"módulos/東京 é.tf": "text", "relative": "-> módulos/東京 é.tf", "deep/absolute": "-> ROOT/módulos",
		"chain": "-> relative", "dangling": "-> made/later",
	})
	through := folderOf(t, map[string]string{"code": "-> " + dir})
	var archive bytes.Buffer
	hash, err := Directory(filepath.Join(through, "code"), false).pack(t.Context(), &archive)
	succeed(t, err)
	succeed(t, os.RemoveAll(dir))

	unpacked := t.TempDir()
	succeed(t, slug.Unpack(&archive, unpacked))
	for _, name := range []string{"módulos/東京 é.tf", "relative", "deep/absolute/東京 é.tf", "chain"} {
		if content, err := os.ReadFile(filepath.Join(unpacked, name)); string(content) != "text" {
			t.Errorf("%s holds %q, %v", name, content, err)
		}
	}
	if again := hashOf(t, Directory(unpacked, false)); again != hash {
		t.Errorf("the unpacked code hashes to %s, want %s", again, hash)
	}
}

func TestLinksThatLeaveTheFolderAreRefusedByName(t *testing.T) {
	for _, target := range []string{"../..", t.TempDir(), "../../absent", "../self/.."} {
		files := map[string]string{"main.tf": "", "self": "-> .", "sub/out": "-> " + target}
		expectRefusal(t, Directory(folderOf(t, files), false), `the link "sub/out" leads to`)
		expectRefusal(t, Directory(folderOf(t, files), false), "follow_symlinks = true")
		files[ignoreFile] = "sub/out"
		hashOf(t, Directory(folderOf(t, files), false))
	}
}

func TestHashFollowsContentAlone(t *testing.T) {
	files := map[string]string{"main.tf": "ab", "a/b.tf": "c", "a.tf": ""}
	dir := folderOf(t, files)
	// State holds this value, so a release that changed it would replace every upload.
	const want = "05601e6c1040ac61bac70275c87e815c365208e6cd86d511e280189c844f8f41"
	if got := hashOf(t, Files(files)); got != want {
		t.Errorf("the hash is %s, want %s", got, want)
	}

	clone := folderOf(t, map[string]string{
		"main.tf": "ab", "a/b.tf": "c", "a.tf": "", ".git/HEAD": "x", "a/.git": "gitdir: x", ".terraform/modules/modules.json": "x",
		"terraform.tfstate": "x", "terraform.tfstate.backup": "x", ".terraform.tfstate.lock.info": "x", "terraform.tfstate.d/dev/x": "x",
	})
	succeed(t, os.Chtimes(filepath.Join(clone, "main.tf"), time.Unix(1, 0), time.Unix(1, 0)))
	succeed(t, os.Chmod(filepath.Join(clone, "main.tf"), 0o600))
	succeed(t, os.Mkdir(filepath.Join(clone, "empty"), 0o755))
	if got := hashOf(t, Directory(clone, false)); got != want {
		t.Errorf("a clone hashes to %s, want %s", got, want)
	}

	succeed(t, os.Chmod(filepath.Join(dir, "main.tf"), 0o755))
	for change, code := range map[string]Code{
		"an edit":            Files(map[string]string{"main.tf": "aB", "a/b.tf": "c", "a.tf": ""}),
		"a rename":           Files(map[string]string{"main.tf": "ab", "a/c.tf": "c", "a.tf": ""}),
		"a removal":          Files(map[string]string{"main.tf": "ab", "a/b.tf": "c"}),
		"the executable bit": Directory(dir, false),
	} {
		if hashOf(t, code) == want {
			t.Errorf("%s leaves the hash as it was", change)
		}
	}
}

func TestBadCodeIsRefused(t *testing.T) {
	for _, name := range []string{"", ".", "../x", "a/../../x", "/x", "./x", "a//b", "a/", `a\b`, "C:x", "a\x00b"} {
		expectRefusal(t, Files(map[string]string{name: ""}), "must be relative and plain")
	}
	expectRefusal(t, Files(map[string]string{"a": "", "a/b/c": ""}), `needs a folder where the file "a" is`)
	expectRefusal(t, Directory(t.TempDir(), false), "no files")

	dir := folderOf(t, map[string]string{"huge.bin": ""})
	expectRefusal(t, Directory(filepath.Join(dir, "huge.bin"), false), "is a file, not a folder")
	succeed(t, os.Truncate(filepath.Join(dir, "huge.bin"), MaxUploadBytes+1))
	expectRefusal(t, Directory(dir, false), `at "huge.bin" the code passes the limit of 1024 MiB`)

	for _, size := range []int64{2, 4} {
		expectRefusal(t, Code{list: func(_ context.Context, listed *manifest) error {
			return listed.add(fileEntry("busy", size, false, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("abc")), nil }))
		}}, "changed while it was being read")
	}
}

func ignoreTree(rules string) map[string]string {
	files := map[string]string{ignoreFile: rules}
	for _, name := range strings.Fields("main.tf a.log b1.txt secret.tfvars é.md logs/a.log logs/keep.txt logs/old/b.log " +
		"app/logs/c.log app/main.tf app/a/b/main.tf #x") {
		files[name] = ""
	}
	return files
}

func TestIgnoreRulesAgreeWithTheCLI(t *testing.T) {
	for _, rules := range []string{
		"", "*.log", "/*.log", "logs/", "/logs/", "logs", "logs/*", "logs/\n!logs/keep.txt",
		"!logs/keep.txt\nlogs/", "app/**/main.tf", "**/logs/**",
		"b?.txt\n?.md", "[ab].log\nb[0-9].txt", "[^a].log", "*\n!*.tf", "# main.tf\n  a.log  ", `\#x`, "app/*/", "a/b/", "/app/\n!/app/a/",
	} {
		dir := folderOf(t, ignoreTree(rules))
		packed, err := slug.Pack(dir, io.Discard, false)
		succeed(t, err)
		if got, want := filesIn(t, dir), withoutFolders(packed.Files); !slices.Equal(got, want) {
			t.Errorf("%q keeps %v, but the CLI keeps %v", rules, got, want)
		}
	}
}

func TestIgnoreFileAsEditorsSaveIt(t *testing.T) {
	const plain = "secret.tfvars\né.md\nlogs/\n"
	want := filesIn(t, folderOf(t, ignoreTree(plain)))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	succeed(t, err)
	for _, saved := range []string{
		"\uFEFF" + plain, utf16, strings.ReplaceAll(plain, "\n", "\r\n"), strings.ReplaceAll(plain, "\n", "\r"),
		strings.ReplaceAll(plain, "\n", " \n \t\n!\n"), strings.TrimSpace(plain), "# caf\xe9\n" + plain,
	} {
		if got := filesIn(t, folderOf(t, ignoreTree(saved))); !slices.Equal(got, want) || slices.Contains(got, "secret.tfvars") {
			t.Errorf("%q keeps %v, want %v", saved, got, want)
		}
	}
	expectRefusal(t, Directory(folderOf(t, ignoreTree("a\n\xe9.md")), false), "line 2 of .terraformignore is not UTF-8")
	expectRefusal(t, Directory(folderOf(t, ignoreTree("[z-a]")), false), `line 1 of .terraformignore, "[z-a]", is not a valid pattern`)
}

func FuzzIgnoreRules(f *testing.F) {
	f.Add("logs/\n!*.tf", "logs", "a.tf")
	f.Add("/a/**\n[!b]\\", "a", "b/c")
	f.Add("a/*", "a", "b/c")
	f.Fuzz(func(t *testing.T, text, folder, child string) {
		rules, err := parseIgnoreRules(text)
		if err == nil && rules.prunes(folder) && !rules.excludes(folder+"/") {
			t.Fatalf("%q skips the folder %q without excluding it", text, folder)
		}
		if literal := folder + child; literal != "" && strings.Trim(literal, "abcdefghijklmnopqrstuvwxyz.+()$^{}|") == "" {
			if rules, err := parseIgnoreRules(literal); err != nil || !rules.excludes("x/"+literal) || rules.excludes(literal+"0") {
				t.Fatalf("%q does not match just itself: %v", literal, err)
			}
		}
	})
}

func TestDoubleStarMatchesWithinANameUnlikeInTheCLI(t *testing.T) {
	dir := folderOf(t, ignoreTree("**.tfvars"))
	packed, err := slug.Pack(dir, io.Discard, false)
	succeed(t, err)
	if ours, theirs := slices.Contains(filesIn(t, dir), "secret.tfvars"), slices.Contains(packed.Files, "secret.tfvars"); ours || !theirs {
		t.Errorf("secret.tfvars is uploaded: %t here, %t by the CLI", ours, theirs)
	}
}
