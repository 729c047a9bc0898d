package git

import (
	"regexp"
	"strings"
)

const refExpectation = "be a branch, a tag or a commit ID, with nothing after it but steps such as ~1 or ^2"

var (
	commitID = regexp.MustCompile(`^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$`)
	// shortID also covers what git describe prints, such as v1.2-3-g1a2b3c4.
	shortID = regexp.MustCompile(`(^|-g)[0-9a-fA-F]{4,64}$`)

	notInName = regexp.MustCompile(`^[-/.]|[ ~^:?*\[\\]|\.\.|@\{|//|/\.|[/.]$`)
	refSteps  = regexp.MustCompile(`(\^\{[^{}]*\}|[~^]\d*)+$`)
	// inClone is how a clone, in which a module block looks up its ref, names the remote's branches.
	inClone = regexp.MustCompile(`^(?:(?:refs/)?remotes/)?origin(?:/(.+))?$`)
)

// splitRef parts main~1 into the name and the steps from there.
func splitRef(ref string) (name, steps string) {
	steps = refSteps.FindString(ref)
	return strings.TrimSuffix(ref, steps), steps
}

// isRef follows git check-ref-format for the name. Blank stands for the default branch.
func isRef(ref string) bool {
	name, steps := splitRef(ref)
	return isPlainText(ref) && !notInName.MatchString(name) && (name != "" || steps == "")
}

// fullNames lists what a name may stand for on the remote, in the order in which a module block tries them.
func fullNames(name string, shallow bool) []string {
	if name == "" || name == "HEAD" || name == "@" {
		return []string{"HEAD"}
	}
	var names []string
	switch first, _, _ := strings.Cut(name, "/"); first {
	case "refs":
		names = append(names, name)
	case "tags", "heads":
		names = append(names, "refs/"+name)
	}
	if shallow {
		// A shallow clone is made with --branch, which prefers a branch to a tag.
		names = append(names, "refs/heads/"+name)
	}
	names = append(names, "refs/tags/"+name)
	if parts := inClone.FindStringSubmatch(name); parts != nil && (parts[1] == "" || parts[1] == "HEAD") {
		names = append(names, "HEAD")
	} else if parts != nil {
		names = append(names, "refs/heads/"+parts[1])
	}
	return append(names, "refs/heads/"+name)
}
