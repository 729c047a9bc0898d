package source

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Format lays out lines as they belong within depth blocks.
func Format(lines string, depth int) string {
	wrapped := strings.Repeat("b {\n", depth) + lines + strings.Repeat("}\n", depth)
	formatted := strings.SplitAfter(string(hclwrite.Format([]byte(wrapped))), "\n")
	return strings.Join(formatted[depth:len(formatted)-depth-1], "")
}

// Rewrite puts lines in the place of an argument or block that lies within depth blocks.
func (f *File) Rewrite(item hcl.Range, lines string, depth int) {
	f.Replace(item, strings.TrimSpace(Format(lines, depth)))
}

// Delete removes an argument or block, and its lines if nothing else is on them.
// Its comments stay, but for those in the parts that have been copied elsewhere.
func (f *File) Delete(item hcl.Range, copied ...hcl.Range) {
	start, end := f.lineStart(item.Start.Byte), f.lineEnd(item.End.Byte)
	if comments := f.Comments(item, copied...); comments != "" {
		if f.blank(item.End.Byte, end) {
			comments = strings.TrimSuffix(comments, "\n")
		}
		f.Replace(item, comments)
		return
	}
	if !f.blank(start, item.Start.Byte) {
		f.Replace(item, "")
		return
	}
	if !f.blank(item.End.Byte, end) {
		rest := bytes.TrimLeft(f.content[item.End.Byte:], " \t")
		f.replace(item.Start.Byte, len(f.content)-len(rest), "")
		return
	}
	// One blank line is enough where the item stood between two, and none at either end of a body.
	previous, next := f.lineStart(max(start-1, 0)), f.lineEnd(end)
	above, below := bytes.TrimSpace(f.content[previous:start]), bytes.TrimSpace(f.content[end:next])
	switch {
	case len(above) == 0 && (end == len(f.content) || string(below) == "}" || len(below) == 0 && start > 0):
		start = previous
	case len(below) == 0 && (start == 0 || bytes.HasSuffix(above, []byte("{"))):
		end = next
	}
	f.replace(start, end, "")
}

// WithCommentsAbove extends a top-level block to the comment lines that touch it.
func (f *File) WithCommentsAbove(block *hclsyntax.Block) hcl.Range {
	whole, gap := block.Range(), hcl.Range{Filename: f.Path, Start: hcl.InitialPos, End: block.Range().Start}
	for _, other := range f.Body.Blocks {
		if end := other.Range().End; end.Byte <= whole.Start.Byte {
			gap.Start = end
		}
	}
	tokens := f.lex(gap)
	for i := len(tokens) - 2; i >= 0 && tokens[i].Type == hclsyntax.TokenComment; i-- {
		if at := tokens[i].Range.Start; f.blank(f.lineStart(at.Byte), at.Byte) {
			whole.Start = at
		}
	}
	return whole
}

// AddAfter adds lines below an argument or block that lies within depth blocks and ends its line.
func (f *File) AddAfter(item hcl.Range, lines string, depth int) {
	at, text := f.lineEnd(item.End.Byte), Format(lines, depth)
	if !bytes.HasSuffix(f.content[:at], []byte("\n")) {
		text = "\n" + text
	}
	f.replace(at, at, text)
}

// AddTo adds lines to the body of a block that lies within depth others, as a paragraph of their own so that
// no other line needs aligning. They go below the given item, or at the end if that is empty.
func (f *File) AddTo(block *hclsyntax.Block, below hcl.Range, lines string, depth int) {
	opening, closing := block.OpenBraceRange.End.Byte, block.CloseBraceRange.Start.Byte
	inside := hcl.RangeBetween(block.OpenBraceRange, block.CloseBraceRange)
	inside.Start.Byte, inside.End.Byte = opening, closing
	if block.OpenBraceRange.Start.Line == block.CloseBraceRange.Start.Line || f.blank(opening, closing) {
		present := strings.TrimSpace(f.Text(inside))
		if present != "" {
			present += "\n\n"
		}
		text := "\n" + Format(present+lines, depth+1) + strings.Repeat("  ", depth)
		if opening == closing {
			// An insertion would not replace an earlier one.
			f.edits = slices.DeleteFunc(f.edits, insertionAt(opening))
		}
		f.replace(opening, closing, text)
		return
	}
	at := f.lineStart(closing)
	if !below.Empty() {
		at = f.lineEnd(below.End.Byte)
	}
	if !f.blank(f.lineStart(at-1), at) || f.hasInsertion(at) {
		lines = "\n" + lines
	}
	f.replace(at, at, Format(lines, depth+1))
}

// Append adds blocks to the end of the file.
func (f *File) Append(blocks string) {
	end, text := len(f.content), Format(blocks, 0)
	if present := strings.ReplaceAll(f.edited(0, end), "\r\n", "\n"); present != "" && !strings.HasSuffix(present, "\n\n") {
		text = "\n" + text
		if !strings.HasSuffix(present, "\n") {
			text = "\n" + text
		}
	}
	f.replace(end, end, text)
}

func (f *File) hasInsertion(at int) bool { return slices.ContainsFunc(f.edits, insertionAt(at)) }

func insertionAt(at int) func(edit) bool {
	return func(e edit) bool { return e.start == at && e.end == at }
}

func (f *File) lineStart(at int) int {
	start := bytes.LastIndexByte(f.content[:at], '\n') + 1
	if start == 0 && bytes.HasPrefix(f.content, byteOrderMark) {
		return min(at, len(byteOrderMark))
	}
	return start
}

// lineEnd is the offset after the next line feed that lies outside a comment in /* */.
func (f *File) lineEnd(at int) int {
	for at < len(f.content) {
		rest := bytes.TrimLeft(f.content[at:], " \t")
		if length := bytes.Index(rest, []byte("*/")); bytes.HasPrefix(rest, []byte("/*")) && length > 0 {
			at = len(f.content) - len(rest) + length + len("*/")
			continue
		}
		if i := bytes.IndexByte(f.content[at:], '\n'); i >= 0 {
			return at + i + 1
		}
		break
	}
	return len(f.content)
}

func (f *File) blank(start, end int) bool { return len(bytes.TrimSpace(f.content[start:end])) == 0 }
