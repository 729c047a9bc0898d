package api

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const redacted = "(sensitive)"

// urlCredential finds what a module's source or a webhook's address may carry.
var urlCredential = regexp.MustCompile(`https?://([^/\s"']+)@|[?&]sshkey=([^&\s"']+)`)

// redact hides secrets, and the credentials of any URL. It finds them all before it replaces any,
// so that secrets which overlap leave nothing behind.
func redact(text string, secrets []string) string {
	type span struct{ start, end int }
	var found []span
	for _, match := range urlCredential.FindAllStringSubmatchIndex(text, -1) {
		found = append(found, span{max(match[2], match[4]), max(match[3], match[5])})
	}
	for _, secret := range secrets {
		for _, form := range spellings(secret) {
			for from := 0; ; {
				at := strings.Index(text[from:], form)
				if at < 0 {
					break
				}
				found = append(found, span{from + at, from + at + len(form)})
				from += at + len(form)
			}
		}
	}
	slices.SortFunc(found, func(a, b span) int { return a.start - b.start })

	var result strings.Builder
	done := 0
	for i, s := range found {
		if i == 0 || s.start > done {
			result.WriteString(text[done:s.start] + redacted)
		}
		done = max(done, s.end)
	}
	return result.String() + text[done:]
}

// spellings are the ways in which a server or the CLI writes a secret: as it is, quoted, and line by line.
func spellings(secret string) []string {
	if secret == "" {
		return nil
	}
	inJSON, _ := json.Marshal(secret) // A string always encodes.
	quoted := strconv.Quote(secret)
	forms := []string{secret, string(inJSON[1 : len(inJSON)-1]), quoted[1 : len(quoted)-1]}
	for line := range strings.Lines(secret) {
		if line = strings.TrimSpace(line); MayBeSecret(line) {
			forms = append(forms, line)
		}
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}
