package fuzz

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/fleetspec/fleetspec/stats"
)

// A seriesModel is the naive form of a series: every bucket's value, by its end.
type seriesModel struct {
	values map[uint32]int64
	isSum  bool
}

func sumExactly(values []int64) *big.Int {
	sum := new(big.Int)
	for _, v := range values {
		sum.Add(sum, big.NewInt(v))
	}
	return sum
}

func sumSaturating(values []int64) int64 {
	if sum := sumExactly(values); sum.IsInt64() {
		return sum.Int64()
	}
	return math.MaxInt64
}

// computeWindows returns the expected windows of a resolved query.
func (m *seriesModel) computeWindows(q stats.Query, item stats.QueryItem) stats.WindowList {
	windows, times := stats.WindowList{}, slices.Sorted(maps.Keys(m.values))
	for start := q.Start; start < q.End; start += q.Cycle {
		var values, increases []int64
		var seconds uint32
		for i, t := range times {
			if t <= start || t > start+q.Cycle {
				continue
			}
			value := m.values[t]
			values = append(values, value)
			if i > 0 && times[i-1] >= q.Start {
				if previous := m.values[times[i-1]]; previous <= value {
					value -= previous
				}
				increases, seconds = append(increases, value), seconds+t-times[i-1]
			}
		}
		if m.isSum {
			increases, seconds = values, q.Cycle
		}
		w := stats.Window{Time: start + q.Cycle}
		switch aggregate := item.Aggregate; {
		case len(values) == 0:
			w.Gap = true
		case aggregate == stats.AggregateMin:
			w.Value = slices.Min(values)
		case aggregate == stats.AggregateMax:
			w.Value = slices.Max(values)
		case aggregate == stats.AggregateSum:
			w.Value = sumSaturating(values)
		case aggregate == stats.AggregateMean || aggregate == "" && !item.Delta && !m.isSum:
			w.Value = new(big.Int).Quo(sumExactly(values), big.NewInt(int64(len(values)))).Int64()
		default:
			w.Value, w.Gap = sumSaturating(increases), len(increases) == 0
			if aggregate == stats.AggregateRate && !w.Gap {
				w.Rate = float64(w.Value) / float64(seconds)
			}
		}
		windows = append(windows, w)
	}
	return windows
}
