package migrate_test

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/migrate"
)

var update = flag.Bool("update", false, "write the .golden files")

type files map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f files) write(t *testing.T) (dir string) {
	dir = t.TempDir()
	for name, content := range f {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

func read(t *testing.T, dir string) files {
	found := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(content)
		return err
	}))
	return found
}

func (f files) mapped(change func(string) string) files {
	changed := files{}
	for name, content := range f {
		changed[name] = change(content)
	}
	return changed
}

type outcome struct {
	status         int
	stdout, stderr string
}

// run runs the command on dir, and gives the paths in its output as if it had run there.
func run(t *testing.T, dir string, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	status := migrate.Main(t.Context(), "1.2.3", append(args, dir), &stdout, &stderr)
	relative := strings.NewReplacer(dir+string(filepath.Separator), "", filepath.ToSlash(dir)+"/", "")
	return outcome{status, relative.Replace(stdout.String()), relative.Replace(stderr.String())}
}

func migrated(t *testing.T, before files) (files, outcome) {
	dir := before.write(t)
	result := run(t, dir, "--write")
	return read(t, dir), result
}

func eachCase(t *testing.T, test func(t *testing.T, name string, before files)) {
	t.Parallel()
	names, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		must(t, err)
		before := files{}
		for _, file := range archive.Files {
			before[file.Name] = string(file.Data)
		}
		name = strings.TrimSuffix(name, ".txtar")
		t.Run(filepath.Base(name), func(t *testing.T) { test(t, name, before) })
	}
}

func expectSame[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestCasesGiveTheirGoldenFiles(t *testing.T) {
	eachCase(t, func(t *testing.T, name string, before files) {
		after, result := migrated(t, before)
		got := &txtar.Archive{Comment: fmt.Appendf(nil, "exit %d\n%s", result.status, result.stderr)}
		for _, file := range slices.Sorted(maps.Keys(after)) {
			if after[file] != before[file] {
				got.Files = append(got.Files, txtar.File{Name: file, Data: []byte(after[file])})
			}
		}
		for _, file := range slices.Sorted(maps.Keys(before)) {
			if _, remains := after[file]; !remains {
				got.Comment = fmt.Appendf(got.Comment, "%s is removed\n", file)
			}
		}
		if *update {
			must(t, os.WriteFile(name+".golden", txtar.Format(got), 0o644))
		}
		want, err := os.ReadFile(name + ".golden")
		must(t, err)
		expectSame(t, "the result", string(txtar.Format(got)), string(want))
	})
}

func TestASecondRunChangesNothing(t *testing.T) {
	eachCase(t, func(t *testing.T, _ string, before files) {
		once, first := migrated(t, before)
		twice, second := migrated(t, once)
		expectSame(t, "the files", twice, once)
		expectSame(t, "the exit status", second.status, first.status)
	})
}

func TestLineEndingsAndByteOrderMarksStay(t *testing.T) {
	eachCase(t, func(t *testing.T, _ string, before files) {
		toCRLF := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
		plain, _ := migrated(t, before)
		withCRLF, _ := migrated(t, before.mapped(toCRLF))
		expectSame(t, "the files with CRLF", withCRLF, plain.mapped(toCRLF))

		marked := maps.Clone(before)
		marked["main.tf"], plain["main.tf"] = "\ufeff"+before["main.tf"], "\ufeff"+plain["main.tf"]
		marked, _ = migrated(t, marked)
		expectSame(t, "the files with a mark", marked, plain)
	})
}

func TestEveryCommentStays(t *testing.T) {
	eachCase(t, func(t *testing.T, _ string, before files) {
		// A heredoc is the only place where a comment cannot go.
		count, inHeredoc := 0, false
		commented := maps.Clone(before)
		for name, content := range before {
			if strings.HasSuffix(name, ".json") {
				continue
			}
			var text strings.Builder
			for line := range strings.Lines(content) {
				inHeredoc = inHeredoc || strings.Contains(line, "<<")
				if count++; !inHeredoc {
					line = fmt.Sprintf("%s # remark %d.\n", strings.TrimSuffix(line, "\n"), count)
				}
				inHeredoc = inHeredoc && strings.TrimSpace(line) != "EOT"
				text.WriteString(line)
			}
			commented[name] = text.String()
		}
		after, result := migrated(t, commented)
		if result.status > 1 {
			t.Fatal(result.stderr)
		}
		all := strings.Join(slices.Collect(maps.Values(after)), "")
		for _, content := range commented {
			for line := range strings.Lines(content) {
				if _, remark, has := strings.Cut(line, "# remark"); has && !strings.Contains(all, strings.TrimSpace("# remark"+remark)) {
					t.Errorf("the comment of this line is lost: %s", line)
				}
			}
		}
	})
}
