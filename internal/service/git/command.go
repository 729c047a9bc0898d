package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// unattended turns off each way in which git and its helpers ask a person.
var unattended = []string{
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=never",
}

var (
	// ofAnotherRepository matches what a Git hook that runs Terraform would pass on, and what changes the meaning of paths.
	ofAnotherRepository = regexp.MustCompile(
		`^GIT_(WORK_TREE|COMMON_DIR|INDEX_FILE|(ALTERNATE_)?OBJECT_DIRECTOR\w+|QUARANTINE_PATH|SHALLOW_FILE|GRAFT_FILE|\w+_PATHSPECS)=`)
	urlUserInfo = regexp.MustCompile(`://[^/\s]*@`)
)

// session runs git for one lookup. Close it to remove what it wrote.
type session struct {
	source
	env []string
	// scratch is a private folder, made when it is first needed.
	scratch string
}

func newSession(from source) (*session, error) {
	s := &session{source: from, env: append(slices.DeleteFunc(os.Environ(), ofAnotherRepository.MatchString), unattended...)}
	// The repository that Terraform happens to run in lends no settings, as in a clone.
	s.env = append(s.env, "GIT_DIR="+os.DevNull)
	if len(s.sshKey) == 0 {
		return s, nil
	}
	keyFile, err := s.scratchPath("key")
	if err == nil {
		err = os.WriteFile(keyFile, s.sshKey, 0o600)
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("writing the sshkey to a temporary file: %w", err)
	}
	// A shell reads the command, so the path comes in a variable.
	s.env = append(s.env, "HCPTF_SSH_KEY="+filepath.ToSlash(keyFile),
		"GIT_SSH_COMMAND="+cmp.Or(os.Getenv("GIT_SSH_COMMAND"), "ssh")+` -i "$HCPTF_SSH_KEY"`)
	return s, nil
}

func (s *session) scratchPath(name string) (_ string, err error) {
	if s.scratch == "" {
		s.scratch, err = os.MkdirTemp("", "hcptf-git-")
	}
	return filepath.Join(s.scratch, name), err
}

func (s *session) close() {
	if s.scratch != "" {
		_ = os.RemoveAll(s.scratch) // The lookup has its answer either way.
	}
}

// refusal is git ending with an error of its own, which another way of asking may avoid.
type refusal struct{ message string }

func (r *refusal) Error() string {
	return "git failed:\n\n" + r.message + "\n\nCheck the address. Nothing is asked for here, so a private repository needs " +
		"a credential helper, or an SSH agent and a known host key"
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*refusal](err)
	return ok
}

// git runs a command, with no shell, and returns what it printed.
func (s *session) git(ctx context.Context, args ...string) (string, error) {
	settings := []string{"-c", "protocol.ext.allow=never", "-c", "credential.interactive=false"}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Env, cmd.WaitDelay = s.env, time.Second
	detach(cmd)

	output, err := cmd.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	// A shared SSH connection outlives git and keeps its pipes open.
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return strings.TrimRight(string(output), "\r\n"), nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return "", errors.New("git gave no answer in time. Check that the host can be reached, or raise timeouts.read")
	case ctx.Err() != nil:
		return "", ctx.Err()
	case exited:
		return "", &refusal{s.redact(cmp.Or(strings.TrimSpace(string(exit.Stderr)), exit.Error()))}
	default:
		return "", fmt.Errorf("git must be installed and on PATH: %w", err)
	}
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
