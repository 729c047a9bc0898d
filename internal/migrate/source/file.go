// Package source edits an HCL file in place, so that what is not edited keeps its bytes.
package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

var byteOrderMark = []byte("\xef\xbb\xbf")

// File is a parsed file and the edits made to it. Positions always refer to the content as it was read.
type File struct {
	Path    string
	Body    *hclsyntax.Body
	content []byte
	newline string
	edits   []edit
}

// An edit replaces the edits that lie within it, and earlier ones of the same range.
type edit struct {
	start, end int
	text       string
}

// Parse parses content. Its error has a line for each fault, with the file and the line.
func Parse(path string, content []byte) (*File, error) {
	parsed, diags := hclsyntax.ParseConfig(content, path, hcl.InitialPos)
	body, ok := parsed.Body.(*hclsyntax.Body)
	if diags.HasErrors() || !ok {
		return nil, SyntaxError(path, diags)
	}
	newline := "\n"
	if i := bytes.IndexByte(content, '\n'); i > 0 && content[i-1] == '\r' {
		newline = "\r\n"
	}
	return &File{Path: path, Body: body, content: content, newline: newline}, nil
}

// New returns an empty file that ends its lines as a sibling does.
func New(path string, sibling *File) *File {
	return &File{Path: path, Body: &hclsyntax.Body{}, newline: sibling.newline}
}

// SyntaxError gives the first fault only, since the rest usually follow from it.
func SyntaxError(path string, diags hcl.Diagnostics) error {
	for _, d := range diags {
		if d.Severity == hcl.DiagError && d.Subject != nil {
			return fmt.Errorf("%s:%d: %s. %s", path, d.Subject.Start.Line, d.Summary, strings.Join(strings.Fields(d.Detail), " "))
		}
	}
	return errors.New(path + ":1: " + diags.Error())
}

// Content is the file as it was read.
func (f *File) Content() []byte { return f.content }

// Reset drops all edits.
func (f *File) Reset() { f.edits = nil }

// Fork returns a copy whose further edits do not reach f.
func (f *File) Fork() *File {
	fork := *f
	fork.edits = slices.Clone(f.edits)
	return &fork
}

// Replace puts text in the place of r.
func (f *File) Replace(r hcl.Range, text string) { f.replace(r.Start.Byte, r.End.Byte, text) }

func (f *File) replace(start, end int, text string) {
	f.edits = append(f.edits, edit{start, end, text})
}

// Original is the text of r as it was read.
func (f *File) Original(r hcl.Range) string { return string(r.SliceBytes(f.content)) }

// Text is the text of r with the edits made so far, and with bare line feeds.
func (f *File) Text(r hcl.Range) string {
	return strings.ReplaceAll(f.edited(r.Start.Byte, r.End.Byte), "\r\n", "\n")
}

func (f *File) edited(start, end int) string {
	var within []edit
	for _, e := range f.edits {
		if start <= e.start && e.end <= end {
			within = append(within, e)
		}
	}
	// At one place, insertions come first and in the order made. Then comes the longest replacement.
	slices.SortStableFunc(within, func(a, b edit) int {
		return cmp.Or(a.start-b.start, min(a.end-a.start, 1)-min(b.end-b.start, 1), b.end-a.end)
	})
	var text strings.Builder
	for i, e := range within {
		madeAgain := e.end > e.start && i+1 < len(within) && within[i+1].start == e.start && within[i+1].end == e.end
		if e.start < start || madeAgain {
			// Deletions may share the blank line between them.
			if !madeAgain && e.text == "" {
				start = max(start, e.end)
			}
			continue
		}
		text.Write(f.content[start:e.start])
		text.WriteString(strings.ReplaceAll(e.text, "\n", f.newline))
		start = e.end
	}
	text.Write(f.content[start:end])
	return text.String()
}

// Result is the edited file. One that was formatted as the CLI would format it still is.
func (f *File) Result() []byte {
	if len(f.edits) == 0 {
		return f.content
	}
	result := []byte(f.edited(0, len(f.content)))
	before, marked := bytes.CutPrefix(f.content, byteOrderMark)
	if !bytes.Equal(hclwrite.Format(before), before) {
		return result
	}
	result = hclwrite.Format(bytes.TrimPrefix(result, byteOrderMark))
	if marked {
		return slices.Concat(byteOrderMark, result)
	}
	return result
}

// LineInResult is the line that a position has in Result.
func (f *File) LineInResult(at hcl.Pos) int {
	offset := at.Byte
	for _, e := range f.edits {
		if e.start < offset && at.Byte < e.end {
			offset = e.start
		}
	}
	return strings.Count(f.edited(0, offset), "\n") + 1
}

// Tokens is the text of r without its spaces and comments, for comparing expressions.
func (f *File) Tokens(r hcl.Range) string {
	var words []string
	for _, token := range f.lex(r) {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
			words = append(words, string(token.Bytes))
		}
	}
	return strings.Join(words, "\x00")
}

// Comments returns the comments of r that lie in none of the excepted ranges, each ending its line.
func (f *File) Comments(r hcl.Range, except ...hcl.Range) string {
	var text strings.Builder
	for _, token := range f.lex(r) {
		holds := func(other hcl.Range) bool { return other.ContainsOffset(token.Range.Start.Byte) }
		if token.Type == hclsyntax.TokenComment && !slices.ContainsFunc(except, holds) {
			text.WriteString(strings.TrimSpace(strings.ReplaceAll(string(token.Bytes), "\r\n", "\n")) + "\n")
		}
	}
	return text.String()
}

func (f *File) lex(r hcl.Range) hclsyntax.Tokens {
	tokens, _ := hclsyntax.LexConfig(r.SliceBytes(f.content), r.Filename, r.Start) // The whole file has parsed.
	return tokens
}
