package acctest

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"strings"
)

// Result is how a command ended.
type Result struct {
	ExitCode int
	// Output is what a person would read, diagnostics included. Raw is what was printed.
	Output, Raw string
	// Changes maps each address that a plan or apply planned for to its action: create, update,
	// replace, delete, read, import, move or remove.
	Changes map[string]string

	t       T
	command string
}

func newResult(t T, args []string, exitCode int, raw string) Result {
	r := Result{ExitCode: exitCode, Raw: raw, Changes: map[string]string{}, t: t, command: strings.Join(args, " ")}
	var readable strings.Builder
	for line := range strings.Lines(raw) {
		var event Object
		if json.Unmarshal([]byte(line), &event) != nil || event["@message"] == nil {
			readable.WriteString(line)
			continue
		}
		readable.WriteString(event.Text("@message") + "\n")
		switch event.Text("type") {
		case "diagnostic":
			fmt.Fprintf(&readable, "  at %s: %s\n%s\n", event.Text("diagnostic.address"),
				strings.TrimSpace(event.Text("diagnostic.snippet.code")), event.Text("diagnostic.detail"))
		case "planned_change":
			r.Changes[event.Text("change.resource.addr")] = event.Text("change.action")
		}
	}
	r.Output = readable.String()
	return r
}

// OK fails the test unless the command succeeded.
func (r Result) OK() Result {
	r.t.Helper()
	if r.ExitCode != 0 {
		r.t.Fatalf("%s exited with %d:\n%s", r.command, r.ExitCode, r.Output)
	}
	return r
}

// Fails fails the test unless the command failed and Says each pattern.
func (r Result) Fails(patterns ...string) Result {
	r.t.Helper()
	if r.ExitCode == 0 {
		r.t.Fatalf("%s succeeded, but should have failed:\n%s", r.command, r.Output)
	}
	return r.Says(patterns...)
}

// Says fails the test unless each regular expression matches the output, with white space collapsed.
func (r Result) Says(patterns ...string) Result {
	r.t.Helper()
	flat := strings.Join(strings.Fields(r.Output), " ")
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(flat) {
			r.t.Fatalf("the output of %s does not match %q:\n%s", r.command, pattern, r.Output)
		}
	}
	return r
}

// Planned fails the test unless exactly these changes were planned.
func (r Result) Planned(want map[string]string) Result {
	r.t.Helper()
	if !maps.Equal(r.Changes, want) {
		r.t.Fatalf("%s planned %v, want %v:\n%s", r.command, r.Changes, want, r.Output)
	}
	return r
}
