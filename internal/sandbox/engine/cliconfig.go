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

// WithCredentials adds a token for one host to a CLI configuration in either of its syntaxes.
func WithCredentials(config []byte, host, token string) ([]byte, error) {
	config = bytes.TrimSpace(bytes.TrimPrefix(config, []byte("\xef\xbb\xbf")))
	if !bytes.HasPrefix(config, []byte("{")) {
		return fmt.Appendf(nil, "%s\n\ncredentials %q {\n  token = %q\n}\n", config, host, token), nil
	}
	var settings map[string]json.RawMessage
	credentials := map[string]json.RawMessage{}
	err := json.Unmarshal(config, &settings)
	if err == nil && !isAbsent(settings["credentials"]) {
		err = json.Unmarshal(settings["credentials"], &credentials)
	}
	if err != nil {
		// The parser's message could quote a token.
		return nil, errors.New("the CLI configuration file is not valid JSON")
	}
	if credentials[host], err = json.Marshal(map[string]string{"token": token}); err != nil {
		return nil, err
	}
	if settings["credentials"], err = json.Marshal(credentials); err != nil {
		return nil, err
	}
	return json.Marshal(settings)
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
