package git

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// source is a parsed Git URL or Git module source.
type source struct {
	// remote is what git is given, credentials included.
	remote string
	// public is the repository as a module source spells it, without credentials.
	public      string
	subdir, ref string
	secrets     []string
}

var (
	schemes      = []string{"https", "http", "ssh", "git", "file"}
	schemePrefix = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)
	shorthand    = regexp.MustCompile(`^((?:github\.com|bitbucket\.org)/[\w.-]+/[\w.-]+?)(?:\.git)?(?:/(.*))?$`)
	scpStyle     = regexp.MustCompile(`^(\w[\w.+-]*)@(\w[\w.-]*):([\w~/][\w~/.+-]*)$`)
	hostPattern  = regexp.MustCompile(`^(\w[\w.-]*|\[[0-9A-Fa-f:.]+\])(:\d+)?$`)
	sshUser      = regexp.MustCompile(`^\w[\w.+@-]*$`)

	errUnknownForm = errors.New("it must be a Git URL (https, http, ssh, git or file, with or without git:: in front), an address such as " +
		"git@example.com:org/repo.git, github.com/org/repo or bitbucket.org/org/repo, or an absolute path")
)

// parseSource accepts only forms in which no part can pass for an option or name a helper
// program. Its errors never quote the text, which may hold a password.
func parseSource(text string) (source, error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "git::")
	if !isPlainText(text) {
		return source{}, errors.New("it holds a control character")
	}
	location, rawQuery, _ := strings.Cut(text, "?")
	scheme := schemePrefix.FindString(location)
	repository, subdir, _ := strings.Cut(location[len(scheme):], "//")
	if scheme != "" && !strings.EqualFold(scheme, "file://") {
		if _, afterHost, _ := strings.Cut(repository, "/"); strings.Contains(afterHost, "@") || strings.Contains(subdir+rawQuery, "@") && !strings.Contains(repository, "/") {
			return source{}, errors.New("it has an @ after the host. Percent-encode any /, ? or # in a password, and any @ in a path")
		}
	}

	s, err := parseRepository(scheme + repository)
	if err != nil {
		return source{}, err
	}
	if subdir = strings.Trim(path.Join(s.subdir, subdir), "/"); subdir == ".." || strings.HasPrefix(subdir, "../") {
		return source{}, errors.New("the folder after // leads out of the repository")
	}
	s.subdir = subdir

	query, err := url.ParseQuery(rawQuery)
	for key, values := range query {
		if len(values) > 1 || !slices.Contains([]string{"ref", "depth", "sshkey"}, key) {
			err = errUnknownForm
		}
	}
	if err != nil {
		return source{}, errors.New("after the ? it may hold only ref, depth and sshkey, once each; a //folder comes before the ?")
	}
	// A ref holds no spaces, so one here was a plus sign, as in v1.0.0+build.
	if s.ref = strings.ReplaceAll(query.Get("ref"), " ", "+"); !isRef(s.ref) {
		return source{}, errors.New("its ?ref= must " + refExpectation)
	}
	return s, nil
}

func parseRepository(text string) (source, error) {
	if parts := shorthand.FindStringSubmatch(text); parts != nil {
		address := "https://" + parts[1] + ".git"
		return source{remote: address, public: address, subdir: parts[2]}, nil
	}
	if parts := scpStyle.FindStringSubmatch(text); parts != nil {
		if parts[1] == "git" {
			return source{remote: text, public: text}, nil
		}
		// Module sources allow this form only for the user "git".
		return source{remote: text, public: "ssh://" + parts[1] + "@" + parts[2] + "/" + strings.TrimPrefix(parts[3], "/")}, nil
	}
	if filepath.IsAbs(text) {
		text = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(text), "/")}).String()
	}
	return parseURL(text)
}

func parseURL(text string) (source, error) {
	u, err := url.Parse(text)
	if err != nil || !schemePrefix.MatchString(text) || !slices.Contains(schemes, u.Scheme) || strings.Contains(text, "#") {
		return source{}, errUnknownForm
	}
	isWeb := strings.HasPrefix(u.Scheme, "http")
	switch {
	case u.Scheme == "file" && (u.Host != "" || u.User != nil), u.Scheme != "file" && !hostPattern.MatchString(u.Host):
		return source{}, errors.New("its host is not valid")
	case u.User != nil && !isWeb && !sshUser.MatchString(u.User.Username()):
		return source{}, errors.New("its user name is not valid")
	case strings.Trim(u.Path, "/") == "" || strings.HasPrefix(u.Path, "/-") || !isPlainText(u.Path):
		return source{}, errors.New("it names no valid repository after the host")
	}

	// A trailing slash would run into the // of a folder.
	s := source{remote: strings.TrimRight(u.String(), "/")}
	if u.User != nil {
		password, _ := u.User.Password()
		s.secrets = []string{password}
		if isWeb {
			// Without a password, the user name is the token.
			s.secrets, u.User = append(s.secrets, cmp.Or(password, u.User.Username())), nil
		} else {
			u.User = url.User(u.User.Username())
		}
	}
	s.public = strings.TrimRight(u.String(), "/")
	return s, nil
}

// pinned is the module source of one commit. It drops depth, with which only a branch or tag can be fetched.
func (s source) pinned(commit string) string {
	subdir := ""
	if s.subdir != "" {
		subdir = "//" + s.subdir
	}
	return "git::" + s.public + subdir + "?ref=" + commit
}

func isPlainText(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

const refExpectation = "be the name of a branch or tag, or a whole commit ID"

var notInRef = regexp.MustCompile(`^[-/.]|[ ~^:?*\[\\]|\.\.|@\{|//|/\.|[/.]$`)

// isRef follows git check-ref-format. Blank stands for the default branch.
func isRef(ref string) bool { return isPlainText(ref) && !notInRef.MatchString(ref) }
