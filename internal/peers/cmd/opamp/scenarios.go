//go:build unix

package main

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/fuzz/workload"
)

// scenario measures one value for each of its rows; lower is better, and NaN does not apply.
type scenario struct {
	name       string
	rows       []string
	config     fleetConfig
	measure    func(*fleet) []float64
	useTLS     bool
	roundCount int
	concurrent bool // the set-ups can run at once, as nothing is timed
}

func listScenarios(o options) []scenario {
	medium := workload.Shapes()[1].Generate(1)
	empty := workload.Workload{Name: "empty", Report: []byte(`{"apps":[]}`), NextReport: []byte(`{"apps":[]}`), Desire: []byte(`{"apps":[]}`)}
	newIdleConfig := func(documents workload.Workload, nodeCount int) fleetConfig {
		return fleetConfig{documents: documents, nodeCount: nodeCount, interval: httpsync.DefaultInterval}
	}
	newCPUScenario := func(kind string, changesReports bool) scenario {
		return scenario{
			name:       "cpu-" + kind,
			rows:       []string{"Server CPU, µs per " + kind + " report", "Bytes per " + kind + " report"},
			config:     fleetConfig{medium, o.cpuNodeCount, o.cpuInterval, changesReports, o.cpuInterval},
			measure:    func(f *fleet) []float64 { return f.measureReports(o.cpuWindow, o.formatProfilePath(f, "cpu-"+kind)) },
			roundCount: o.roundCount,
		}
	}
	newMemoryScenario := func(name string, documents workload.Workload, nodeCount int) scenario {
		suffix := fmt.Sprintf(" per node, %d %s nodes", nodeCount, documents.Name)
		return scenario{
			name:    name,
			rows:    []string{"Server heap and stacks, KB" + suffix, "Server memory from the OS, KB" + suffix},
			config:  newIdleConfig(documents, nodeCount),
			measure: func(f *fleet) []float64 { return f.measureMemory(o.formatProfilePath(f, name)) },
		}
	}
	scenarios := []scenario{
		{
			name: "idle", rows: []string{"Idle KB per node per day"}, config: newIdleConfig(medium, 20), concurrent: true,
			measure: func(f *fleet) []float64 {
				reportsPerDay := float64(24 * time.Hour / f.interval)
				return []float64{f.measureReports(o.idleWindow, "")[1] * reportsPerDay / 1000}
			},
		},
		{
			name: "push", rows: []string{"Push latency, median µs", "Push latency, 95th percentile µs"},
			config: newIdleConfig(medium, 200), measure: (*fleet).measurePushes, roundCount: o.roundCount,
		},
		newCPUScenario("unchanged", false),
		newCPUScenario("changed", true),
		newMemoryScenario("memory-1000", medium, 1000),
		newMemoryScenario("memory-10000", medium, 10_000),
		newMemoryScenario("memory-empty", empty, 1000),
	}
	for i := range scenarios {
		scenarios[i].useTLS = o.useTLS
	}
	return scenarios
}

var nonWordCharacters = regexp.MustCompile(`\W+`)

func (o options) formatProfilePath(f *fleet, scenarioName string) string {
	if o.profileDirectory == "" {
		return ""
	}
	return filepath.Join(o.profileDirectory, nonWordCharacters.ReplaceAllString(f.setup.Name+" "+scenarioName, "-")+".pprof")
}

// settleDelay lets the requests that follow a node's first acknowledgement finish.
const settleDelay = 500 * time.Millisecond

// measureReports returns the server's CPU microseconds and the bytes, per report.
func (f *fleet) measureReports(window time.Duration, profilePath string) []float64 {
	takeSample := func(profilePath string) (sample, uint64) {
		s := f.sendRequest(request{CountNodes: true, CPUProfile: profilePath})
		switch {
		case f.changesReports:
			return s, s.ChangeCount
		case f.setup.IsOpAMP:
			return s, s.MessageCount
		}
		return s, f.reportCount.Load()
	}
	f.sleep(settleDelay)
	before, countBefore := takeSample(profilePath)
	f.sleep(window)
	after, countAfter := takeSample("")
	switch {
	case countAfter == countBefore:
		f.cancel(fmt.Errorf("no report arrived in %v", window))
	case !f.changesReports && after.ChangeCount != before.ChangeCount:
		f.cancel(errors.New("an unchanged report was stored as a change"))
	}
	count := float64(countAfter - countBefore)
	return []float64{(after.CPUTime - before.CPUTime).Seconds() * 1e6 / count, float64(after.WireBytes-before.WireBytes) / count}
}

// measureMemory returns the server's live and held KB per node.
func (f *fleet) measureMemory(profilePath string) []float64 {
	f.sleep(settleDelay)
	s := f.sendRequest(request{CollectMemory: true, HeapProfile: profilePath})
	divisor := float64(f.nodeCount) * 1000
	return []float64{(float64(s.LiveBytes) - float64(f.baseline.LiveBytes)) / divisor, (float64(s.HeldBytes) - float64(f.baseline.HeldBytes)) / divisor}
}

// measurePushes changes each node's desire in turn. It returns the median and the
// 95th percentile of the microseconds from the server's write to the agent's callback.
func (f *fleet) measurePushes() []float64 {
	const pushTimeout = 2 * time.Second
	if f.setup.Polls {
		return []float64{math.NaN(), math.NaN()}
	}
	f.sleep(settleDelay)
	latencies := make([]float64, f.nodeCount)
	for index := range latencies {
		node, applied := formatNodeName(index), make(chan time.Time, 1)
		f.applyTimes.Store(node, applied)
		startedAt := f.sendRequest(request{Node: node, Desire: f.documents.Desire}).StartedAt
		select {
		case appliedAt := <-applied:
			latencies[index] = appliedAt.Sub(startedAt).Seconds() * 1e6
		case <-time.After(pushTimeout):
			f.cancel(fmt.Errorf("%s received no push in %v", node, pushTimeout))
		case <-f.ctx.Done():
		}
		f.sleep(3 * time.Millisecond) // for the acknowledgement
	}
	f.waitUntilSynced(f.nodeCount)
	slices.Sort(latencies)
	return []float64{latencies[len(latencies)/2], latencies[len(latencies)*95/100]}
}
