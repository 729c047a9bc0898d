// Package cmdline parses the arguments of the binary's commands.
package cmdline

import (
	"errors"
	"flag"
	"fmt"
	"io"
)

// Parse parses flags that bare words may stand between. take is given each word, and says whether it may stand there.
// If the arguments ask for help, Parse writes the usage and the flags, and returns flag.ErrHelp.
func Parse(flags *flag.FlagSet, args []string, take func(word string) bool, usage string, help io.Writer) (err error) {
	flags.SetOutput(io.Discard)
	// The flag package stops at each bare word.
	for err = flags.Parse(args); err == nil && flags.NArg() > 0; err = flags.Parse(flags.Args()[1:]) {
		if !take(flags.Arg(0)) {
			return fmt.Errorf("unexpected argument %q", flags.Arg(0))
		}
	}
	if errors.Is(err, flag.ErrHelp) {
		_, _ = io.WriteString(help, usage)
		flags.SetOutput(help)
		flags.PrintDefaults()
	}
	return err
}
