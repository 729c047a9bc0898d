package migrate

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/migrate/source"
)

var testSuffixes = []string{".tftest.hcl", ".tofutest.hcl", ".tftest.json", ".tofutest.json", ".tfmock.hcl"}

// testFile is a file of the CLI's test command.
type testFile struct {
	file *source.File
	// module is the one under test, and runs the module of each run block.
	module *module
	runs   []testRun
}

type testRun struct {
	located
	module *module
}

func (t *tree) addTest(path string) {
	if hasSuffix(path, ".json", ".tfmock.hcl") {
		content, err := os.ReadFile(path)
		t.unreadTests, t.faults = append(t.unreadTests, rawFile{path, string(content)}), append(t.faults, err)
		return
	}
	file := t.parse(path)
	if file == nil {
		return
	}
	test := &testFile{file: file, module: t.moduleUnderTest(filepath.Dir(path))}
	for _, run := range topLevel(file).blocks("run") {
		m := test.module
		for _, other := range run.blocks("module") {
			address, _ := other.argument("source").literalString()
			if m = t.called(test.module.dir, address); m == nil {
				m = newModule(address)
			}
		}
		test.runs = append(test.runs, testRun{run, m})
	}
	t.tests, test.module.tests = append(t.tests, test), append(test.module.tests, test)
}

// moduleUnderTest is the nearest module in or above a folder of tests. The CLI's own folder for them may hold one of its own.
func (t *tree) moduleUnderTest(dir string) *module {
	var own *module
	for real, _ := realPath(dir); real != filepath.Dir(real); real = filepath.Dir(real) { // The folder has just been read.
		if m := t.byRealDir[real]; m != nil && filepath.Base(real) != "tests" {
			return m
		} else if own == nil {
			own = m
		}
	}
	if own != nil {
		return own
	}
	return newModule(filepath.Join(dir, ".."))
}

func (t *testFile) providers(name string) []located {
	return labelled(slices.Concat(topLevel(t.file).blocks("provider"), topLevel(t.file).blocks("mock_provider")), name)
}

// modules returns every module that the file's runs use.
func (t *testFile) modules() []*module {
	modules := []*module{t.module}
	for _, run := range t.runs {
		modules = append(modules, run.module)
	}
	return modules
}

// followTest rewrites the references of a test's runs.
func (p *pass) followTest(t *testFile) {
	p.rewriteOverrides(topLevel(t.file), t.module)
	for _, run := range t.runs {
		s := p.scopeOf(run.module).with("output", p.outputsShape(run.module))
		s.inTest = true
		s.rewriteDependencies(run.argument("expect_failures"))
		for _, assertion := range run.blocks("assert") {
			s.followBlock(assertion)
			p.reportNullChecks(assertion.argument("condition"), run.module)
		}
		for _, options := range run.blocks("plan_options") {
			s.rewriteDependencies(options.argument("target"))
			s.rewriteDependencies(options.argument("replace"))
		}
		p.rewriteOverrides(run.located, run.module)
	}
}

// reportNullChecks reports each assertion that an argument is null, if this provider fills it in.
func (p *pass) reportNullChecks(condition expression, m *module) {
	comparison, ok := condition.bare().(*hclsyntax.BinaryOpExpr)
	if !ok {
		return
	}
	left, right := condition.part(comparison.LHS), condition.part(comparison.RHS)
	p.reportNullChecks(left, m)
	p.reportNullChecks(right, m)
	if comparison.Op != hclsyntax.OpEqual || !right.is("null") {
		return
	}
	d, steps := m.declared(namesOf(left))
	if name := stepName(namesOf(left), steps); d != nil && d.leaves() && d.twin.arguments[name].isFilledIn {
		p.report(left.at(), "%s fills in an unset %s, so it is never null. Assert on the module's input, or on the default",
			d.twin.TypeName, name)
	}
}

func (p *pass) rewriteTestProviders(t *testFile, known map[typeKey]*twin) {
	name, fault := t.module.tfeName()
	if fault != "" || !slices.ContainsFunc(t.modules(), (*module).wantsOurs) {
		return
	}
	keep := slices.ContainsFunc(t.modules(), (*module).keepsTFE)
	for _, b := range t.providers(name) {
		replaceProviderBlock(b, t.providers(ourName), keep, func(twin located) {
			if b.Type == "mock_provider" {
				p.rewriteMocks(twin, t, known)
			}
		})
		for _, override := range overrides(b) {
			if d, _ := t.module.target(override.argument("target")); keep && d != nil && d.leaves() {
				t.file.Delete(override.Range())
			}
		}
	}
	for _, run := range t.runs {
		repass(run.argument("providers"), passed(run.argument("providers"), name), run.module.keepsTFE())
	}
}

// reportUnreadTests reports the tests in JSON, and the files of mock data, that name hashicorp/tfe.
func (p *pass) reportUnreadTests() {
	for _, file := range p.unreadTests {
		if at, mentions := file.find(mentionOfMock); mentions {
			p.report(at, "this kind of test file is not rewritten. Give its types and addresses their new names")
		}
	}
}

var mentionOfMock = regexp.MustCompile(mentionOfTFE.String() + `|"tfe_\w+"\s*\{`)
