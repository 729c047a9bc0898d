package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/json"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/migrate/source"
)

// tree is every module that one command rewrites.
type tree struct {
	modules     []*module
	tests       []*testFile
	unreadTests []rawFile
	// byRealDir makes one module of a folder that is reached by several paths.
	byRealDir map[string]*module
	faults    []error
}

// load reads the modules in and below dirs, and the local modules that those call.
func load(dirs []string) (*tree, error) {
	t := &tree{byRealDir: map[string]*module{}}
	var testPaths []string
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err != nil {
			return nil, err
		} else if !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder. Give the folder of the module, since its files refer to each other", dir)
		}
		found := false
		// The separator makes a link to a folder count as that folder.
		root := filepath.Clean(dir) + string(filepath.Separator)
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case path != root && isIgnored(entry.Name()) && entry.IsDir():
				return filepath.SkipDir
			case entry.IsDir():
				found = t.module(filepath.Clean(path)) != nil || found
			case !isIgnored(entry.Name()) && hasSuffix(path, testSuffixes...):
				testPaths = append(testPaths, path)
			}
			return nil
		})
		if err != nil {
			return nil, err
		} else if !found {
			return nil, fmt.Errorf("there are no .tf files in or below %s", dir)
		}
	}
	slices.Sort(testPaths)
	for _, path := range slices.Compact(testPaths) {
		t.addTest(path)
	}
	return t, errors.Join(t.faults...)
}

// isIgnored follows the CLI, which skips hidden files and the leavings of editors. That covers .terraform too.
func isIgnored(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
}

func hasSuffix(name string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// module returns the module in dir, or nil if there is none.
func (t *tree) module(dir string) *module {
	real, err := realPath(dir)
	if err != nil {
		return nil
	} else if m, seen := t.byRealDir[real]; seen {
		return m
	}
	entries, err := os.ReadDir(dir)
	t.faults = append(t.faults, err)
	m, isModule := newModule(dir), false
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.IsDir() || isIgnored(entry.Name()):
		case hasSuffix(path, ".tf", ".tofu"):
			isModule = true
			if file := t.parse(path); file != nil {
				m.add(file)
			}
		case hasSuffix(path, ".tf.json", ".tofu.json"):
			isModule = true
			m.jsonFiles = append(m.jsonFiles, t.readJSON(path))
		}
	}
	if !isModule {
		t.byRealDir[real] = nil
		return nil
	}
	t.byRealDir[real], t.modules = m, append(t.modules, m)
	for _, c := range m.calls {
		if c.child = t.called(dir, c.source); c.child != nil {
			c.child.callers = append(c.child.callers, c)
		}
	}
	return m
}

// called returns the module at a local source address, or nil.
func (t *tree) called(from, address string) *module {
	if address = strings.ReplaceAll(address, `\`, "/") + "/"; !strings.HasPrefix(address, "./") && !strings.HasPrefix(address, "../") {
		return nil
	}
	return t.module(filepath.Join(from, address))
}

func (t *tree) parse(path string) *source.File {
	content, err := os.ReadFile(path)
	if err != nil {
		t.faults = append(t.faults, err)
		return nil
	}
	file, err := source.Parse(path, content)
	t.faults = append(t.faults, err)
	return file
}

// rawFile is a file that is searched but never rewritten.
type rawFile struct{ path, text string }

func (t *tree) readJSON(path string) rawFile {
	content, err := os.ReadFile(path)
	if _, diags := json.Parse(content, path); err == nil && diags.HasErrors() {
		err = source.SyntaxError(path, diags)
	}
	t.faults = append(t.faults, err)
	return rawFile{path, string(content)}
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}
