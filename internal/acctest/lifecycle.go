package acctest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// ExpectImport imports one object into a fresh directory, once for each ID, lets the CLI generate
// its configuration, and expects that to plan no change and to write nothing. An ID in braces is
// an identity, and is left out on a CLI without them. It returns the generated configuration.
func (e *Env) ExpectImport(typeName string, ids ...string) string {
	e.T.Helper()
	var blocks strings.Builder
	want := map[string]string{}
	for i, id := range ids {
		source := fmt.Sprintf("id = %q", id)
		if strings.HasPrefix(id, "{") {
			if source = "identity = " + id; !HasTerraform(e.T, "1.12") {
				continue
			}
		}
		address := fmt.Sprintf("%s.imported%d", typeName, i)
		fmt.Fprintf(&blocks, "import {\n  provider = hcptf\n  to = %s\n  %s\n}\n", address, source)
		want[address] = "import"
	}

	cli := e.CLI().Write(blocks.String())
	adopt := func() {
		cli.Plan("-generate-config-out=generated.tf").OK()
		cli.WriteFile("main.tf", strings.ReplaceAll(cli.ReadFile("main.tf"), "  provider = hcptf\n", ""))
		cli.WriteFile("generated.tf", providerLine.ReplaceAllString(cli.ReadFile("generated.tf"), ""))
		cli.TryApply().OK().Planned(want)
		cli.ExpectEmptyPlan()
	}
	if e.Sandbox == nil {
		adopt()
	} else {
		e.ExpectNoWrites(adopt)
	}
	return cli.ReadFile("generated.tf")
}

var providerLine = regexp.MustCompile(`(?m)^ +provider += hcptf\n`)

// ExpectBadImport expects an ID to be refused with an error that matches each pattern.
func (e *Env) ExpectBadImport(typeName, id string, patterns ...string) {
	e.T.Helper()
	e.CLI().Write(fmt.Sprintf("import {\n  provider = hcptf\n  to = %s.bad\n  id = %q\n}\n", typeName, id)).
		Plan("-generate-config-out=generated.tf").Fails(patterns...)
}

// ExpectInvalid expects each set of arguments to be refused at plan time, by an error about that
// resource which matches its pattern. One command checks them all.
func (e *Env) ExpectInvalid(typeName string, patternByArguments map[string]string) {
	e.T.Helper()
	cli := e.CLI().Write("")
	patternByFile := map[string]string{}
	for arguments, pattern := range patternByArguments {
		name := fmt.Sprint("bad", len(patternByFile))
		cli.WriteFile(name+".tf", fmt.Sprintf("resource %q %q {\n%s\n}\n", typeName, name, arguments))
		patternByFile[name+".tf"] = pattern
	}

	errorsByFile := map[string]string{}
	for line := range strings.Lines(cli.Plan().Fails().Raw) {
		var event Object
		if json.Unmarshal([]byte(line), &event) == nil && event.Text("diagnostic.severity") == "error" {
			errorsByFile[event.Text("diagnostic.range.filename")] += event.Text("diagnostic.summary") + ": " + event.Text("diagnostic.detail") + "\n"
		}
	}
	for file, pattern := range patternByFile {
		if !regexp.MustCompile(pattern).MatchString(errorsByFile[file]) {
			e.T.Errorf("%swant an error that matches %q, got %q", cli.ReadFile(file), pattern, errorsByFile[file])
		}
	}
}
