package jsonapi

import (
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var identifierForm = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// FirstError returns the first failure among checks that do not depend on each other.
func FirstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckPresent refuses a blank value.
func CheckPresent(attribute, value string) error {
	if strings.TrimSpace(value) == "" {
		return Invalid(attribute, SentenceName(attribute)+" can't be blank")
	}
	return nil
}

// CheckLength refuses a value of more than limit characters.
func CheckLength(attribute, value string, limit int) error {
	if utf8.RuneCountInString(value) > limit {
		return TooLong(attribute, limit)
	}
	return nil
}

// CheckOneOf refuses a value that is not allowed.
func CheckOneOf(attribute, value string, allowed ...string) error {
	if !slices.Contains(allowed, value) {
		return Invalid(attribute, SentenceName(attribute)+" is not included in the list")
	}
	return nil
}

// CheckName applies the form that most named objects share.
func CheckName(name string) error {
	if name != "" && !identifierForm.MatchString(name) {
		return Invalid("name", "Name can only include letters, numbers, -, and _")
	}
	return CheckPresent("name", name)
}

// CheckUnique refuses a name that a sibling other than self has, in any letter case.
func CheckUnique[T any](siblings []*T, self *T, name string, nameOf func(*T) string) error {
	if slices.ContainsFunc(siblings, func(other *T) bool { return other != self && strings.EqualFold(nameOf(other), name) }) {
		return Taken("name").OfKind(KindNameTaken)
	}
	return nil
}

// CheckEmail refuses anything but a bare address.
func CheckEmail(attribute, email string) error {
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email {
		return Invalid(attribute, SentenceName(attribute)+" is invalid")
	}
	return nil
}

// CheckURL refuses a url attribute that is not HTTP or HTTPS.
func CheckURL(address string) error {
	if u, err := url.Parse(address); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return Invalid("url", "Url must be a valid HTTP or HTTPS URL")
	}
	return nil
}
