package git

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// source is a parsed Git URL or Git module source.
type source struct {
	// remote is what git is given, credentials included.
	remote string
	// scpRemote is git@host:path as it was written, which a module block turns into an ssh:// remote.
	scpRemote string
	// public is the repository as a module source spells it, without credentials.
	public      string
	subdir, ref string
	// shallow is true if the source has a depth.
	shallow bool
	sshKey  []byte
	secrets []string
}

var (
	schemes      = []string{"https", "http", "ssh", "git", "file"}
	schemePrefix = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)
	shorthand    = regexp.MustCompile(`^((?:github\.com|bitbucket\.org)/[\w.-]+/[\w.-]+?)(?:\.git)?(?:/(.*))?$`)
	scpStyle     = regexp.MustCompile(`^(\w[\w.+-]*)@(\w[\w.-]*):(/?[^-:/].*)$`)
	// hostAlias is an address with no user, whose host is in the SSH configuration or an insteadOf rule.
	hostAlias = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9.-]*:[^-:/@][^@]*$`)
	// helperPrefix names an installed git-remote program, as in codecommit::us-east-1://repo.
	helperPrefix = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*::`)
	// commandHelper is for the two that take a command or a file descriptor in place of an address.
	commandHelper = regexp.MustCompile(`(?i)^(ext|fd):[:/]`)
	hostPattern   = regexp.MustCompile(`^([\w\pL][\w\pL.-]*|\[[0-9A-Fa-f:.]+\])(:\d*)?$`)
	// certainHost is the start of a URL that can hardly be the first half of a token.
	certainHost = regexp.MustCompile(`^([^/]*@)?([^/@:]+\.[^/@:]+|localhost|\[[^/]+\])(:\d*)?/`)
	sshUser     = regexp.MustCompile(`^\w[\w.+@-]*$`)

	errUnknownForm = errors.New("it must be a Git URL (https, http, ssh, git or file; with git:: in front, any that git takes), " +
		"an address such as git@example.com:org/repo.git, github.com/org/repo or bitbucket.org/org/repo, or an absolute path")
)

// parseSource accepts only forms in which no part can pass for an option or a command. Its errors
// never quote the text, which may hold a password.
func parseSource(text string) (source, error) {
	text, forced := strings.CutPrefix(strings.TrimSpace(text), "git::")
	if !isPlainText(text) {
		return source{}, errors.New("it holds a control character")
	}
	if commandHelper.MatchString(text) {
		return source{}, errUnknownForm
	}
	helper := ""
	if forced {
		helper = helperPrefix.FindString(text)
	}
	location, rawQuery, _ := strings.Cut(text[len(helper):], "?")
	scheme := schemePrefix.FindString(location)
	repository, subdir, _ := strings.Cut(location[len(scheme):], "//")
	mayHoldToken := !slices.Contains([]string{"", "file://", "ssh://"}, strings.ToLower(scheme))
	if mayHoldToken && !certainHost.MatchString(repository) {
		_, afterHost, hasPath := strings.Cut(repository, "/")
		if strings.Contains(afterHost, "@") || !hasPath && strings.Contains(subdir+rawQuery, "@") {
			return source{}, errors.New("it has an @ after the host. Percent-encode any /, ? or # in a password, and any @ in a path")
		}
	}

	s, err := parseRepository(scheme+repository, forced)
	if err != nil {
		return source{}, err
	}
	s.remote, s.public = helper+s.remote, helper+s.public
	if helper != "" {
		s.scpRemote = ""
	}
	if subdir = strings.Trim(path.Join(s.subdir, subdir), "/"); subdir == ".." || strings.HasPrefix(subdir, "../") {
		return source{}, errors.New("the folder after // leads out of the repository")
	}
	s.subdir = subdir
	if err := s.readQuery(rawQuery); err != nil {
		return source{}, err
	}
	return s, nil
}

func (s *source) readQuery(rawQuery string) error {
	// Neither a ref nor a key holds spaces, so a plus sign is itself, as in v1.0.0+build.
	query, err := url.ParseQuery(strings.ReplaceAll(rawQuery, "+", "%2B"))
	for key := range query {
		if !slices.Contains([]string{"ref", "depth", "sshkey"}, key) {
			err = errUnknownForm
		}
	}
	if err != nil {
		return errors.New("after the ? it may hold only ref, depth and sshkey; a //folder comes before the ?")
	}
	if s.ref = query.Get("ref"); !isRef(s.ref) {
		return errors.New("its ?ref= must " + refExpectation)
	}
	depth, _ := strconv.Atoi(query.Get("depth")) // The CLI too passes over a depth that is no number.
	s.shallow = depth > 0
	// Without a key that can be read, the user's own keys may still do.
	if key, err := base64.StdEncoding.DecodeString(query.Get("sshkey")); err == nil {
		s.sshKey = key
	}
	return nil
}

// parseRepository takes further forms when forced, that is, when git:: says that the text is for Git.
func parseRepository(text string, forced bool) (source, error) {
	if parts := shorthand.FindStringSubmatch(text); parts != nil {
		address := "https://" + parts[1] + ".git"
		return source{remote: address, public: address, subdir: parts[2]}, nil
	}
	if parts := scpStyle.FindStringSubmatch(text); parts != nil {
		address := url.URL{Scheme: "ssh", User: url.User(parts[1]), Host: parts[2], Path: "/" + strings.TrimPrefix(parts[3], "/")}
		if parts[1] == "git" {
			return source{remote: address.String(), scpRemote: text, public: strings.TrimRight(text, "/")}, nil
		}
		// Module sources allow this form only for the user "git".
		return source{remote: text, public: strings.TrimRight(address.String(), "/")}, nil
	}
	if filepath.IsAbs(text) {
		text = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(text), "/")}).String()
	} else if forced && hostAlias.MatchString(text) {
		return source{remote: text, public: strings.TrimRight(text, "/")}, nil
	}
	return parseURL(text, forced)
}

func parseURL(text string, forced bool) (source, error) {
	u, err := url.Parse(text)
	if err != nil || !schemePrefix.MatchString(text) || !forced && !slices.Contains(schemes, u.Scheme) || strings.Contains(text, "#") {
		return source{}, errUnknownForm
	}
	isWeb, isFile := strings.Contains(u.Scheme, "http"), u.Scheme == "file"
	switch {
	case isFile && (u.Host != "" && u.Host != "localhost" || u.User != nil), !isFile && !hostPattern.MatchString(u.Host):
		return source{}, errors.New("its host is not valid")
	case u.User != nil && !isWeb && !sshUser.MatchString(u.User.Username()):
		return source{}, errors.New("its user name is not valid")
	case strings.Trim(u.Path, "/") == "" && (isFile || !forced) || strings.HasPrefix(u.Path, "/-") || !isPlainText(u.Path):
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
