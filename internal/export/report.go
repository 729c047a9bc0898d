package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	progressInterval = 5 * time.Second
	// concurrentCalls fills the rate limit while a reply takes up to half a second.
	concurrentCalls = 16
)

// report is all that an export says: progress and warnings on stderr, and the result on stdout.
type report struct {
	stdout, stderr io.Writer

	mu       sync.Mutex
	lastLine time.Time
	warnings map[string]*warning
}

// warning is one problem, with all the objects or types that have it.
type warning struct {
	objects map[*object]bool
	types   []string
	example error
}

func (r *report) step(line string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastLine = time.Now()
	_, _ = fmt.Fprintln(r.stderr, line)
}

// progress prints a line only if there has been none for a while.
func (r *report) progress(line string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.lastLine) >= progressInterval {
		r.lastLine = time.Now()
		_, _ = fmt.Fprintln(r.stderr, line)
	}
}

// inParallel works on each object, reports how far it is, and stops at the first error.
func inParallel(ctx context.Context, r *report, activity string, objects []*object, work func(context.Context, *object) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentCalls)
	var done atomic.Int64
	for _, o := range objects {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error {
			err := work(groupCtx, o)
			r.progress(fmt.Sprintf("%s: %d of %d", activity, done.Add(1), len(objects)))
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// warn records a problem. The object and the cause may be nil.
func (r *report) warn(problem string, o *object, cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if w := r.warningOf(problem, cause); o != nil {
		w.objects[o] = true
	}
}

func (r *report) warnOfType(problem string, k *kind) {
	r.mu.Lock()
	defer r.mu.Unlock()
	w := r.warningOf(problem, nil)
	w.types = append(w.types, k.typeName())
}

func (r *report) warningOf(problem string, cause error) *warning {
	if r.warnings == nil {
		r.warnings = map[string]*warning{}
	}
	if r.warnings[problem] == nil {
		r.warnings[problem] = &warning{objects: map[*object]bool{}, example: cause}
	}
	return r.warnings[problem]
}

func (r *report) warnOfDropped(earlier map[importKey]string, objects []*object) {
	dropped := maps.Clone(earlier)
	for _, o := range objects {
		delete(dropped, o.key())
	}
	var addresses []string
	for key, label := range dropped {
		addresses = append(addresses, key.typeName+"."+label)
	}
	if len(addresses) > 0 {
		r.warn("The earlier export had objects that this one lacks. If they are in state and still exist, the next plan destroys them: "+
			abridgeNames(addresses, 10), nil, nil)
	}
}

func (r *report) printWarnings() {
	for _, problem := range slices.Sorted(maps.Keys(r.warnings)) {
		w := r.warnings[problem]
		if len(w.objects) > 0 {
			problem += ": " + abridge(slices.Collect(maps.Keys(w.objects)), 10)
		} else if len(w.types) > 0 {
			problem += ": " + abridgeNames(w.types, len(w.types))
		}
		if problem += "."; w.example != nil {
			problem += "\n  " + strings.Join(strings.Fields(w.example.Error()), " ")
		}
		_, _ = fmt.Fprintln(r.stderr, "Warning:", problem)
	}
}

func (r *report) printResult(dir string, objects []*object, files int) {
	heading := "These secrets stay on the server as they are, and are not managed:\n"
	for _, o := range objects {
		if len(o.secrets) > 0 {
			_, _ = fmt.Fprintf(r.stdout, "%s  %s: %s\n", heading, o.address(), strings.Join(o.secrets, ", "))
			heading = ""
		}
	}
	result := fmt.Sprintf("Exported %s to %d files in %s", counted(len(objects), "object"), files, dir)
	if len(r.warnings) > 0 {
		result += ", with " + counted(len(r.warnings), "warning")
	}
	_, _ = fmt.Fprintln(r.stdout, result+". Run init and plan there: the plan should show only imports.")
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func abridge(objects []*object, limit int) string {
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = o.String()
	}
	return abridgeNames(names, limit)
}

func abridgeNames(names []string, limit int) string {
	if slices.Sort(names); len(names) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
