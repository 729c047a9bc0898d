package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The rules mean what they mean to the CLI, and a test holds them to go-slug, its packer. That
// is not used here because it keeps its matcher private, misses the first rule after a byte
// order mark, and panics on a line of spaces.

const ignoreFile = ".terraformignore"

// defaultIgnores differ between two clones of the same code, and state holds secrets.
const defaultIgnores = `
.git
.git/
.terraform/
terraform.tfstate
terraform.tfstate.*
terraform.tfstate.d/
.terraform.tfstate.lock.info
`

type ignoreRule struct {
	pattern *regexp.Regexp
	negated bool
	// text is the rule as it was written, on that line.
	text string
	line int
}

func (rule ignoreRule) segments() []string {
	return strings.Split(strings.NewReplacer(`\\`, `\`, `\`, "").Replace(strings.TrimPrefix(rule.text, "!")), "/")
}

func (rule ignoreRule) hasSegment(name string) bool { return slices.Contains(rule.segments(), name) }

type ignoreRules []ignoreRule

func loadIgnoreRules(root string) (ignoreRules, error) {
	content, err := os.ReadFile(filepath.Join(root, ignoreFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading %s: %w", ignoreFile, err)
	}
	// Windows tools write byte order marks, and PowerShell writes UTF-16.
	content, _, err = transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), content)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", ignoreFile, err)
	}
	defaults, _ := parseIgnoreRules(defaultIgnores) // They are valid.
	own, err := parseIgnoreRules(string(content))
	return append(defaults, own...), err
}

var lineBreak = regexp.MustCompile(`\r\n?|\n`)

// parseIgnoreRules refuses a rule that it cannot read: skipping it would upload what it hides.
func parseIgnoreRules(text string) (ignoreRules, error) {
	var rules ignoreRules
	for index, line := range lineBreak.Split(text, -1) {
		line = strings.TrimSpace(line)
		glob, negated := strings.CutPrefix(line, "!")
		if glob == "" || line[0] == '#' {
			continue
		}
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("line %d of %s is not UTF-8 text; save the file as UTF-8", index+1, ignoreFile)
		}
		if strings.HasSuffix(glob, "/") {
			glob += "**"
		}
		glob, anchored := strings.CutPrefix(glob, "/")
		if !anchored {
			glob = "**/" + glob
		}
		pattern, err := regexp.Compile("(?s)^" + globToken.ReplaceAllStringFunc(glob, tokenPattern) + "$")
		if err != nil {
			return nil, fmt.Errorf("line %d of %s, %q, is not a valid pattern; check its [brackets]", index+1, ignoreFile, line)
		}
		rules = append(rules, ignoreRule{pattern: pattern, negated: negated, text: line, line: index + 1})
	}
	return rules, nil
}

var globToken = regexp.MustCompile(`\*\*/?|\[[^\]]+\]|\\.|.`)

func tokenPattern(token string) string {
	switch {
	case token == "**/":
		return "(.*/)?"
	case token == "**":
		return ".*"
	case token == "*":
		return "[^/]*"
	case token == "?":
		return "[^/]"
	case strings.HasPrefix(token, "[!"):
		return "[^" + token[2:]
	case token[0] == '[':
		return token
	default:
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	}
}

// lastMatch returns the index of the rule that decides, or -1.
func (rules ignoreRules) lastMatch(name string) int {
	for index, rule := range slices.Backward(rules) {
		if rule.pattern.MatchString(name) {
			return index
		}
	}
	return -1
}

func (rules ignoreRules) excludes(name string) bool {
	index := rules.lastMatch(name)
	return index >= 0 && !rules[index].negated
}

// prunes reports whether nothing in the folder can be included, so that it need not be read.
func (rules ignoreRules) prunes(folder string) bool {
	index := rules.lastMatch(folder + "/")
	return index >= 0 && !slices.ContainsFunc(rules[index:], func(rule ignoreRule) bool { return rule.negated })
}

// bringsBack reports whether a rule with a ! matches name, and passes the test.
func (rules ignoreRules) bringsBack(name string, test func(ignoreRule) bool) bool {
	return slices.ContainsFunc(rules, func(rule ignoreRule) bool { return rule.negated && test(rule) && rule.pattern.MatchString(name) })
}

// neededEscape is a backslash before a character that a file's name may hold, and a rule would misread.
var neededEscape = regexp.MustCompile(`^\\[#!]|\\[][ (){}+^$|]`)

// warnings points out the rules that seem to be Windows paths.
func (rules ignoreRules) warnings() []string {
	var warnings []string
	for _, rule := range rules {
		if strings.Contains(neededEscape.ReplaceAllString(rule.text, ""), `\`) {
			warnings = append(warnings, fmt.Sprintf("Line %d of %s, %s, has a backslash, so it may match nothing. "+
				"A backslash only makes the next character plain text. Separate folders with /, on Windows too.",
				rule.line, ignoreFile, rule.text))
		}
	}
	return warnings
}
