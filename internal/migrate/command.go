package migrate

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/cmdline"
)

const usage = `Usage: terraform-provider-hcptf migrate [--write] [DIR...]

Rewrites the configurations in and below each DIR, and the local modules that they call, from
hashicorp/tfe to this provider. DIR defaults to the current folder. It needs no token and reads
no state. Afterwards, init and one apply finish the move.

It exits with 0 if nothing is left to do by hand. Otherwise it lists each place as
"file:line: reason" and exits with 1. With 2, it has changed nothing.

Flags:
`

const (
	exitWorkLeft = 1
	exitFailed   = 2
)

// Main is the migrate command. It takes the arguments after the word "migrate" and returns the exit status.
func Main(ctx context.Context, version string, args []string, stdout, stderr io.Writer) int {
	dirs, toWrite, err := parseArguments(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		_, _ = fmt.Fprintf(stderr, "migrate: %v. Use --help to see the flags.\n", err)
		return exitFailed
	}
	t, err := load(dirs)
	if err != nil {
		_, _ = fmt.Fprintf(stderr, "%v\nmigrate: the configuration cannot be read, so nothing was changed.\n", err)
		return exitFailed
	}
	findings := rewrite(ctx, t, version)
	changes, err := t.changes()
	if err == nil && toWrite {
		err = write(changes)
	}
	if err != nil {
		_, _ = fmt.Fprintf(stderr, "migrate: %v.\n", err)
		return exitFailed
	}

	for _, c := range changes {
		switch {
		case !toWrite:
			_, _ = fmt.Fprint(stdout, c.diff())
		case c.isEmptied:
			_, _ = fmt.Fprintln(stdout, "Removed", c.path)
		default:
			_, _ = fmt.Fprintln(stdout, "Wrote", c.path)
		}
	}
	work, notes := listFindings(findings, toWrite)
	for _, line := range slices.Concat(notes, work, []string{summary(len(changes), len(work), toWrite)}) {
		_, _ = fmt.Fprintln(stderr, line)
	}
	if len(work) > 0 {
		return exitWorkLeft
	}
	return 0
}

// parseArguments takes the flag before or after the folders.
func parseArguments(args []string, stderr io.Writer) (dirs []string, toWrite bool, err error) {
	flags := flag.NewFlagSet("migrate", flag.ContinueOnError)
	flags.BoolVar(&toWrite, "write", false, "change the files, in place of printing a diff")
	err = cmdline.Parse(flags, args, func(dir string) bool {
		dirs = append(dirs, dir)
		return true
	}, usage, stderr)
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	return dirs, toWrite, err
}

func summary(changed, left int, written bool) string {
	text := "There is nothing to rewrite."
	if changed > 0 && written {
		text = "Now run init and apply. The plan should change no setting on the server."
	} else if changed > 0 {
		text = "Nothing was changed. Add --write to make these changes."
	}
	if left > 0 {
		return fmt.Sprintf("%s Places that need work by hand: %d.", text, left)
	}
	return text
}
