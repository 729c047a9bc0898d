package api

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/hashicorp/hcl"
	"github.com/hashicorp/hcl/hcl/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// cliConfig is the part of a CLI configuration file that says where a host's API is, and with which token.
type cliConfig struct {
	tokens map[string]string
	// services holds the addresses of each host block, by service ID.
	services map[string]map[string]string
	helper   *credentialsHelper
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
		Hosts map[string]struct {
			// Some services, such as login.v1, are objects.
			Services map[string]any `hcl:"services"`
		} `hcl:"host"`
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
	config.services = make(map[string]map[string]string, len(file.Hosts))
	for host, block := range file.Hosts {
		addresses := map[string]string{}
		for id, service := range block.Services {
			addresses[id], _ = service.(string)
		}
		config.services[canonicalHost(host)] = addresses
	}
	for name, block := range file.Helpers {
		config.helper = &credentialsHelper{name: name, args: block.Args}
	}
	return config, nil
}
