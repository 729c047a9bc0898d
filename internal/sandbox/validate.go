package sandbox

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var identifierForm = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// firstError returns the first failure among checks that do not depend on each other.
func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func checkPresent(attribute, value string) error {
	if strings.TrimSpace(value) == "" {
		return invalid(attribute, sentenceName(attribute)+" can't be blank")
	}
	return nil
}

func checkLength(attribute, value string, limit int) error {
	if utf8.RuneCountInString(value) > limit {
		return tooLong(attribute, limit)
	}
	return nil
}

func checkOneOf(attribute, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return invalid(attribute, sentenceName(attribute)+" is not included in the list")
	}
	return nil
}

// checkName applies the form that most named objects share.
func checkName(name string) error {
	if name != "" && !identifierForm.MatchString(name) {
		return invalid("name", "Name can only include letters, numbers, -, and _")
	}
	return checkPresent("name", name)
}

// checkUnique refuses a name that a sibling other than self has, in any letter case.
func checkUnique[T any](siblings []*T, self *T, name string, nameOf func(*T) string) error {
	if slices.ContainsFunc(siblings, func(other *T) bool { return other != self && strings.EqualFold(nameOf(other), name) }) {
		return taken("name").onOTF(409)
	}
	return nil
}
