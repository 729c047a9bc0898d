package export

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const longestWords = 80

// importKey names an object in the same way in every export.
type importKey struct{ typeName, id string }

func (o *object) key() importKey { return importKey{o.kind.typeName(), o.importID} }

// assignLabels gives each object a label that is unique in its type. An object keeps the one that an earlier export gave it.
// Otherwise, of those whose names give the same label, the oldest has it and the rest get a suffix, so a newcomer changes none.
func assignLabels(objects []*object, earlier map[importKey]string) {
	byKind := map[*kind][]*object{}
	for _, o := range objects {
		byKind[o.kind] = append(byKind[o.kind], o)
	}
	for _, k := range kinds {
		slices.SortFunc(byKind[k], func(a, b *object) int {
			return cmp.Or(a.createdAt.Compare(b.createdAt), cmp.Compare(a.importID, b.importID))
		})
		taken := map[string]bool{}
		offer := func(labelOf func(*object) string) (unlabelled int) {
			for _, o := range byKind[k] {
				if o.label != "" {
					continue
				}
				if label := labelOf(o); label != "" && !taken[label] {
					o.label, taken[label] = label, true
				} else {
					unlabelled++
				}
			}
			return unlabelled
		}
		offer(func(o *object) string { return earlier[o.key()] })
		left := offer((*object).plainLabel)
		for attempt := 0; left > 0; attempt++ {
			left = offer(func(o *object) string {
				return fmt.Sprintf("%s_%s", o.plainLabel(), digest(fmt.Sprint(o.importID, attempt)))
			})
		}
	}
}

func (o *object) plainLabel() string {
	own := words(o.name)
	if own == "" && o.name != "" {
		own = digest(o.name) // It has no Latin letter or digit.
	}
	if o.owner != nil && !o.kind.standsAlone {
		return strings.TrimSuffix(o.owner.label+"_"+own, "_")
	}
	if own == "" || unicode.IsDigit(rune(own[0])) {
		return "_" + own
	}
	return own
}

// words keeps the Latin letters and digits of a name, in lower case and joined by underscores. A label
// is also part of a file's name, and these are safe on every file system.
func words(name string) string {
	plain := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(name))
	joined := strings.Join(strings.FieldsFunc(plain, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }), "_")
	return strings.TrimSuffix(joined[:min(len(joined), longestWords)], "_")
}

func digest(text string) string { return fmt.Sprintf("%.3x", sha256.Sum256([]byte(text))) }
