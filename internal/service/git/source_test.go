package git

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
)

var acceptedSources = map[string]struct{ remote, ref, pinned string }{
	"https://example.com/org/repo.git": {
		"https://example.com/org/repo.git", "", "git::https://example.com/org/repo.git?ref=C",
	},
	" HTTPS://example.com/repo/\n": {
		"https://example.com/repo", "", "git::https://example.com/repo?ref=C",
	},
	"git::https://example.com/repo.git//a/b/?ref=v1.0+x&depth=1": {
		"https://example.com/repo.git", "v1.0+x", "git::https://example.com/repo.git//a/b?ref=C",
	},
	"git::https://me:s3cret@example.com/repo.git": {
		"https://me:s3cret@example.com/repo.git", "", "git::https://example.com/repo.git?ref=C",
	},
	"https://s3cret@example.com/My%20Project/_git/repo": {
		"https://s3cret@example.com/My%20Project/_git/repo", "", "git::https://example.com/My%20Project/_git/repo?ref=C",
	},
	"git::ssh://git@example.com:2222/repo.git?sshkey=s3cret": {
		"ssh://git@example.com:2222/repo.git", "", "git::ssh://git@example.com:2222/repo.git?ref=C",
	},
	"git@github.com:org/repo.git//net?ref=feature%2Fx": {
		"ssh://git@github.com/org/repo.git", "feature/x", "git::git@github.com:org/repo.git//net?ref=C",
	},
	"git::deploy@example.com:org/repo.git": {
		"deploy@example.com:org/repo.git", "", "git::ssh://deploy@example.com/org/repo.git?ref=C",
	},
	"github.com/org/repo": {
		"https://github.com/org/repo.git", "", "git::https://github.com/org/repo.git?ref=C",
	},
	"github.com/org/repo.js.git//net?ref=main": {
		"https://github.com/org/repo.js.git", "main", "git::https://github.com/org/repo.js.git//net?ref=C",
	},
	"bitbucket.org/org/repo/modules/net": {
		"https://bitbucket.org/org/repo.git", "", "git::https://bitbucket.org/org/repo.git//modules/net?ref=C",
	},
	"git::file:///srv/repo//net": {
		"file:///srv/repo", "", "git::file:///srv/repo//net?ref=C",
	},
	"git::codecommit::us-east-1://dev@net?ref=v1": {
		"codecommit::us-east-1://dev@net", "v1", "git::codecommit::us-east-1://dev@net?ref=C",
	},
	"git::corp://me:s3cret@example.com/net": {
		"corp://me:s3cret@example.com/net", "", "git::corp://me@example.com/net?ref=C",
	},
	"me@host:net@1": {
		"me@host:net@1", "", "git::ssh://me@host/net@1?ref=C",
	},
	"git::alias:org/net//a": {
		"alias:org/net", "", "git::alias:org/net//a?ref=C",
	},
	"/srv/my repo": {
		"file:///srv/my%20repo", "", "git::file:///srv/my%20repo?ref=C",
	},
	"git::ssh://me@example.com@source.example.com:2022/p/x/r/net": {
		"ssh://me%40example.com@source.example.com:2022/p/x/r/net", "", "git::ssh://me%40example.com@source.example.com:2022/p/x/r/net?ref=C",
	},
}

var refusedSources = []string{
	"", "repo", "./repo", "hashicorp/consul/aws", "github.com/org", "https://example.com", "file://host/repo",
	"--upload-pack=true", "git::-u", "ext::true", "git::ext::true", "git::EXT://x/y", "git::fd::3",
	"git::alias:-repo", "git::me:s3cret@example.com/repo",
	"fd::3", "hg::https://example.com/repo", "helper://example.com/repo",
	"ssh://-oOption=x/repo", "ssh://-user@example.com/repo", "ssh://%2Duser@example.com/repo", "ssh://example.com/-repo", "git@-host:repo",
	"git@example.com:-repo",
	"https://example.com/repo\nhost=x", "https://example.com/repo%0Ahost=x",
	"https://example.com/repo?ref=--all", "https://example.com/repo?ref=v*", "https://example.com/repo?ref=main//net",
	"https://example.com/repo?ref=main@{1}",
	"https://example.com/repo?token=s3cret", "https://example.com/repo//../other",
	"https://me:s3cret/x@example.com/repo", "https://s3cret/x@example.com/repo", "https://s3cret//x@example.com/repo",
	"https://me:s3cret?x@example.com/repo",
	"https://me:s3cret#x@example.com/repo", "https://me:s3cret%zz@example.com/repo",
}

func TestSourceForms(t *testing.T) {
	for text, want := range acceptedSources {
		got, err := parseSource(text)
		if err != nil || got.remote != want.remote || got.ref != want.ref || got.pinned("C") != want.pinned {
			t.Errorf("%q gives %q, %q, %q, %v; want %+v", text, got.remote, got.ref, got.pinned("C"), err, want)
		}
	}
}

func TestSourcesThatAreRefusedWithoutBeingQuoted(t *testing.T) {
	for _, text := range refusedSources {
		if got, err := parseSource(text); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func FuzzParseSource(f *testing.F) {
	for text := range acceptedSources {
		f.Add(text)
	}
	for _, text := range refusedSources {
		f.Add(text)
	}
	harmless := regexp.MustCompile(`^(\w+::)?([a-z][\w+.-]*://[^-]|https?://|(\w[\w.+-]*@)?\w[\w.-]*:[^-:])[^\x00-\x1f]*$`)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseSource(text)
		if err != nil {
			return
		}
		if !harmless.MatchString(parsed.remote) || commandHelper.MatchString(parsed.remote) || strings.HasPrefix(parsed.ref, "-") {
			t.Fatalf("git would be given %q and %q", parsed.remote, parsed.ref)
		}
		if u, err := url.Parse(parsed.public); err == nil && u.User != nil {
			if _, hasPassword := u.User.Password(); hasPassword || strings.HasPrefix(u.Scheme, "http") {
				t.Fatalf("%q holds credentials", parsed.public)
			}
		}
		again, err := parseSource(parsed.pinned("c0ffee"))
		if err != nil || again.ref != "c0ffee" || again.pinned("c0ffee") != parsed.pinned("c0ffee") {
			t.Fatalf("%q reads back as %+v, %v", parsed.pinned("c0ffee"), again, err)
		}
	})
}
