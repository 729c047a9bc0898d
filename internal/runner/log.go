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
	// maxLogBytes bounds what is read of one log at one time.
	maxLogBytes = 64 << 20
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
	for _, phase := range []struct {
		name string
		api.Phase
	}{{"plan", run.Plan}, {"apply", run.Apply}} {
		read, err := client.CompletePhase(ctx, phase.Phase)
		if err == nil && read.Status != "errored" {
			continue
		}
		cursor := logCursor{url: read.LogURL}
		var lines []logLine
		if err == nil {
			lines, err = cursor.read(ctx, client, true)
		}
		if excerpt := errorLines(lines); len(excerpt) > 0 {
			return fmt.Sprintf("%s. The log of its %s says:\n\n  %s", text, phase.name, api.Redact(ctx, strings.Join(excerpt, "\n  ")))
		}
		if err != nil {
			return fmt.Sprintf("%s. The log of its %s could not be read: %s.", text, phase.name, err)
		}
	}
	if checks := client.FailedChecks(ctx, run.ID); len(checks) > 0 {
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
		structured := json.Unmarshal([]byte(strings.Trim(raw, "\x02\x03\r\n")), &entry) == nil && entry.Message != ""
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
	line = strings.TrimRight(strings.TrimLeft(strings.TrimPrefix(line, "│ "), "╷│╵"), " \t")
	if runes := []rune(line); len(runes) > maxLineLength {
		return string(runes[:maxLineLength]) + "…"
	}
	return line
}

// errorLines picks the errors from a log, or its end if it names none.
func errorLines(lines []logLine) (picked []string) {
	inError := false
	for _, line := range lines {
		if line.structured || strings.HasPrefix(line.text, "Warning:") {
			inError = line.isError
		} else if strings.HasPrefix(strings.TrimSpace(line.text), "Error:") {
			inError = true
		}
		if inError && (len(picked) == 0 || !errorSummary.MatchString(line.text)) {
			picked = append(picked, line.text)
		}
	}
	if len(picked) > maxErrorLines {
		return append(picked[:maxErrorLines], fmt.Sprintf("… and %d more lines", len(picked)-maxErrorLines))
	}
	if len(picked) == 0 {
		for _, line := range lines[max(0, len(lines)-tailLines):] {
			picked = append(picked, line.text)
		}
	}
	return picked
}

// logCursor is how far one log has been read.
type logCursor struct {
	url    string
	offset int
	// partial is the start of a line whose end has not arrived.
	partial []byte
	ended   bool
}

// read returns the lines that are new. With last, it includes one that is unfinished.
func (c *logCursor) read(ctx context.Context, client *api.Client, last bool) (_ []logLine, err error) {
	for !c.ended && len(c.partial) < maxLogBytes {
		var chunk []byte
		if chunk, err = client.ReadLog(ctx, c.url, c.offset); err != nil || len(chunk) == 0 {
			break
		}
		c.offset += len(chunk)
		c.partial = append(c.partial, chunk...)
		c.ended = chunk[len(chunk)-1] == endOfLog
	}
	whole := len(c.partial)
	if !last && !c.ended {
		whole = bytes.LastIndexByte(c.partial, '\n') + 1
	}
	lines := parseLog(c.partial[:whole])
	c.partial = slices.Clone(c.partial[whole:])
	return lines, err
}

// logStream follows the logs of a run's plan and apply.
type logStream [2]logCursor

// copyNew passes new lines to Progress. A log that cannot be read now is tried again at the next poll.
func (s *logStream) copyNew(ctx context.Context, j *job) {
	ctx = api.Polling(api.WithoutRetry(ctx))
	for i, phase := range []api.Phase{j.Plan, j.Apply} {
		cursor := &s[i]
		if cursor.url == "" {
			phase, _ = j.client.CompletePhase(ctx, phase)
		}
		if slices.Contains([]string{"running", "finished", "errored", "canceled"}, phase.Status) {
			cursor.url = cmp.Or(phase.LogURL, cursor.url)
		}
		if cursor.url == "" {
			return
		}
		lines, _ := cursor.read(ctx, j.client, j.Finished())
		for _, line := range lines {
			j.request.Progress(line.text)
		}
	}
}
