package api

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// cliKind tells apart the two CLIs, which read different configuration files.
type cliKind int

const (
	// eitherCLI stands for Terraform and then OpenTofu, when neither is known to have started this process.
	eitherCLI cliKind = iota
	terraformCLI
	openTofuCLI
)

// runningCLI looks at the parent process, because the plugin protocol does not say who is calling.
var runningCLI = sync.OnceValue(func() cliKind {
	program, err := programOf(os.Getppid())
	if err != nil {
		return eitherCLI
	}
	return identifyCLI(program)
})

// identifyCLI goes by how a program was built, since one CLI is often installed under the other's
// name. Some packagers patch executables so that this cannot be read; then the name has to do.
func identifyCLI(program string) cliKind {
	name := program
	if build, err := buildinfo.ReadFile(program); err == nil && strings.HasPrefix(build.Path, "github.com/") {
		name = build.Path
	} else if resolved, err := filepath.EvalSymlinks(program); err == nil {
		name = resolved
	}
	switch name = strings.ToLower(filepath.Base(name)); {
	case strings.Contains(name, "tofu"):
		return openTofuCLI
	case strings.HasPrefix(name, "terraform"):
		return terraformCLI
	default:
		return eitherCLI
	}
}

func (cli cliKind) command() string {
	if cli == openTofuCLI {
		return "tofu"
	}
	return "terraform"
}
