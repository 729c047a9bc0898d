package api

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const testHost = "tfe.my-corp.example"

// emptyHome hides every credential of whoever runs the tests.
func emptyHome(t *testing.T) (write func(name, content string) string) {
	if runtime.GOOS == "windows" {
		t.Skip("the files have other names on Windows")
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{"TFE_TOKEN", "TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "TFC_RUN_ID"} {
		t.Setenv(name, "")
	}
	return writerIn(t, home)
}

func writerIn(t *testing.T, dir string) func(name, content string) string {
	return func(name, content string) string {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
		return file
	}
}

func TestEachTokenSourceOutranksTheNext(t *testing.T) {
	write := emptyHome(t)
	expect := func(configured, token, source string) {
		t.Helper()
		found, err := findCredential(t.Context(), testHost, configured)
		if err != nil || found.token != token || !strings.Contains(found.source, source) {
			t.Fatalf("got %+v, %v; want %q from %s", found, err, token, source)
		}
	}
	if _, err := findCredential(t.Context(), testHost, ""); err == nil || !strings.Contains(err.Error(), "terraform login "+testHost) {
		t.Fatalf("with no token anywhere, got %v", err)
	}

	write(".terraformrc", `credentials_helper "vault" { args = ["--role"] }`)
	write(".terraform.d/plugins/terraform-credentials-vault_v1.0.0", "#!/bin/sh\nprintf '{\"token\":\"%s\"}' \"$1,$2,$3\"\n")
	expect("", "--role,get,"+testHost, `helper "vault"`)
	write(".tofurc", `credentials "`+testHost+`" { token = "tofurc" }`)
	expect("", "tofurc", ".tofurc")
	write(".terraform.d/credentials.tfrc.json", `{"credentials":{"other.example":{"token":"no"},"`+testHost+`":{"token":"login"}}}`)
	expect("", "login", "credentials.tfrc.json")
	t.Setenv("TF_CLI_CONFIG_FILE", write("custom.tfrc", `credentials "`+testHost+`" { token = "custom" }`))
	expect("", "custom", "custom.tfrc")
	t.Setenv("TF_TOKEN_tfe_my__corp_example", "host-variable")
	expect("", "host-variable", "TF_TOKEN_tfe_my__corp_example")
	t.Setenv("TFE_TOKEN", " variable\r\n")
	expect("", "variable", "TFE_TOKEN")
	expect("\uFEFFargument\n", "argument", "token argument")
}

func TestFilesThatTheCLIPassesOverAreTheLastResort(t *testing.T) {
	write := emptyHome(t)
	expect := func(cli cliKind, token string) {
		t.Helper()
		if found, err := storedCredential(t.Context(), cli, testHost); err != nil || found.token != token {
			t.Errorf("got %+v, %v; want %q", found, err, token)
		}
	}
	write(".tofurc", `credentials "`+testHost+`" { token = "tofurc" }`)
	expect(terraformCLI, "tofurc")
	write(".terraform.d/credentials.tfrc.json", `{"credentials":{"`+testHost+`":{"token":"login"}}}`)
	t.Setenv("TF_CLI_CONFIG_FILE", write("custom.tfrc", `credentials_helper "absent" {}`))
	expect(terraformCLI, "login")
	expect(openTofuCLI, "login")
}

func TestCLIConfigurationAsPeopleSaveIt(t *testing.T) {
	const native = "provider_installation {\n  dev_overrides {\n    \"a/b\" = \"/x\"\n  }\n}\ncredentials \"" +
		testHost + "\" {\n  token = \"secret\"\n}\n"
	const json = "{\n  \"credentials\": {\n    \"" + testHost + "\": {\n      \"token\": \"secret\"\n    }\n  }\n}\n"
	for _, text := range []string{native, json} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for name, variant := range map[string]string{
			"plain":        text,
			"BOM":          "\uFEFF" + text,
			"CRLF":         strings.ReplaceAll(text, "\n", "\r\n"),
			"UTF-16":       wide,
			"stray spaces": "\n  " + strings.NewReplacer("secret", " secret ", testHost, " "+testHost+" ", "\n", " \t\n").Replace(text),
			"URL as host":  strings.ReplaceAll(text, testHost, "https://"+strings.ToUpper(testHost)+":443/"),
		} {
			if config, err := parseCLIConfig([]byte(variant)); err != nil || config.tokens[testHost] != "secret" {
				t.Errorf("%s: got %v, %v from %q", name, config.tokens, err, variant)
			}
		}
	}
}

func TestCredentialErrorsHoldNoToken(t *testing.T) {
	write := emptyHome(t)
	for content, want := range map[string]string{
		"credentials \"" + testHost + "\" {\n  token = hush.atlasv1.hush\n}": "line 2",
		`credentials "` + testHost + `" { token = "hush hush" }`:             "Copy it again",
		`{"credentials": hush`: "not a valid CLI configuration",
	} {
		write(".terraformrc", content)
		_, err := findCredential(t.Context(), testHost, "")
		if err == nil || strings.Contains(err.Error(), "hush") || !strings.Contains(err.Error(), want) ||
			!strings.Contains(err.Error(), ".terraformrc") {
			t.Errorf("%q gave %v, want an error about the file that says %q", content, err, want)
		}
	}
}

func TestHostnames(t *testing.T) {
	for given, want := range map[string]string{
		"App.Terraform.IO": "app.terraform.io", " https://TFE.example:8443/ ": "tfe.example:8443", "tfe.example:443": "tfe.example",
		"127.0.0.1:9000": "127.0.0.1:9000", "http://tfe.example": "", "tfe.example/app": "", "user:hush@tfe.example": "", "a b": "",
	} {
		got, err := NormalizeHostname(given)
		if got != want || (err == nil) != (want != "") || err != nil && strings.Contains(err.Error(), "hush") {
			t.Errorf("%q gave %q, %v; want %q", given, got, err, want)
		}
	}
}

func FuzzCLIConfig(f *testing.F) {
	f.Add([]byte(`credentials "a.example" { token = "x" }`))
	f.Add([]byte(`{"credentials":{"a":{"token":1}},"credentials_helper":{"h":{"args":[1]}}}`))
	f.Add([]byte("{\"\\0"))
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, err := parseCLIConfig(content); err != nil && !strings.HasPrefix(err.Error(), errCLIConfigSyntax.Error()) {
			t.Errorf("the error may quote the file: %v", err)
		}
	})
}

func FuzzHostname(f *testing.F) {
	f.Add("HTTPS://a.example:1/")
	f.Fuzz(func(t *testing.T, given string) {
		if host, err := NormalizeHostname(given); err == nil && strings.ContainsAny(host, "/@?# ") {
			t.Errorf("%q gave %q, which is more than a host", given, host)
		}
	})
}

func FuzzErrorReply(f *testing.F) {
	f.Add([]byte(`{"errors":[{"status":429,"title":"a","detail":"s3cr3t"},"b",1]}`), "0.5")
	f.Add([]byte("<html>"), "NaN")
	f.Fuzz(func(t *testing.T, body []byte, reset string) {
		if reason := reasonOf(body, []string{"s3cr3t"}); strings.Contains(reason, "s3cr3t") || len([]rune(reason)) > maxReasonLength+1 {
			t.Errorf("the reason is %q", reason)
		}
		if pause := advisedPause(map[string][]string{"X-Ratelimit-Reset": {reset}}); pause < 0 || pause.Seconds() > 61 {
			t.Errorf("%q gave a pause of %s", reset, pause)
		}
	})
}
