//go:build unix

package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const tableHeading = "| Work | Workspaces | Provider | Time | Requests | CLI CPU | Provider CPU | Provider peak memory |\n" +
	"|---|---|---|---|---|---|---|---|"

type measurement struct {
	elapsed, cliCPU time.Duration
	requests        int
	provider        usage
}

// trial is one row of the table.
type trial struct {
	work       string
	workspaces int
	contender  contender
	// run is called once in each turn. It may prepare its site first, since only what it returns counts.
	run func() (measurement, error)
}

// trial measures one command at the site.
func (at *site) trial(work string, workspaces int, args ...string) trial {
	return trial{work, workspaces, at.contender, func() (measurement, error) { return at.measure(args...) }}
}

// emptyPlan is a trial that fails if the plan has a change.
func (at *site) emptyPlan(work string, workspaces int) trial {
	return at.trial(work, workspaces, "plan", "-detailed-exitcode")
}

// reportInTurn prints the medians of each trial. They take turns, so that a slow spell of the machine falls on all alike.
func reportInTurn(turns int, trials ...trial) error {
	runs := make([][]measurement, len(trials))
	for range turns {
		for i, t := range trials {
			m, err := t.run()
			if err != nil {
				return err
			}
			runs[i] = append(runs[i], m)
		}
	}
	for i, t := range trials {
		t.print(medians(runs[i]))
	}
	return nil
}

func (t trial) print(m measurement) {
	provider := "|"
	if t.contender != floor {
		provider = fmt.Sprintf("%.2f s | %d MiB", m.provider.cpu.Seconds(), m.provider.peakBytes>>20)
	}
	fmt.Printf("| %s | %d | %s | %.2f s | %d | %.2f s | %s |\n",
		t.work, t.workspaces, t.contender.name, m.elapsed.Seconds(), m.requests, m.cliCPU.Seconds(), provider)
}

func medians(runs []measurement) measurement {
	return measurement{
		elapsed:  median(runs, func(m measurement) time.Duration { return m.elapsed }),
		cliCPU:   median(runs, func(m measurement) time.Duration { return m.cliCPU }),
		requests: median(runs, func(m measurement) int { return m.requests }),
		provider: usage{
			cpu:       median(runs, func(m measurement) time.Duration { return m.provider.cpu }),
			peakBytes: median(runs, func(m measurement) int64 { return m.provider.peakBytes }),
		},
	}
}

func median[T cmp.Ordered](runs []measurement, figure func(measurement) T) T {
	figures := make([]T, len(runs))
	for i, m := range runs {
		figures[i] = figure(m)
	}
	slices.Sort(figures)
	return figures[len(figures)/2]
}
