package histories

import (
	"fmt"
	"slices"
	"strings"
)

// block is one resource of the configuration.
type block struct {
	name, kind, area string
	// body is HCL in which <name> is the address of another block, and $N is the block's edition.
	body string
	// after names the blocks in its depends_on. Unlike those in its body, it can do without them.
	after []string
}

func blockNamed(name string) block {
	return blocks[slices.IndexFunc(blocks, func(b block) bool { return b.name == name })]
}

func (b block) refersTo(name string) bool { return strings.Contains(b.body, "<"+name+">") }

func (b block) editable() bool { return strings.Contains(b.body, "$N") }

func edition(n int) string { return fmt.Sprint("edition-", n) }
