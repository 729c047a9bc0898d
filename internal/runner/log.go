package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

const (
	endOfLog = 0x03

	maxErrorLines, tailLines = 40, 10
	maxLineLength            = 1000
	// maxLineBytes is how much of one line is kept, and so bounds the memory that a log takes.
	maxLineBytes = 512 << 10
	// maxLogBytes ends the reading of a log that never ends.
	maxLogBytes = 1 << 30
)

var colourCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// errorSummary is the line in which some servers repeat the errors above it.
var errorSummary = regexp.MustCompile(`^Error: (executing \w+: )?exit status \d+: Error: `)

// Explain says why a run failed, with the errors in its log or the checks that stopped it.
func Explain(ctx context.Context, client *api.Client, run api.Run) string {
	text := fmt.Sprintf("run %s ended as %s", run.ID, run.Status)
	if run.Status != "errored" && run.Status != "policy_soft_failed" {
		return text + ": someone or something else stopped it."
	}
	ctx = hidingVariables(ctx, run.Variables)
	for _, phase := range []struct {
		name string
		api.Phase
	}{{"plan", run.Plan}, {"apply", run.Apply}} {
		read, err := client.Phases().Complete(ctx, phase.Phase)
		if err == nil && read.Status != "errored" {
			continue
		}
		cursor := logCursor{url: read.LogURL}
		var picked excerpt
		if err == nil {
			err = cursor.read(ctx, client, true, picked.add)
		}
		if lines := picked.lines(ctx); len(lines) > 0 {
			return fmt.Sprintf("%s. The log of its %s says:\n\n  %s", text, phase.name, strings.Join(lines, "\n  "))
		}
		if err != nil {
			return fmt.Sprintf("%s. The log of its %s could not be read: %s.", text, phase.name, err)
		}
	}
	if checks := client.Runs().FailedChecks(ctx, run.ID); len(checks) > 0 {
		return fmt.Sprintf("%s, stopped by %s.", text, strings.Join(checks, " and "))
	}
	return text + "."
}

// logLine is one line of a log, as a person would read it.
type logLine struct {
	text string
	// structured lines say for themselves whether they belong to an error.
	structured, isError bool
}

// parseLog turns plain text, JSON lines or a mix of them into lines, less the blank ones.
func parseLog(log []byte) (lines []logLine) {
	for raw := range strings.Lines(string(log)) {
		var entry struct {
			Level      string `json:"@level"`
			Message    string `json:"@message"`
			Diagnostic struct {
				Detail string
				Range  struct {
					Filename string
					Start    struct{ Line int }
				}
			}
		}
		bare := strings.Trim(raw, "\x02\x03\r\n ")
		structured := strings.HasPrefix(bare, "{") && json.Unmarshal([]byte(bare), &entry) == nil && entry.Message != ""
		if structured {
			raw = entry.Message + "\n"
			if at := entry.Diagnostic.Range; at.Filename != "" {
				raw += fmt.Sprintf("  on %s line %d\n", at.Filename, at.Start.Line)
			}
			raw += entry.Diagnostic.Detail
		}
		for text := range strings.Lines(raw) {
			if text = printable(text); text != "" {
				lines = append(lines, logLine{text, structured, structured && entry.Level == "error"})
			}
		}
	}
	return lines
}

// printable removes colours, control characters and the box that the CLI draws around a diagnostic.
func printable(line string) string {
	line = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' {
			return -1
		}
		return r
	}, colourCode.ReplaceAllString(line, ""))
	return strings.TrimRight(strings.TrimLeft(strings.TrimPrefix(line, "│ "), "╷│╵"), " \t")
}

// shown redacts a line before it shortens it, or the cut could leave half a secret.
func shown(ctx context.Context, line string) string {
	line = api.Redact(ctx, line)
	if runes := []rune(line); len(runes) > maxLineLength {
		return string(runes[:maxLineLength]) + "…"
	}
	return line
}

// excerpt picks the first errors from a log as it passes, or its end if it names none.
type excerpt struct {
	errors, tail []string
	omitted      int
	inError      bool
}

func (e *excerpt) add(line logLine) {
	if line.structured || strings.HasPrefix(line.text, "Warning:") {
		e.inError = line.isError
	} else if strings.HasPrefix(strings.TrimSpace(line.text), "Error:") {
		e.inError = true
	}
	switch {
	case !e.inError:
		e.tail = append(e.tail[max(0, len(e.tail)-tailLines+1):], line.text)
	case len(e.errors) > 0 && errorSummary.MatchString(line.text):
	case len(e.errors) < maxErrorLines:
		e.errors = append(e.errors, line.text)
	default:
		e.omitted++
	}
}

func (e *excerpt) lines(ctx context.Context) (lines []string) {
	picked := e.errors
	if len(picked) == 0 {
		picked = e.tail
	}
	for _, line := range picked {
		lines = append(lines, shown(ctx, line))
	}
	if e.omitted > 0 {
		lines = append(lines, fmt.Sprintf("… and %d more lines", e.omitted))
	}
	return lines
}

// logCursor is how far one log has been read.
type logCursor struct {
	url    string
	offset int
	// partial is the start of a line whose end has not arrived.
	partial []byte
	ended   bool
}

// read passes on the lines that are new, one part of the log at a time. With last, it includes one that is unfinished.
func (c *logCursor) read(ctx context.Context, client *api.Client, last bool, emit func(logLine)) (err error) {
	for !c.ended && c.offset < maxLogBytes {
		var chunk []byte
		if chunk, err = client.Phases().ReadLog(ctx, c.url, c.offset); err != nil || len(chunk) == 0 {
			break
		}
		c.take(chunk, emit)
	}
	if last || c.ended {
		c.endLine(emit)
	}
	return err
}

func (c *logCursor) take(chunk []byte, emit func(logLine)) {
	c.offset += len(chunk)
	for piece := range bytes.Lines(chunk) {
		c.partial = append(c.partial, piece[:min(len(piece), maxLineBytes-len(c.partial))]...)
		end := piece[len(piece)-1]
		if c.ended = end == endOfLog; end == '\n' {
			c.endLine(emit)
		}
	}
}

func (c *logCursor) endLine(emit func(logLine)) {
	for _, line := range parseLog(c.partial) {
		emit(line)
	}
	c.partial = c.partial[:0]
}

// logStream follows the logs of a run's plan and apply.
type logStream [2]logCursor

// copyNew passes new lines to Progress. A log that cannot be read now is tried again at the next poll.
func (s *logStream) copyNew(ctx context.Context, j *job) {
	ctx = api.Polling(api.WithoutRetry(ctx))
	for i, phase := range []api.Phase{j.Plan, j.Apply} {
		cursor := &s[i]
		if cursor.url == "" {
			phase, _ = j.client.Phases().Complete(ctx, phase)
		}
		if slices.Contains([]string{"running", "finished", "errored", "canceled"}, phase.Status) {
			cursor.url = cmp.Or(phase.LogURL, cursor.url)
		}
		if cursor.url == "" {
			return
		}
		_ = cursor.read(ctx, j.client, j.Finished(), func(line logLine) { j.request.Progress(shown(ctx, line.text)) })
	}
}
