package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

const (
	stateFileName = "terraform.tfstate"
	// backendOverride displaces any backend or cloud block, since the sandbox carries the state between runs itself.
	backendOverride = "terraform {\n  backend \"local\" {}\n}\n"
	// keptRunDirs bounds the disk that finished runs use. An older run has no plan JSON.
	keptRunDirs = 200
)

// inheritedEnv is all that a run sees of the sandbox's own environment.
var inheritedEnv = []string{
	"PATH", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "TF_PLUGIN_CACHE_DIR",
	"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
}

// runDir is a snapshot of everything that executing a run needs, so that the work is done without the server's lock.
type runDir struct {
	cli, path, subdirectory string
	outputFlag              string
	archive, state          []byte
	cliConfig               []byte
	env                     []string
	// inputs holds the Terraform variables, each of which gets its own file so that one value cannot disturb another.
	inputs []variable
	// ephemeral names the variables that a saved plan does not keep.
	ephemeral map[string]bool
}

func (s *Server) runPath(r *run) string { return filepath.Join(s.runsDir(), r.id) }

// runsDir is this server's own, so that Close can remove it from a directory that others use.
func (s *Server) runsDir() string {
	return filepath.Join(s.opts.Dir, "runs-"+s.hostname[strings.LastIndex(s.hostname, ":")+1:])
}

func (s *Server) describeRunDir(r *run) (runDir, error) {
	w := r.workspace
	d := runDir{
		path: s.runPath(r), subdirectory: filepath.Clean("./" + w.workingDirectory),
		archive: r.configuration.archive, outputFlag: "-no-color",
	}
	if w.structuredOutput && !s.quirks.OTF {
		d.outputFlag = "-json"
	}
	if w.currentState != nil {
		d.state = w.currentState.raw
	}
	for _, name := range inheritedEnv {
		if value, ok := os.LookupEnv(name); ok {
			d.env = append(d.env, name+"="+value)
		}
	}
	for _, v := range r.resolved {
		if v.category == categoryEnv {
			d.env = append(d.env, v.name+"="+v.value)
		} else if hclsyntax.ValidIdentifier(v.name) {
			d.inputs = append(d.inputs, v)
		}
	}
	d.env = append(d.env,
		"HOME="+d.path, "TF_DATA_DIR="+filepath.Join(d.path, "data"), "TF_CLI_CONFIG_FILE="+filepath.Join(d.path, "cli.tfrc"),
		"SSL_CERT_FILE="+s.bundleFile(), "TF_IN_AUTOMATION=1", "CHECKPOINT_DISABLE=1", "GIT_TERMINAL_PROMPT=0", "TF_WORKSPACE=default",
		"TFC_RUN_ID="+r.id, "TFC_WORKSPACE_NAME="+w.name, "TFC_WORKSPACE_SLUG="+w.org.name+"/"+w.name, "TFC_PROJECT_NAME="+w.project.name)

	token := s.issueToken(RunToken, w)
	context.AfterFunc(r.killed, func() { s.RevokeToken(token) })
	var cliErr, configErr error
	d.cli, cliErr = findCLI(s.opts.CLI)
	d.cliConfig, configErr = withCredentials(s.userCLIConfig, s.hostname, token)
	return d, firstError(cliErr, configErr)
}

// rotateRunDirs notes that a run has a directory, and returns those that are no longer kept.
func (s *Server) rotateRunDirs(r *run) (expired []string) {
	s.executedRuns = append(s.executedRuns, r)
	for _, old := range s.executedRuns[:max(len(s.executedRuns)-keptRunDirs, 0)] {
		if old.final() {
			expired = append(expired, s.runPath(old))
			s.executedRuns = without(s.executedRuns, old)
		}
	}
	return expired
}

func (d *runDir) workingDir() string { return filepath.Join(d.path, "code", d.subdirectory) }
func (d *runDir) planFile() string   { return filepath.Join(d.path, "plan") }

func (d *runDir) variableFile(v variable) string { return filepath.Join(d.path, v.id+".tfvars") }

func (d *runDir) variableFlag(v variable) string { return "-var-file=" + d.variableFile(v) }

func (d *runDir) variableFlags() []string { return mapped(d.inputs, d.variableFlag) }

func (d *runDir) variableFlagsForApply() []string {
	return mapped(filtered(d.inputs, func(v variable) bool { return d.ephemeral[v.name] }), d.variableFlag)
}

func (d *runDir) create() (needsInit bool, err error) {
	code := filepath.Join(d.path, "code")
	if err := os.MkdirAll(code, 0o700); err != nil {
		return false, err
	}
	root, err := os.OpenRoot(code)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	if err := unpack(d.archive, root); err != nil {
		return false, err
	}
	module, err := root.OpenRoot(d.subdirectory)
	if err != nil {
		return false, fmt.Errorf("the working directory %q is not in the configuration", d.subdirectory)
	}
	defer func() { err = errors.Join(err, module.Close()) }()

	survey := surveyModule(module.FS())
	d.ephemeral = survey.ephemeralVariables
	errs := []error{module.RemoveAll(stateFileName), os.WriteFile(filepath.Join(d.path, "cli.tfrc"), d.cliConfig, 0o600)}
	if d.state != nil {
		errs = append(errs, module.WriteFile(stateFileName, d.state, 0o600))
	}
	needsInit = survey.needsInit || usesExternalProviders(d.state)
	if needsInit {
		errs = append(errs, module.WriteFile("zzz_sandbox_override.tf", []byte(backendOverride), 0o600))
	}
	for _, v := range d.inputs {
		literal := []byte(v.value)
		if !v.hcl {
			literal = hclwrite.TokensForValue(cty.StringVal(v.value)).Bytes()
		}
		errs = append(errs, os.WriteFile(d.variableFile(v), fmt.Appendf(nil, "%s = %s\n", v.name, literal), 0o600))
	}
	return needsInit, errors.Join(errs...)
}

func (d *runDir) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, d.cli, args...)
	cmd.Dir, cmd.Env = d.workingDir(), d.env
	// A provisioner's background child can hold the output pipe open for ever.
	cmd.WaitDelay = 2 * time.Second
	isolate(cmd)
	return cmd
}
