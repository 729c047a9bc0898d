package runner

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	slug "github.com/hashicorp/go-slug"
)

func following(t *testing.T, files map[string]string) Code {
	t.Helper()
	return Directory(filepath.Join(folderOf(t, files), "prod"), true)
}

func TestFollowedLinksGiveWhatTheCLIUploads(t *testing.T) {
	dir := filepath.Join(folderOf(t, map[string]string{
		"prod/main.tf": "main", "prod/inside.tf": "-> main.tf", "prod/shared.tf": "-> ../common/shared.tf", "prod/chain.tf": "-> ../hop",
		"prod/modules": "-> ROOT/library", "prod/.terraformignore": "*.log",
		"hop": "-> common/shared.tf", "common/shared.tf": "shared", "common/other.tf": "", "library/net/main.tf": "net", "library/a.log": "",
	}), "prod")
	theirs, err := slug.Pack(dir, io.Discard, true)
	succeed(t, err)
	ours, err := Directory(dir, true).Contents(t.Context())
	succeed(t, err)
	if want := withoutFolders(theirs.Files); !slices.Equal(ours.Paths, want) {
		t.Errorf("the upload holds %v, but the CLI's holds %v", ours.Paths, want)
	}
	copied := folderOf(t, map[string]string{
		"main.tf": "main", "inside.tf": "-> main.tf", "shared.tf": "shared", "chain.tf": "shared",
		"modules/net/main.tf": "net", ignoreFile: "*.log",
	})
	if want := hashOf(t, Directory(copied, false)); ours.Hash != want {
		t.Errorf("the hash is %s, but that of a copy is %s", ours.Hash, want)
	}
}

func TestCyclesOfFollowedLinksEndAsLinks(t *testing.T) {
	var archive bytes.Buffer
	_, err := following(t, map[string]string{
		"prod/main.tf": "text", "prod/deep/a": "-> ../../a", "a/a.tf": "text", "a/self": "-> .", "a/b": "-> ../b",
		"b/a": "-> ../a", "b/home": "-> ../prod",
	}).pack(t.Context(), &archive)
	succeed(t, err)
	unpacked := t.TempDir()
	succeed(t, slug.Unpack(&archive, unpacked))
	for _, name := range []string{"deep/a/self/self/a.tf", "deep/a/b/a/b/a/a.tf", "deep/a/b/home/main.tf"} {
		if content, err := os.ReadFile(filepath.Join(unpacked, name)); string(content) != "text" {
			t.Errorf("%s holds %q, %v", name, content, err)
		}
	}
}

func TestLinksThatCannotBeFollowedAreRefusedByName(t *testing.T) {
	for target, want := range map[string]string{
		"..": "holds the link itself", "/": "holds the link itself", "../absent": "is missing", "../loop": "a loop of links",
	} {
		files := map[string]string{"prod/main.tf": "", "prod/out": "-> " + target, "loop": "-> loop"}
		expectRefusal(t, following(t, files), `the link "out" leads to "`+target)
		expectRefusal(t, following(t, files), want)
		if _, err := following(t, files).Hash(t.Context()); errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a link to %s passes for a missing folder", target)
		}
	}
	hashOf(t, following(t, map[string]string{"prod/main.tf": "", "prod/out": "-> ..", "prod/.terraformignore": "out/"}))
}

func TestFollowedLinksCountTowardsTheLimit(t *testing.T) {
	dir := folderOf(t, map[string]string{"prod/a": "-> ../big", "prod/b": "-> ../big", "big/half.bin": ""})
	succeed(t, os.Truncate(filepath.Join(dir, "big/half.bin"), MaxUploadBytes/2+1))
	expectRefusal(t, Directory(filepath.Join(dir, "prod"), true), `at "b/half.bin" the code passes the limit`)
}
