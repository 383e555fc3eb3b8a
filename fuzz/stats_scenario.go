package fuzz

import (
	"math/rand/v2"
	"time"
)

// A StatsSample is one call of Feed.Set, or of Feed.Add.
type StatsSample struct {
	Name  string
	At    time.Time
	Value int64
	Add   bool
}

// A StatsScenario is an agent's writes, in order, and the cycles of its feed and of the server's.
type StatsScenario struct {
	AgentCycle, ServerCycle time.Duration
	Samples                 []StatsSample
	// Seed selects the failed sends, the pieces, their order and the queries.
	Seed uint64
}

// NewStatsScenario returns an amount, a gauge and a counter with resets, recorded with gaps, stray
// times and a clock that is corrected in both directions.
func NewStatsScenario(seed uint64) StatsScenario {
	r := rand.New(rand.NewPCG(seed, 0))
	cycles := []time.Duration{time.Second, 10 * time.Second, 20 * time.Second, time.Minute, 5 * time.Minute}
	agentIndex := r.IntN(len(cycles) - 1)
	s := StatsScenario{AgentCycle: cycles[agentIndex], ServerCycle: cycles[agentIndex+r.IntN(len(cycles)-agentIndex)], Seed: seed}
	steps := []time.Duration{3 * s.AgentCycle, 40 * s.AgentCycle, 24 * time.Hour, 365 * 24 * time.Hour}
	pickStep := func() time.Duration { return steps[r.IntN(len(steps))] * time.Duration(1-2*r.IntN(2)) }
	now, counter := time.Unix(1_800_000_000+r.Int64N(3600), 0), int64(0)
	for range 20 + r.IntN(100) {
		now = now.Add(time.Duration(r.Int64N(int64(2 * s.AgentCycle))))
		at := now
		switch r.IntN(30) {
		case 0:
			now = now.Add(pickStep())
		case 1:
			at = now.Add(pickStep())
		case 2, 3:
			counter = 0
		}
		counter += r.Int64N(50)
		s.Samples = append(s.Samples,
			StatsSample{Name: "amount", At: at, Value: r.Int64N(10), Add: true},
			StatsSample{Name: "gauge", At: at, Value: r.Int64N(1000)},
			StatsSample{Name: "counter", At: at, Value: counter})
	}
	return s
}
