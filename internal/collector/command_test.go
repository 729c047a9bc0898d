package collector

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/terraformproviderhcptf/terraform-provider-hcptf/internal/api"
)

func TestPoolsCanBeNamedInEveryWay(t *testing.T) {
	opts, err := parseOptions(strings.Fields("--agent-pool a b --min-agents 1 --agent-pool=c,d e"), io.Discard)
	if err != nil || !slices.Equal(opts.pools, strings.Fields("a b c d e")) || opts.bounds != (Bounds{Min: 1}) ||
		opts.listen != "127.0.0.1:9464" {
		t.Errorf("got %+v, %v", opts, err)
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"":                                "name at least one pool",
		"pool":                            `unexpected argument "pool"`,
		"--agent-pool a,":                 "name is blank",
		"--agent-pool a --workspace a*b":  "only at its ends",
		"--agent-pool a --interval 0s":    "--interval must be above zero",
		"--agent-pool a --min-agents -1":  "--min-agents must be zero or more",
		"--agent-pool a --max-agents few": "not a whole number",
		"--agent-pool a --min-agents 3 --max-agents 2": "--max-agents no less",
	} {
		var output strings.Builder
		if status := Main(t.Context(), "test", strings.Fields(args), &output); status != 2 || !strings.Contains(output.String(), want) {
			t.Errorf("%q exited with %d and said %q, want 2 and %q", args, status, &output, want)
		}
	}
}

func FuzzParseOptions(f *testing.F) {
	f.Add("--agent-pool a b -- -c")
	f.Add("--agent-pool=a --max-agents 2 - --interval 1m")
	f.Fuzz(func(t *testing.T, args string) {
		opts, err := parseOptions(strings.Split(args, " "), io.Discard)
		if err == nil && (len(opts.pools) == 0 || slices.Contains(opts.pools, "") || opts.interval <= 0 || !opts.bounds.Valid()) {
			t.Errorf("%q was accepted as %+v", args, opts)
		}
	})
}

func TestPollsStayWithinTheRunListAllowance(t *testing.T) {
	client, err := api.New(api.Config{Hostname: "127.0.0.1:1"})
	if err != nil {
		t.Fatal(err)
	}
	for runs, pages := range map[int64]float64{0: 1, 99: 1, 101: 2, 950: 10} {
		p := poller{client: client, interval: time.Millisecond}
		pause := p.pause(map[string]reading{"pool": {demand: Demand{Runs: runs}}})
		if perMinute := pages / pause.Minutes(); perMinute > 30 || perMinute < 25 {
			t.Errorf("%d runs take %.1f requests a minute, want close to 30 and no more", runs, perMinute)
		}
	}
}
