package api

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const loginFile = "credentials.tfrc.json"

// cliConfig is the part of a CLI configuration file that concerns credentials.
type cliConfig struct {
	tokens map[string]string
	helper *credentialsHelper
}

// cliConfigFiles lists the files of both CLIs in order of precedence. They need not exist.
func cliConfigFiles() []string {
	var files, logins []string
	override := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG"))
	if override != "" {
		files = append(files, override)
	} else {
		files = mainCLIConfigFiles()
	}
	for _, dir := range cliConfigDirs() {
		logins = append(logins, filepath.Join(dir, loginFile))
		if override != "" {
			continue
		}
		entries, _ := os.ReadDir(dir) // A missing folder holds no configuration.
		for _, entry := range entries {
			if name := entry.Name(); name != loginFile && strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfrc") {
				files = append(files, filepath.Join(dir, name))
			}
		}
	}
	return append(files, logins...)
}

func mainCLIConfigFiles() []string {
	if runtime.GOOS == "windows" {
		return within(os.Getenv("APPDATA"), "terraform.rc", "tofu.rc")
	}
	return append(within(os.Getenv("HOME"), ".terraformrc", ".tofurc"), within(os.Getenv("XDG_CONFIG_HOME"), "opentofu/tofurc")...)
}

func cliConfigDirs() []string {
	if runtime.GOOS == "windows" {
		return within(os.Getenv("APPDATA"), "terraform.d")
	}
	return append(within(os.Getenv("HOME"), ".terraform.d"), within(os.Getenv("XDG_CONFIG_HOME"), "opentofu")...)
}

func within(dir string, names ...string) []string {
	if dir == "" {
		return nil
	}
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

func loadCLIConfig(file string) (cliConfig, error) {
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return cliConfig{}, nil
	}
	if err != nil {
		return cliConfig{}, fmt.Errorf("cannot look for an API token in the CLI configuration: %w", err)
	}
	config, err := parseCLIConfig(content)
	if err != nil {
		return cliConfig{}, fmt.Errorf("cannot look for an API token in %s: %w. Mend the file, or set TFE_TOKEN", file, err)
	}
	return config, nil
}

var errCLIConfigSyntax = errors.New("it is not a valid CLI configuration")

// parseCLIConfig reads HCL 1 or JSON, as the CLI does. Its errors never quote the text, which holds tokens.
func parseCLIConfig(content []byte) (config cliConfig, err error) {
	defer func() {
		// The HCL 1 parser panics on some malformed input.
		if recover() != nil {
			config, err = cliConfig{}, errCLIConfigSyntax
		}
	}()

	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return cliConfig{}, errCLIConfigSyntax
	}
	var file struct {
		Credentials map[string]struct {
			Token string `hcl:"token"`
		} `hcl:"credentials"`
		Helpers map[string]struct {
			Args []string `hcl:"args"`
		} `hcl:"credentials_helper"`
	}
	if err := hcl.Decode(&file, string(text)); err != nil {
		if at, ok := errors.AsType[*parser.PosError](err); ok {
			return cliConfig{}, fmt.Errorf("%w (line %d)", errCLIConfigSyntax, at.Pos.Line)
		}
		return cliConfig{}, errCLIConfigSyntax
	}

	config.tokens = make(map[string]string, len(file.Credentials))
	for host, block := range file.Credentials {
		config.tokens[canonicalHost(host)] = trimToken(block.Token)
	}
	for name, block := range file.Helpers {
		config.helper = &credentialsHelper{name: name, args: block.Args}
	}
	return config, nil
}
