package peers

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"
)

// A Timing is the median time of one call of an implementation.
type Timing struct {
	Name string
	Time time.Duration
}

// A Row holds the measurements of a [Case], and no reference to its input.
type Row struct {
	Operation, Input     string
	Size                 int
	Target, BaetylTarget float64
	Allocs, MaxAllocs    int
	Time                 time.Duration
	// Best is the fastest of the case's peers. It and Baetyl are zero if there is none.
	Best, Baetyl Timing
}

// computeRatio returns the speedup over peer.
func (r Row) computeRatio(peer Timing) float64 { return float64(peer.Time) / float64(r.Time) }

// Measure times each implementation for about sample in each of rounds, at least 1.
// Samples are interleaved, so that a change in the machine's speed affects all equally.
func (c Case) Measure(rounds int, sample time.Duration) (Row, error) {
	implementations := c.Implementations()
	times := make([][]time.Duration, len(implementations))
	for round := range rounds {
		for turn := range implementations {
			i := (round + turn) % len(implementations)
			perCall, err := timeCalls(implementations[i].Run, sample)
			if err != nil {
				return Row{}, fmt.Errorf("%s: %s: %w", c.Name(), implementations[i].Name, err)
			}
			times[i] = append(times[i], perCall)
		}
	}
	row := Row{
		Operation: c.Operation, Input: c.Input, Size: c.Size, Time: computeMedian(times[0]),
		Target: c.Target, BaetylTarget: c.BaetylTarget, MaxAllocs: c.MaxAllocs,
	}
	for i, peer := range c.Peers {
		timing := Timing{peer.Name, computeMedian(times[i+1])}
		if i == 0 || timing.Time < row.Best.Time {
			row.Best = timing
		}
		if peer.Name == baetylName {
			row.Baetyl = timing
		}
	}
	var err error
	row.Allocs = int(testing.AllocsPerRun(int(min(10, 1+sample/max(row.Time, 1))), func() { err = c.Subject.Run() }))
	return row, err
}

// timeCalls calls run for at least sample and returns the mean time of a call,
// garbage collection included.
func timeCalls(run func() error, sample time.Duration) (time.Duration, error) {
	// Exclude earlier garbage, pool refills and codec compilation from the sample.
	runtime.GC()
	if err := run(); err != nil {
		return 0, err
	}
	start := time.Now()
	for calls := 0; ; {
		// Batches grow, so that the cost of reading the clock is negligible.
		batch := 1 + calls/8
		for range batch {
			if err := run(); err != nil {
				return 0, err
			}
		}
		calls += batch
		if elapsed := time.Since(start); elapsed >= sample {
			return elapsed / time.Duration(calls), nil
		}
	}
}

func computeMedian(times []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
