package main

import (
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for args, want := range map[string]struct {
		status int
		says   string
	}{
		"version":                     {0, "terraform-provider-hcptf dev\n"},
		"help":                        {0, "Commands:"},
		"collect --help":              {0, "-agent-pool"},
		"export --help":               {0, "-overwrite"},
		"migrate --help":              {0, "-write"},
		"export":                      {2, "--dir"},
		"sandbox --help":              {0, "-listen"},
		"sandbox --listen 0.0.0.0:80": {1, "loopback"},
		"serve":                       {2, `There is no command "serve"`},
	} {
		var output strings.Builder
		if status := run(t.Context(), strings.Fields(args), &output, &output); status != want.status ||
			!strings.Contains(output.String(), want.says) {
			t.Errorf("%q exited with %d and said %q, want %d and %q", args, status, &output, want.status, want.says)
		}
	}
}
