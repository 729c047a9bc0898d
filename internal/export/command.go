// Package export is the export command. It finds an organization's objects through the API, has the provider import
// and plan each one as a CLI would, and writes the configuration for which that plan is empty.
package export

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"unicode"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/cmdline"
)

const usage = `Usage: terraform-provider-hcptf export --dir DIR [flags]

Writes configuration and import blocks for what exists in an organization. It only reads.
It is configured as the provider is, by TFE_HOSTNAME, TFE_ORGANIZATION, TFE_TOKEN (or the
CLI's credentials), TFE_CA_CERT_FILE and TFE_SSL_SKIP_VERIFY.

Flags:
`

type options struct {
	dir        string
	overwrite  bool
	projects   []string
	workspaces []string
	kinds      []*kind
}

func (o options) isFiltered() bool { return len(o.projects)+len(o.workspaces) > 0 }

// Main is the export command. It takes the arguments after the word "export" and returns the exit status.
func Main(ctx context.Context, version string, args []string, stdout, stderr io.Writer) int {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return command{version: version, stdout: stdout, stderr: stderr}.main(ctx, args)
}

// command is one export's surroundings.
type command struct {
	version string
	// settings are arguments of the provider. What they leave out comes from the environment.
	settings       map[string]string
	timing         api.Timing
	stdout, stderr io.Writer
}

func (c command) main(ctx context.Context, args []string) int {
	opts, err := parseOptions(args, c.stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		_, _ = fmt.Fprintf(c.stderr, "export: %v. Use --help to see the flags.\n", err)
		return 2
	}
	switch err := c.export(ctx, opts, &report{stdout: c.stdout, stderr: c.stderr}); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		_, _ = fmt.Fprintln(c.stderr, "export: interrupted. Nothing was written.")
	default:
		_, _ = fmt.Fprintln(c.stderr, "export:", err)
	}
	return 1
}

func parseOptions(args []string, help io.Writer) (opts options, err error) {
	var types []string
	addTypes := func(list string) error {
		names := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		if types = append(types, names...); len(names) == 0 {
			return errors.New("it must not be blank")
		}
		return nil
	}
	flags := flag.NewFlagSet("export", flag.ContinueOnError)
	flags.StringVar(&opts.dir, "dir", "", "`directory` to write to; it is made if need be")
	flags.BoolVar(&opts.overwrite, "overwrite", false, "replace the files of an earlier export there, and keep its labels")
	flags.Func("project", "only the project of this `name` or ID, with what is in it; repeat it for more", func(name string) error {
		if opts.projects = append(opts.projects, name); strings.TrimSpace(name) == "" {
			return errors.New("it must not be blank")
		}
		return nil
	})
	flags.Func("workspace", "only the workspaces that match this `pattern`, a name with an optional * at either end, "+
		"with what belongs to them; repeat it for more", func(pattern string) error {
		if opts.workspaces = append(opts.workspaces, pattern); !api.IsWildcard(pattern) {
			return errors.New("it must not be blank, and may have * only at its ends")
		}
		return nil
	})
	flags.Func("type", "only this resource `type`, with or without hcptf_; for several, repeat the flag or separate them by "+
		"commas or spaces. \""+usualTypes+"\" stands for those that are exported without the flag", addTypes)

	isType := func(word string) bool { return len(types) > 0 && addTypes(word) == nil }
	switch err = cmdline.Parse(flags, args, isType, usage, help); {
	case err != nil:
	case opts.dir == "":
		err = errors.New("name the directory to write to with --dir")
	default:
		opts.kinds, err = chooseKinds(types, opts)
	}
	return opts, err
}
