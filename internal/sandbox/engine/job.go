// Package engine does a run's work, with the real CLI or from a script. It knows nothing of HTTP or of stored objects.
package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox/lists"
)

const (
	stateFileName = "terraform.tfstate"
	// backendOverride displaces any backend or cloud block, since the sandbox carries the state between runs itself.
	backendOverride = "terraform {\n  backend \"local\" {}\n}\n"
)

// inheritedEnv is all that a run sees of the sandbox's own environment.
var inheritedEnv = []string{
	"PATH", "TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "TF_PLUGIN_CACHE_DIR",
	"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
}

// Input is a Terraform variable. Each gets its own file, named by its ID, so that one value cannot disturb another.
type Input struct {
	ID, Name, Value string
	HCL             bool
}

// Job is a snapshot of everything that executing a run needs, so that the work is done without the server's lock.
type Job struct {
	CLI, Dir, WorkingDirectory string
	// CABundle is the path of the certificates that the CLI trusts.
	CABundle                  string
	Archive, State, CLIConfig []byte
	Inputs                    []Input
	// VariableEnv holds the workspace's NAME=value pairs, and runEnv those that describe the run and cannot be overridden.
	VariableEnv, RunEnv           []string
	JsonLog                       bool
	Destroy, Refresh, RefreshOnly bool
	Targets, Replacements         []string
	// Interrupted asks the CLI to stop, and killed makes it.
	Interrupted, Killed context.Context

	env []string
	// ephemeral names the variables that a saved plan does not keep.
	ephemeral map[string]bool
	// showing serializes the commands that describe the plan.
	showing sync.Mutex
}

func (j *Job) environment() []string {
	var inherited []string
	for _, name := range inheritedEnv {
		if value, ok := os.LookupEnv(name); ok {
			inherited = append(inherited, name+"="+value)
		}
	}
	return slices.Concat(inherited, j.VariableEnv, []string{
		"HOME=" + j.Dir, "TF_DATA_DIR=" + filepath.Join(j.Dir, "data"), "TF_CLI_CONFIG_FILE=" + filepath.Join(j.Dir, "cli.tfrc"),
		"SSL_CERT_FILE=" + j.CABundle, "TF_IN_AUTOMATION=1", "CHECKPOINT_DISABLE=1", "GIT_TERMINAL_PROMPT=0", "TF_WORKSPACE=default",
	}, j.RunEnv)
}

func (j *Job) outputFlag() string {
	if j.JsonLog {
		return "-json"
	}
	return "-no-color"
}

func (j *Job) subdirectory() string { return filepath.Clean("./" + j.WorkingDirectory) }

func (j *Job) workingDir() string { return filepath.Join(j.Dir, "code", j.subdirectory()) }
func (j *Job) planFile() string   { return filepath.Join(j.Dir, "plan") }

func (j *Job) variableFile(v Input) string { return filepath.Join(j.Dir, v.ID+".tfvars") }

func (j *Job) variableFlag(v Input) string { return "-var-file=" + j.variableFile(v) }

func (j *Job) variableFlags() []string { return lists.Map(j.Inputs, j.variableFlag) }

func (j *Job) variableFlagsForApply() []string {
	return lists.Map(lists.Filter(j.Inputs, func(v Input) bool { return j.ephemeral[v.Name] }), j.variableFlag)
}

func (j *Job) create() (needsInit bool, err error) {
	j.env = j.environment()
	code := filepath.Join(j.Dir, "code")
	if err := os.MkdirAll(code, 0o700); err != nil {
		return false, err
	}
	root, err := os.OpenRoot(code)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	if err := unpack(j.Archive, root); err != nil {
		return false, err
	}
	module, err := root.OpenRoot(j.subdirectory())
	if err != nil {
		return false, fmt.Errorf("the working directory %q is not in the configuration", j.subdirectory())
	}
	defer func() { err = errors.Join(err, module.Close()) }()

	survey := surveyModule(module.FS())
	j.ephemeral = survey.ephemeralVariables
	j.Inputs = lists.Filter(j.Inputs, func(v Input) bool { return hclsyntax.ValidIdentifier(v.Name) })
	errs := []error{module.RemoveAll(stateFileName), os.WriteFile(filepath.Join(j.Dir, "cli.tfrc"), j.CLIConfig, 0o600)}
	if j.State != nil {
		errs = append(errs, module.WriteFile(stateFileName, j.State, 0o600))
	}
	needsInit = survey.needsInit || usesExternalProviders(j.State)
	if needsInit {
		errs = append(errs, module.WriteFile("zzz_sandbox_override.tf", []byte(backendOverride), 0o600))
	}
	for _, v := range j.Inputs {
		literal := []byte(v.Value)
		if !v.HCL {
			literal = hclwrite.TokensForValue(cty.StringVal(v.Value)).Bytes()
		}
		errs = append(errs, os.WriteFile(j.variableFile(v), fmt.Appendf(nil, "%s = %s\n", v.Name, literal), 0o600))
	}
	return needsInit, errors.Join(errs...)
}

func (j *Job) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, j.CLI, args...)
	cmd.Dir, cmd.Env = j.workingDir(), j.env
	// A provisioner's background child can hold the output pipe open for ever.
	cmd.WaitDelay = 2 * time.Second
	isolate(cmd)
	return cmd
}
