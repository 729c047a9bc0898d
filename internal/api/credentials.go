package api

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
)

// credential is an API token and, for error messages, where it came from.
type credential struct {
	token  string
	source string
	// fromCLI marks a token that was meant for the CLI rather than set for this provider.
	fromCLI bool
}

// isRunToken recognises the token that a hosted run places in its own CLI configuration.
func (c credential) isRunToken() bool {
	return c.fromCLI && os.Getenv("TFC_RUN_ID") != ""
}

func (c credential) origin() string {
	origin := "The token came from " + c.source + "."
	if c.isRunToken() {
		origin += " Inside a hosted run that is the run's own token, which cannot manage anything:" +
			" give the workspace a sensitive TFE_TOKEN environment variable."
	}
	return origin
}

// findCredential looks in the provider's own settings first, then wherever the CLI looks.
func findCredential(ctx context.Context, host, configured string) (credential, error) {
	found, err := firstCredential(ctx, host, configured)
	if err != nil {
		return credential{}, err
	}
	if found.token == "" {
		return credential{}, fmt.Errorf("%w for %s. Set the provider's token argument or TFE_TOKEN, or run `%s login %s`",
			ErrNoToken, host, runningCLI().command(), host)
	}
	if strings.ContainsFunc(found.token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return credential{}, fmt.Errorf("the API token from %s has a space, a line break or a non-ASCII character inside it. Copy it again",
			found.source)
	}
	return found, nil
}

func firstCredential(ctx context.Context, host, configured string) (credential, error) {
	if token := trimToken(configured); token != "" {
		return credential{token: token, source: "the provider's token argument"}, nil
	}
	if token := trimToken(os.Getenv("TFE_TOKEN")); token != "" {
		return credential{token: token, source: "the TFE_TOKEN environment variable"}, nil
	}
	if found := hostVariableCredential(host); found.token != "" {
		return found, nil
	}

	return storedCredential(ctx, runningCLI(), host)
}

// storedCredential reads the CLI's files and asks its helper. Only then does it try the files that
// this CLI passes over. Like the CLI it goes on after a fault, which it reports if no token turns up.
func storedCredential(ctx context.Context, cli cliKind, host string) (credential, error) {
	var firstFault error
	for _, files := range [][]string{cli.configFiles(), cli.unreadConfigFiles()} {
		var helper *credentialsHelper
		for _, file := range files {
			config, err := loadCLIConfig(file)
			if token := config.tokens[host]; token != "" {
				return credential{token: token, source: "the file " + file, fromCLI: true}, nil
			}
			firstFault, helper = cmp.Or(firstFault, err), cmp.Or(helper, config.helper)
		}
		if helper != nil {
			found, err := helper.credential(ctx, cli, host)
			if found.token != "" {
				return found, nil
			}
			firstFault = cmp.Or(firstFault, err)
		}
	}
	return credential{}, firstFault
}

func trimToken(token string) string {
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(token), "\uFEFF"))
}

// hostVariableCredential reads TF_TOKEN_*, where _ stands for a dot and __ for a hyphen. Of two spellings, the later counts.
func hostVariableCredential(host string) credential {
	spelling := strings.NewReplacer("__", "-", "_", ".")
	for _, entry := range slices.Backward(os.Environ()) {
		name, value, _ := strings.Cut(entry, "=")
		encoded, ok := strings.CutPrefix(name, "TF_TOKEN_")
		if ok && canonicalHost(spelling.Replace(encoded)) == host && trimToken(value) != "" {
			return credential{token: trimToken(value), source: "the " + name + " environment variable"}
		}
	}
	return credential{}
}

// canonicalHost also accepts punycode, which is the only way to name such a host in a variable.
func canonicalHost(name string) string {
	host, err := NormalizeHostname(name)
	if err != nil {
		return strings.ToLower(strings.TrimSpace(name))
	}
	return host
}
