package runner

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

// origin is what the end of a run's message says of the request that started it:
//
//	Deploy [hcptf:record inputs=5f0c2a91 from=77be01c3 after=run-CZcmD7eagjhyX0vN] [hcptf:959ff4f74419ba1e]
//
// Messages outlast releases, so this format may only gain fields. The first bracket may be absent.
type origin struct {
	// mark is blank for a run that this provider did not start, and wherever the server keeps no messages.
	mark string
	// purpose is blank when the message has only the mark.
	purpose purpose
	// inputs stands for the variables and settings that the run was planned with. It is blank if they could not be read.
	inputs string
	// from stands for the directory in which the CLI ran.
	from string
	// after is the run whose record this one was to replace.
	after string
	// manual is true when a person was to confirm the run.
	manual bool
}

type purpose string

const (
	// forRecord is a run that state was to record.
	forRecord purpose = "record"
	// forNow is a run that the provider was to see to its end, and forLater one that it was to leave.
	forNow, forLater purpose = "once", "detached"
)

var originPattern = regexp.MustCompile(`(?:\[hcptf:(record|once|detached)((?: [a-z]+(?:=[\w-]*)?)*)\] )?(\[hcptf:[0-9a-f]{16}\])$`)

func originOf(run api.Run) origin {
	match := originPattern.FindStringSubmatch(run.Message)
	if match == nil {
		return origin{}
	}
	fields := map[string]string{}
	for field := range strings.FieldsSeq(match[2]) {
		name, value, _ := strings.Cut(field, "=")
		fields[name] = value
	}
	_, manual := fields["manual"]
	return origin{mark: match[3], purpose: purpose(match[1]), inputs: fields["inputs"], from: fields["from"], after: fields["after"], manual: manual}
}

func (o origin) String() string {
	text := "[hcptf:" + string(o.purpose)
	for _, field := range [][2]string{{"inputs", o.inputs}, {"from", o.from}, {"after", o.after}} {
		if field[1] != "" {
			text += " " + field[0] + "=" + field[1]
		}
	}
	if o.manual {
		text += " manual"
	}
	return text + "] " + o.mark
}

func (j *job) newOrigin(ctx context.Context) (origin, error) {
	o := origin{mark: j.request.Mark(), purpose: forNow, manual: j.request.ManualConfirm}
	if j.request.Recorded {
		o.purpose = forRecord
	} else if j.request.Detach {
		o.purpose = forLater
	}
	if replaced := j.request.Replaces; len(replaced) > 0 && wellFormedID.MatchString(replaced[len(replaced)-1]) {
		o.after = replaced[len(replaced)-1]
	}
	if dir, err := os.Getwd(); err == nil {
		o.from = shortHash(dir)
	}
	var err error
	o.inputs, err = inputsOf(ctx, j.client, j.Workspace)
	return o, err
}

var wellFormedID = regexp.MustCompile(`^[\w-]+$`)

// inputsOf sums up what the server fixes when a run is created. It takes variables by their
// versions, so that the message tells nothing of a value.
func inputsOf(ctx context.Context, client *api.Client, w api.Workspace) (string, error) {
	variables, err := client.EffectiveVariables(ctx, w.ID)
	if api.IsUnavailable(err) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("reading its variables: %w", err)
	}
	var versions []string
	for _, variable := range variables {
		if variable.VersionID == "" {
			return "", nil
		}
		versions = append(versions, variable.ID+" "+variable.VersionID)
	}
	slices.Sort(versions)
	return shortHash(append(versions, w.TerraformVersion, w.WorkingDirectory, w.ExecutionMode, w.AgentPoolID, w.SSHKeyID)...), nil
}

func shortHash(parts ...string) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}
