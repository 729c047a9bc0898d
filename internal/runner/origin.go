package runner

import (
	"os"
	"regexp"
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
	// code and revision stand for what was run, so that a preview can tell when nothing has changed. Either may be blank.
	code, revision string
	// module has the names of a generated module block, the present one last.
	module []string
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

var originPattern = regexp.MustCompile(`(?:\[hcptf:(record|once|detached)((?: [a-z]+(?:=[\w.-]*)?)*)\] )?(\[hcptf:[0-9a-f]{16}\])$`)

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
	return origin{
		mark: match[3], purpose: purpose(match[1]), inputs: fields["inputs"], code: fields["code"], revision: fields["revision"],
		module: strings.FieldsFunc(fields["module"], func(r rune) bool { return r == '.' }),
		from:   fields["from"], after: fields["after"], manual: manual,
	}
}

func (o origin) String() string {
	text := "[hcptf:" + string(o.purpose)
	for _, field := range [][2]string{
		{"inputs", o.inputs}, {"code", o.code}, {"revision", o.revision}, {"module", strings.Join(o.module, ".")},
		{"from", o.from}, {"after", o.after},
	} {
		if field[1] != "" {
			text += " " + field[0] + "=" + field[1]
		}
	}
	if o.manual {
		text += " manual"
	}
	return text + "] " + o.mark
}

func (j *job) newOrigin() origin {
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
	if names := j.request.ModuleNames; wellFormedID.MatchString(strings.Join(names, "")) {
		o.module = names
	}
	o.inputs, o.revision = j.inputs.sum(j.Workspace), revisionTag(j.request.Keys["revision"])
	return o
}

func revisionTag(revision string) string {
	if revision == "" {
		return ""
	}
	return shortHash(revision)
}

func codeTag(hash string) string { return hash[:min(len(hash), 16)] }

var wellFormedID = regexp.MustCompile(`^[\w-]+$`)
