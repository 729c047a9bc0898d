package migrate

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/migrate/source"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/tfkit"
)

// module is the configuration in one folder.
type module struct {
	dir       string
	files     []*source.File
	jsonFiles []rawFile
	// added holds the files that did not exist, by name.
	added map[string]*source.File

	declarations []*declaration
	byAddress    map[string]*declaration
	locals       map[string]expression
	variables    map[string]located
	outputs      map[string]expression
	calls        []*call
	callers      []*call
	tests        []*testFile
}

// located is a block and the file that holds it.
type located struct {
	*hclsyntax.Block
	file *source.File
}

// call is a module block. Its child is nil unless the source is a local folder.
type call struct {
	located
	parent, child *module
	source        string
}

func newModule(dir string) *module {
	return &module{
		dir: dir, added: map[string]*source.File{}, byAddress: map[string]*declaration{},
		locals: map[string]expression{}, variables: map[string]located{}, outputs: map[string]expression{},
	}
}

func (m *module) add(file *source.File) {
	m.files = append(m.files, file)
	for _, block := range file.Body.Blocks {
		b := located{block, file}
		switch labelled := len(b.Labels) == 1; {
		case b.Type == "check":
			for _, scoped := range b.blocks("data") {
				m.declare(scoped, 1)
			}
		case b.Type == "locals":
			for name := range b.Body.Attributes {
				m.locals[name] = b.argument(name)
			}
		case b.Type == "variable" && labelled:
			m.variables[b.Labels[0]] = b
		case b.Type == "output" && labelled && b.has("value"):
			m.outputs[b.Labels[0]] = b.argument("value")
		case b.Type == "module" && labelled:
			address, _ := b.argument("source").literalString()
			m.calls = append(m.calls, &call{located: b, parent: m, source: address})
		case b.Type == "resource" || b.Type == "data" || b.Type == "ephemeral":
			m.declare(b, 0)
		}
	}
}

func (m *module) declare(b located, depth int) {
	if len(b.Labels) != 2 {
		return
	}
	d := &declaration{located: b, module: m, depth: depth, kind: tfkit.Kind(b.Type), typeName: b.Labels[0], label: b.Labels[1]}
	if first := m.byAddress[d.address()]; first != nil {
		first.declaredAgain, d.declaredAgain = d, first
	} else {
		m.byAddress[d.address()] = d
	}
	m.declarations = append(m.declarations, d)
}

func (m *module) call(name string) *call {
	for _, c := range m.calls {
		if c.Labels[0] == name {
			return c
		}
	}
	return nil
}

// blocks returns the top-level blocks of one type.
func (m *module) blocks(blockType string) (found []located) {
	for _, file := range m.files {
		found = append(found, topLevel(file).blocks(blockType)...)
	}
	return found
}

func topLevel(file *source.File) located { return located{&hclsyntax.Block{Body: file.Body}, file} }

// fileNamed returns one of the module's files, or a new one.
func (m *module) fileNamed(name string) *source.File {
	path := filepath.Join(m.dir, name)
	for _, file := range m.files {
		if file.Path != path {
			continue
		} else if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			return file
		}
		// A link may be shared with other modules.
		return m.fileNamed(strings.TrimSuffix(name, ".tf") + "_hcptf.tf")
	}
	if m.added[name] == nil {
		m.added[name] = source.New(path, m.files[0])
	}
	return m.added[name]
}

// descendants returns m and the local modules below it.
func (m *module) descendants() []*module {
	all := []*module{m}
	for i := 0; i < len(all); i++ {
		for _, c := range all[i].calls {
			if c.child != nil && !slices.Contains(all, c.child) {
				all = append(all, c.child)
			}
		}
	}
	return all
}

func (b located) has(name string) bool { return b.Body.Attributes[name] != nil }

// argument returns an argument's value, which is not set if the block lacks it.
func (b located) argument(name string) expression {
	if !b.has(name) {
		return expression{}
	}
	return expression{b.Body.Attributes[name].Expr, b.file}
}

// arguments returns the arguments in the order written.
func (b located) arguments() []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(b.Body.Attributes), func(x, y *hclsyntax.Attribute) int {
		return x.SrcRange.Start.Byte - y.SrcRange.Start.Byte
	})
}

// blocks returns the nested blocks that have a name, whether they are dynamic or not.
func (b located) blocks(name string) (found []located) {
	for _, nested := range b.Body.Blocks {
		if blockName(nested) == name {
			found = append(found, located{nested, b.file})
		}
	}
	return found
}

func blockName(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// content is the block itself, or the content of a dynamic one.
func (b located) content() located {
	if inner := b.blocks("content"); b.Type == "dynamic" && len(inner) > 0 {
		return inner[0]
	}
	return b
}

// inside is what lies between the braces.
func (b located) inside() hcl.Range {
	return hcl.Range{Filename: b.file.Path, Start: b.OpenBraceRange.End, End: b.CloseBraceRange.Start}
}
