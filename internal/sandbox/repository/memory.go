package repository

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// Memory is a repository that needs no Git, with the same files on every branch.
type Memory struct {
	mu      sync.Mutex
	head    string
	commits map[string]map[string]string
}

// NewMemory returns a repository with one commit of files, given by path.
func NewMemory(files map[string]string) *Memory {
	m := &Memory{commits: map[string]map[string]string{}}
	m.Replace(files)
	return m
}

// Replace commits files in place of the present ones, unless they are the same.
func (m *Memory) Replace(files map[string]string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.head == "" || !maps.Equal(m.commits[m.head], files) {
		m.head = fmt.Sprintf("%.20x", sha256.Sum256(fmt.Appendf(nil, "%s %q", m.head, files)))
		m.commits[m.head] = maps.Clone(files)
	}
}

// Refs implements Source.
func (m *Memory) Refs(context.Context) (Refs, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Refs{DefaultBranch: "main", Branches: map[string]string{"main": m.head}, EveryBranch: true}, nil
}

// Commit implements Source.
func (m *Memory) Commit(_ context.Context, sha string) (Commit, error) {
	return Commit{SHA: sha, Message: "Update the files", Author: "sandbox"}, nil
}

// Files implements Source.
func (m *Memory) Files(_ context.Context, sha string) ([]File, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	contents, known := m.commits[sha]
	if !known {
		return nil, fmt.Errorf("the repository has no commit %q", sha)
	}
	var files []File
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, File{Path: name, Content: []byte(contents[name])})
	}
	return files, nil
}

// Changed implements Source.
func (m *Memory) Changed(_ context.Context, from, to string) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	differing := map[string]string{}
	maps.Copy(differing, m.commits[from])
	for name, content := range m.commits[to] {
		if before, existed := differing[name]; existed && before == content {
			delete(differing, name)
		} else {
			differing[name] = content
		}
	}
	return slices.Sorted(maps.Keys(differing)), nil
}
