// Command terraform-provider-hcptf is the provider plugin, and the home of its commands.
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/collector"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/export"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/migrate"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/plugin"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/sandbox"
)

// version is set by the release build.
var version = "dev"

const usage = `Usage: terraform-provider-hcptf [COMMAND]

With no command this is the plugin, which Terraform or OpenTofu starts by itself.

Commands:
  migrate   rewrite configurations from hashicorp/tfe to this provider
  export    write configuration and import blocks for an existing organization
  sandbox   serve a local stand-in for HCP Terraform, or run a command against one
  collect   serve Prometheus metrics of the runs that wait for agent pools
  version   print the version
  help      print this text

Give a command --help for its flags.
`

func main() {
	os.Exit(run(context.Background(), os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	if len(args) == 0 {
		return serve(stderr)
	}
	switch args[0] {
	case "migrate":
		return migrate.Main(ctx, version, args[1:], stdout, stderr)
	case "sandbox":
		return sandbox.Main(ctx, args[1:], stdout, stderr)
	case "collect":
		return collector.Main(ctx, version, args[1:], stderr)
	case "export":
		return export.Main(ctx, version, args[1:], stdout, stderr)
	case "version", "--version", "-version":
		_, _ = fmt.Fprintln(stdout, "terraform-provider-hcptf", version)
		return 0
	case "help", "--help", "-help", "-h":
		_, _ = fmt.Fprint(stdout, usage)
		return 0
	default:
		_, _ = fmt.Fprintf(stderr, "There is no command %q.\n\n%s", args[0], usage)
		return 2
	}
}

func serve(stderr io.Writer) int {
	if err := plugin.Serve(version, api.Timing{}); err != nil {
		_, _ = fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}
