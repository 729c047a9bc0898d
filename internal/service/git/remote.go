package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

var (
	commitID    = regexp.MustCompile(`^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$`)
	urlUserInfo = regexp.MustCompile(`://[^/\s]*@`)
)

// unattended turns off each way in which git and its helpers ask a person.
var unattended = []string{
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=never",
	// The repository that Terraform happens to run in lends no settings, as in a clone.
	"GIT_DIR=" + os.DevNull,
}

// resolve returns the commit that ref names. Blank names the default branch.
func (s source) resolve(ctx context.Context, ref string) (string, error) {
	if commitID.MatchString(ref) {
		return strings.ToLower(ref), nil
	}
	names := []string{"refs/heads/" + ref, "refs/tags/" + ref}
	if ref = cmp.Or(ref, "HEAD"); ref == "HEAD" || strings.HasPrefix(ref, "refs/") {
		names = []string{ref}
	}
	listed, err := s.list(ctx, names)
	if err != nil {
		return "", err
	}

	found := ""
	for _, name := range names {
		// An annotated tag is an object of its own; ^{} is the commit behind it.
		commit := cmp.Or(listed[name+"^{}"], listed[name])
		if found != "" && commit != "" && commit != found {
			return "", fmt.Errorf("a branch and a tag of that name point to different commits. Write %q or %q", names[0], names[1])
		}
		found = cmp.Or(found, commit)
	}
	switch {
	case found != "":
		return found, nil
	case ref == "HEAD":
		return "", errors.New("the repository is empty or has no default branch. Push a commit, or set ref")
	default:
		return "", errors.New("the repository has no branch or tag of that name. A commit ID must be given whole")
	}
}

// list asks the remote for names, and returns object IDs by name.
func (s source) list(ctx context.Context, names []string) (map[string]string, error) {
	args := []string{"-c", "protocol.ext.allow=never", "-c", "credential.interactive=false", "ls-remote", "--", s.remote}
	for _, name := range names {
		args = append(args, name, name+"^{}")
	}
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Env, cmd.WaitDelay = append(os.Environ(), unattended...), time.Second
	detach(cmd)

	output, err := cmd.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	// A shared SSH connection outlives git and keeps its pipes open.
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, errors.New("git gave no answer in time. Check that the host can be reached, or raise timeouts.read")
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case exited:
		return nil, fmt.Errorf("git failed:\n\n%s\n\nCheck the address. Nothing is asked for here, so a private repository needs a credential helper, "+
			"or an SSH agent and a known host key", s.redact(cmp.Or(strings.TrimSpace(string(exit.Stderr)), exit.Error())))
	default:
		return nil, fmt.Errorf("git must be installed and on PATH: %w", err)
	}

	listed := map[string]string{}
	for line := range strings.Lines(string(output)) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); commitID.MatchString(id) {
			listed[name] = id
		}
	}
	return listed, nil
}

// redact also covers credentials that the user's own url.insteadOf settings add.
func (s source) redact(text string) string {
	text = urlUserInfo.ReplaceAllString(text, "://")
	for _, secret := range s.secrets {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "(sensitive)")
		}
	}
	return strings.ToValidUTF8(text, "?")
}
