package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// ReadUserCLIConfig returns the user's own CLI configuration, or nil.
func ReadUserCLIConfig() []byte {
	if path := cmp.Or(os.Getenv("TF_CLI_CONFIG_FILE"), os.Getenv("TERRAFORM_CONFIG")); path != "" {
		return ReadFirst(path)
	}
	if runtime.GOOS == "windows" {
		return ReadFirst(filepath.Join(os.Getenv("APPDATA"), "terraform.rc"), filepath.Join(os.Getenv("APPDATA"), "tofu.rc"))
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	return ReadFirst(filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc"))
}

// The paths under which the registry's protocols are served.
const (
	ModulesPath   = "/api/registry/v1/modules/"
	ProvidersPath = "/api/registry/v1/providers/"
)

// genericHost stands, in a source address, for whichever server does the run.
const genericHost = "localterraform.com"

// WithCredentials adds a token for one host to a CLI configuration in either of its syntaxes.
// It makes the generic host lead there too, which keeps the CLI from looking that name up.
func WithCredentials(config []byte, host, token string) ([]byte, error) {
	modules, providers := "https://"+host+ModulesPath, "https://"+host+ProvidersPath
	config = bytes.TrimSpace(bytes.TrimPrefix(config, []byte("\xef\xbb\xbf")))
	if !bytes.HasPrefix(config, []byte("{")) {
		config = slices.Clone(config)
		for _, name := range []string{host, genericHost} {
			config = fmt.Appendf(config, "\n\ncredentials %q {\n  token = %q\n}", name, token)
		}
		return fmt.Appendf(config, "\n\nhost %q {\n  services = {\n    \"modules.v1\"   = %q\n    \"providers.v1\" = %q\n  }\n}\n",
			genericHost, modules, providers), nil
	}
	var settings jsonObject
	credentials := map[string]string{"token": token}
	services := map[string]map[string]string{"services": {"modules.v1": modules, "providers.v1": providers}}
	if json.Unmarshal(config, &settings) != nil || errors.Join(setBlock(settings, "credentials", host, credentials),
		setBlock(settings, "credentials", genericHost, credentials), setBlock(settings, "host", genericHost, services)) != nil {
		// The parser's message could quote a token.
		return nil, errors.New("the CLI configuration file is not valid JSON")
	}
	return json.Marshal(settings)
}

type jsonObject map[string]json.RawMessage

// setBlock adds or replaces one labelled block.
func setBlock[T any](settings jsonObject, kind, label string, body T) (err error) {
	blocks := jsonObject{}
	if !isAbsent(settings[kind]) {
		if err := json.Unmarshal(settings[kind], &blocks); err != nil {
			return err
		}
	}
	if blocks[label], err = json.Marshal(body); err != nil {
		return err
	}
	settings[kind], err = json.Marshal(blocks)
	return err
}

// ReadFirst returns the content of the first readable file, or nil.
func ReadFirst(paths ...string) []byte {
	for _, path := range paths {
		if content, err := os.ReadFile(path); err == nil {
			return content
		}
	}
	return nil
}
