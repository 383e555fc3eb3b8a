package fuzz

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/stats"
)

func TestStatsLaws(t *testing.T) {
	for seed := range uint64(150) {
		require.NoError(t, CheckStatsLaws(NewStatsScenario(seed), JSON()))
	}
	assert.ErrorContains(t, CheckStatsLaws(StatsScenario{}, JSON()), "no samples")
}

// Each three bytes of edits change the time or the value of one sample.
func FuzzStatsLaws(f *testing.F) {
	f.Add(uint64(1), []byte{1, 0, 200, 2, 1, 3, 5, 2, 0, 8, 2, 1})
	f.Fuzz(func(t *testing.T, seed uint64, edits []byte) {
		scenario := NewStatsScenario(seed)
		for ; len(edits) >= 3; edits = edits[3:] {
			sample := &scenario.Samples[int(edits[0])%len(scenario.Samples)]
			switch operand := int64(int8(edits[2])); {
			case edits[1]%3 == 0:
				sample.At = sample.At.Add(time.Duration(operand) * scenario.AgentCycle)
			case edits[1]%3 == 1 || sample.Add:
				sample.Value = int64(edits[2])
			default:
				sample.Value = math.MaxInt64 - int64(edits[2])
			}
		}
		require.NoError(t, CheckStatsLaws(scenario, JSON()))
	})
}

// mergeEdited returns a Merge that first applies edit to each sent series.
func mergeEdited(edit func(dst *stats.Feed, sent *stats.Series)) func(dst, src *stats.Feed) error {
	return func(dst, src *stats.Feed) error {
		for _, s := range src.Items {
			edit(dst, s)
		}
		return dst.Merge(src)
	}
}

func TestStatsLawsDetectFaults(t *testing.T) {
	for name, c := range map[string]struct {
		expected string
		inject   func(*statsOperations)
	}{
		"a future sample blocks Set": {"blocked", func(o *statsOperations) {
			o.set = func(f *stats.Feed, name string, at time.Time, v int64) error {
				if s := f.Get(name); s != nil && int64(s.Items[len(s.Items)-1].Time) >= at.Unix()+int64(f.Cycle) {
					return stats.ErrLate
				}
				return f.Set(name, at, v)
			}
		}},
		"a stray sample removes history": {"the agent's feed", func(o *statsOperations) {
			o.add = func(f *stats.Feed, name string, at time.Time, v int64) error {
				f.Trim(at.AddDate(0, -6, 0))
				return f.Add(name, at, v)
			}
		}},
		"the cursor never advances": {"without a write", func(o *statsOperations) {
			o.readSince = func(f *stats.Feed, _ stats.Cursor) (*stats.Feed, stats.Cursor) { return f.ReadSince(stats.Cursor{}) }
		}},
		"the cursor advances after a failed send": {"results of ReadSince", func(o *statsOperations) {
			var cursor stats.Cursor
			o.readSince = func(f *stats.Feed, _ stats.Cursor) (changes *stats.Feed, _ stats.Cursor) {
				changes, cursor = f.ReadSince(cursor)
				return changes, cursor
			}
		}},
		"the kind is lost": {"on the server", func(o *statsOperations) {
			o.merge = mergeEdited(func(_ *stats.Feed, sent *stats.Series) { sent.Kind = stats.KindLevel })
		}},
		"the revision is lost": {"on the server", func(o *statsOperations) {
			o.merge = mergeEdited(func(_ *stats.Feed, sent *stats.Series) {
				for _, p := range sent.Items {
					p.Revision = 0
				}
			})
		}},
		"a piece replaces its bucket": {"on the server", func(o *statsOperations) {
			o.merge = mergeEdited(func(dst *stats.Feed, _ *stats.Series) {
				for _, s := range dst.Items {
					for _, p := range s.Items {
						p.Detail = nil
					}
				}
			})
		}},
		"Delta reads before its range": {"on the agent", func(o *statsOperations) {
			o.run = func(f *stats.Feed, q stats.Query, now time.Time) ([]stats.Result, error) {
				windowCount := int((q.End - q.Start) / q.Cycle)
				q.Past += 2 * 24 * 3600
				results, err := f.Run(q, now)
				for i, r := range results {
					results[i].Windows = r.Windows[len(r.Windows)-windowCount:]
				}
				return results, err
			}
		}},
		"Trim removes a bucket too many": {"after Trim", func(o *statsOperations) {
			o.trim = func(f *stats.Feed, cutoff time.Time) { f.Trim(cutoff.Add(time.Duration(f.Cycle) * time.Second)) }
		}},
	} {
		var err error
		for seed := uint64(0); seed < 50 && err == nil; seed++ {
			operations := newStatsOperations()
			c.inject(&operations)
			err = checkStatsLaws(NewStatsScenario(seed), JSON(), operations)
		}
		assert.ErrorContains(t, err, c.expected, name)
	}
}
