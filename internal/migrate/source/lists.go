package source

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// AddItem adds an item to an object, after another and in the object's own layout.
func (f *File) AddItem(after hcl.Range, item string) {
	start, end := f.lineStart(after.Start.Byte), f.lineEnd(after.End.Byte)
	if f.blank(start, after.Start.Byte) && !bytes.Contains(f.content[after.End.Byte:end], []byte("}")) {
		f.replace(end, end, string(f.content[start:after.Start.Byte])+item+"\n")
	} else {
		f.replace(after.End.Byte, after.End.Byte, ", "+item)
	}
}

// DeleteItem removes an element of a list or an item of an object, with its comma.
func (f *File) DeleteItem(element hcl.Range) {
	rest := bytes.TrimLeft(f.content[element.End.Byte:], " \t\r\n")
	hasComma := bytes.HasPrefix(rest, []byte(","))
	if hasComma {
		element.End.Byte = len(f.content) - len(rest) + 1
	}
	switch {
	case f.blank(f.lineStart(element.Start.Byte), element.Start.Byte):
		f.Delete(element)
	case hasComma:
		f.replace(element.Start.Byte, len(f.content)-len(bytes.TrimLeft(rest[1:], " \t")), "")
	default:
		before := bytes.TrimRight(f.content[:element.Start.Byte], " \t")
		f.replace(len(bytes.TrimSuffix(before, []byte(","))), element.End.Byte, "")
	}
}

// AddElements adds to a list that is an argument within depth blocks, in the list's own layout.
func (f *File) AddElements(list *hclsyntax.TupleConsExpr, elements []string, depth int) {
	if len(elements) == 0 {
		return
	}
	if len(list.Exprs) > 0 && list.Exprs[0].Range().Start.Line > list.OpenRange.Start.Line {
		at, indent := f.lineEnd(list.OpenRange.End.Byte), strings.Repeat("  ", depth+1)
		f.replace(at, at, indent+strings.Join(elements, ",\n"+indent)+",\n")
		return
	}
	present := strings.TrimSpace(f.Text(hcl.Range{Start: list.OpenRange.End, End: list.Range().End}))
	if present != "]" {
		present = ", " + present
	}
	f.Replace(list.Range(), "["+strings.Join(elements, ", ")+present)
}
