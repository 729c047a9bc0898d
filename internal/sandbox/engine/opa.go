package engine

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const opaTimeout = 5 * time.Minute

// networkBuiltins are withheld from policies. The two for JSON schemas follow references to other hosts.
var networkBuiltins = []string{"http.send", "net.lookup_ip_addr", "json.match_schema", "json.verify_schema"}

// The flags that select a syntax of Rego.
var (
	currentRego []string
	olderRego   = []string{"--v0-compatible"}
)

// opa is the real binary, in a directory that holds one policy set.
type opa struct {
	path, dir string
	syntax    []string
}

type opaError struct {
	Code, Message string
	Location      struct {
		File string
		Row  int
	}
}

type opaReply struct {
	Errors []opaError
	Result []struct {
		Expressions []struct{ Value json.RawMessage }
	}
}

// EvaluateOPA runs each policy's query with the opa on PATH. A tool version below 1 means the older syntax, and any other takes both.
func EvaluateOPA(ctx context.Context, code PolicyCode, toolVersion string, input []byte) ([]PolicyOutcome, error) {
	path, err := exec.LookPath("opa")
	if err != nil {
		return nil, errors.New("the sandbox evaluates OPA policies with the opa program, and found none on its PATH")
	}
	dir, err := os.MkdirTemp("", "sandbox-opa-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ctx, cancel := context.WithTimeout(ctx, opaTimeout)
	defer cancel()

	o := &opa{path: path, dir: dir}
	if err := o.writeModules(code.Modules); err != nil {
		return nil, err
	}
	if err := o.chooseSyntax(ctx, toolVersion); err != nil {
		return nil, err
	}
	var outcomes []PolicyOutcome
	for _, p := range code.Policies {
		outcome := PolicyOutcome{Policy: p, Status: PolicyPassed}
		if violations, err := o.countViolations(ctx, p.Query, input); err != nil {
			outcome.Status, outcome.Problem = PolicyErrored, err.Error()
		} else if violations > 0 {
			outcome.Status = PolicyFailed
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

func (o *opa) writeModules(modules map[string][]byte) error {
	if err := os.Mkdir(filepath.Join(o.dir, "set"), 0o700); err != nil {
		return err
	}
	for name, text := range modules {
		path := filepath.Join(o.dir, "set", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// run gives the program no environment, which a policy could read.
func (o *opa) run(ctx context.Context, input []byte, command string, args ...string) ([]byte, error) {
	var messages bytes.Buffer
	cmd := exec.CommandContext(ctx, o.path, slices.Concat([]string{command}, o.syntax, args)...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = o.dir, []string{}, bytes.NewReader(input), &messages
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("opa %s: %w: %s", command, err, bytes.TrimSpace(messages.Bytes()))
	}
	return out, err
}

// chooseSyntax settles on the first syntax in which the modules compile. Failing that, it reports the shorter list of errors.
func (o *opa) chooseSyntax(ctx context.Context, toolVersion string) error {
	candidates := [][]string{currentRego, olderRego}
	if strings.HasPrefix(toolVersion, "0.") {
		candidates = candidates[1:]
	}
	var nearest []opaError
	for _, o.syntax = range candidates {
		if err := o.writeCapabilities(ctx); err != nil {
			return err
		}
		reply, err := o.eval(ctx, "true", []byte("{}"))
		if err != nil || len(reply.Errors) == 0 {
			return err
		}
		if nearest == nil || distance(reply.Errors) < distance(nearest) {
			nearest = reply.Errors
		}
	}
	return describe(nearest)
}

// distance ranks code that does not parse behind code that only does not compile.
func distance(errs []opaError) int {
	if slices.ContainsFunc(errs, func(e opaError) bool { return e.Code == "rego_parse_error" }) {
		return len(errs)
	}
	return 0
}

func (o *opa) writeCapabilities(ctx context.Context) error {
	out, err := o.run(ctx, nil, "capabilities", "--current")
	if err != nil {
		return err
	}
	var capabilities map[string][]json.RawMessage
	if err := json.Unmarshal(out, &capabilities); err != nil {
		return fmt.Errorf("reading the capabilities of opa: %w", err)
	}
	capabilities["allow_net"] = []json.RawMessage{}
	capabilities["builtins"] = slices.DeleteFunc(capabilities["builtins"], func(raw json.RawMessage) bool {
		var builtin struct{ Name string }
		return json.Unmarshal(raw, &builtin) != nil || slices.Contains(networkBuiltins, builtin.Name)
	})
	if out, err = json.Marshal(capabilities); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(o.dir, "capabilities.json"), out, 0o600)
}

func (o *opa) eval(ctx context.Context, query string, input []byte) (reply opaReply, err error) {
	out, err := o.run(ctx, input, "eval", "--format=json", "--capabilities=capabilities.json", "--stdin-input", "--data=set", "--", query)
	if unreadable := json.Unmarshal(out, &reply); len(reply.Errors) == 0 {
		return reply, errors.Join(err, unreadable)
	}
	return reply, nil
}

func (o *opa) countViolations(ctx context.Context, query string, input []byte) (int, error) {
	reply, err := o.eval(ctx, query, input)
	var violations []json.RawMessage
	switch {
	case err != nil:
		return 0, err
	case len(reply.Errors) > 0:
		return 0, describe(reply.Errors)
	case len(reply.Result) == 0 || len(reply.Result[0].Expressions) == 0:
		return 0, fmt.Errorf("the query %s is undefined", query)
	case json.Unmarshal(reply.Result[0].Expressions[0].Value, &violations) != nil || violations == nil:
		return 0, fmt.Errorf("the query %s must return an array", query)
	}
	return len(violations), nil
}

func describe(errs []opaError) error {
	var lines []string
	for _, e := range errs {
		line := e.Message
		if at := e.Location; at.File != "" {
			line = fmt.Sprintf("%s:%d: %s", strings.TrimPrefix(filepath.ToSlash(at.File), "set/"), at.Row, line)
		}
		if slices.ContainsFunc(networkBuiltins, func(name string) bool { return strings.HasSuffix(e.Message, " "+name) }) {
			line += " (the sandbox keeps policies off the network)"
		}
		lines = append(lines, line)
	}
	return errors.New(strings.Join(lines, "; "))
}
