package stats

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"time"
)

// MaxWindows is the maximum window count of a query, over all its series.
const MaxWindows = 1 << 20

// A Query selects a recent time range of some series: inapi's TimeStatsFeedQuerySet.
type Query struct {
	// Cycle is the length of a window in seconds.
	Cycle uint32 `json:"tc,omitempty,omitzero" toml:"tc,omitempty"`
	// Past is the length of the range in seconds.
	Past uint32 `json:"tp,omitempty,omitzero" toml:"tp,omitempty"`
	// Start and End are the range in Unix seconds. [Query.Resolve] overwrites them.
	Start uint32       `json:"ts,omitempty,omitzero" toml:"ts,omitempty"`
	End   uint32       `json:"tcs,omitempty,omitzero" toml:"tcs,omitempty"`
	Items []*QueryItem `json:"is,omitempty" toml:"is,omitempty"`
}

// A QueryItem selects one series: inapi's TimeStatsEntryQuerySet.
type QueryItem struct {
	Name string `json:"n,omitempty" toml:"n,omitempty"`
	// Delta reads the series as a counter: a window has its increase, not its mean.
	Delta bool `json:"d,omitempty,omitzero" toml:"d,omitempty"`
	// Aggregate selects another value for each window. It takes precedence over Delta.
	Aggregate Aggregate `json:"a,omitempty" toml:"a,omitempty"`
}

// An Aggregate is a function of the samples in a window. After a [Feed.Merge] from a finer
// feed, the samples are the points of that feed.
type Aggregate string

// The aggregates of a [QueryItem].
const (
	AggregateMean Aggregate = "mean"
	AggregateMin  Aggregate = "min"
	AggregateMax  Aggregate = "max"
	AggregateSum  Aggregate = "sum"
	// AggregateRate gives the Value that Delta gives, and sets [Window.Rate].
	AggregateRate Aggregate = "rate"
)

func (a Aggregate) isValid() bool {
	return slices.Contains([]Aggregate{"", AggregateMean, AggregateMin, AggregateMax, AggregateSum, AggregateRate}, a)
}

// A Result is the result for one [QueryItem].
type Result struct {
	Name string `json:"name"`
	// Windows has every window of the range, oldest first.
	Windows WindowList `json:"windows"`
}

// A WindowList is a list of windows. Nil encodes as null under every JSON library.
type WindowList []Window

// MarshalJSONTo writes null for a nil list, and otherwise selects the default encoding.
func (l WindowList) MarshalJSONTo(enc *jsontext.Encoder) error {
	if l == nil {
		return enc.WriteToken(jsontext.Null)
	}
	return errors.ErrUnsupported
}

// A Window is a series' value over one cycle of a query.
type Window struct {
	// Time is the window's end in Unix seconds.
	Time  uint32 `json:"time"`
	Value int64  `json:"value"`
	// Gap reports that there is no value, as opposed to a value of zero.
	Gap bool `json:"gap,omitempty,omitzero"`
	// Rate is Value per second, for [AggregateRate]: over the window for a [KindSum], and
	// otherwise over the time between the samples that the increase is measured from.
	Rate float64 `json:"rate,omitempty,omitzero"`
}

// Get returns the first item of that name, or nil.
func (q *Query) Get(name string) *QueryItem {
	for _, item := range q.Items {
		if item != nil && item.Name == name {
			return item
		}
	}
	return nil
}

// Resolve clamps Past to between 10 minutes and 30 days, chooses Cycle as [NewFeed]
// does but from a minute up, and sets Start and End to now-Past and now, each
// rounded down to Cycle.
func (q *Query) Resolve(now time.Time) error {
	t := now.Unix()
	if !isValidTime(t) {
		return fmt.Errorf("stats: query at %d: %w: the time must be between 1970 and February 2106", t, ErrOutOfRange)
	}
	q.Past = min(max(q.Past, 600), 30*day)
	q.Cycle = selectCycle(queryCycles, int64(q.Cycle))
	q.Start = uint32(max(t-int64(q.Past), 0)) / q.Cycle * q.Cycle
	q.End = uint32(t) / q.Cycle * q.Cycle
	return nil
}

// Run resolves a copy of q, with a cycle no finer than the feed's, and returns a
// result for each item that is not nil. An unknown series is all gaps.
//
// By default a window has the total of a [KindSum], with or without Delta. For other series it has
// the mean of its samples or, with Delta, the increase since the last sample before it that is not
// before the range. A counter that decreases is treated as reset to zero, and its first sample is
// no increase. Totals and increases saturate at MaxInt64.
func (f *Feed) Run(q Query, now time.Time) ([]Result, error) {
	q.Cycle = max(q.Cycle, f.cycleSeconds())
	if err := q.Resolve(now); err != nil {
		return nil, err
	}
	count := int((q.End - q.Start) / q.Cycle)
	if len(q.Items) > MaxWindows/max(count, 1) {
		return nil, fmt.Errorf("stats: query: %w: %d series of %d windows exceed %d in all; use a longer cycle or fewer series",
			ErrOutOfRange, len(q.Items), count, MaxWindows)
	}
	// A separate lookup avoids a scan for every unknown name.
	var items []*Series
	if f != nil {
		items = f.Items
	}
	var names seriesLookup
	names.rebuild(items)

	results := make([]Result, 0, len(q.Items))
	for _, item := range q.Items {
		if item == nil {
			continue
		}
		if !item.Aggregate.isValid() {
			return nil, fmt.Errorf("stats: query: series %.128q: aggregate %.32q is not mean, min, max, sum or rate", item.Name, item.Aggregate)
		}
		results = append(results, Result{Name: item.Name, Windows: q.computeWindows(names.findIndexed(items, item.Name), item, count)})
	}
	return results, nil
}

func (q *Query) computeWindows(s *Series, item *QueryItem, count int) []Window {
	points, isSum := s.sortedPoints(), s != nil && s.Kind == KindSum
	end, next := q.Start, searchAfter(points, int64(q.Start))
	var total accumulator
	if next > 0 {
		if total.addPoints(points[next-1 : next]); total.lastTime < q.Start {
			total = accumulator{} // the increase since then may have accrued before the range
		}
	}
	windows := make([]Window, count)
	for i := range windows {
		end += q.Cycle
		first := next
		for next < len(points) && timeOf(points[next]) <= end {
			next++
		}
		w := &windows[i]
		if item.Aggregate == AggregateMean || item.Aggregate == "" && !item.Delta && !isSum {
			mean, ok := meanOf(points[first:next], true)
			w.Value, w.Gap = mean, !ok
		} else {
			total.startWindow()
			total.addPoints(points[first:next])
			*w = total.computeWindow(item.Aggregate, isSum, q.Cycle)
		}
		w.Time = end
	}
	return windows
}

// computeWindow returns every aggregate but the mean. The empty aggregate is the total or the increase.
func (a *accumulator) computeWindow(aggregate Aggregate, isSum bool, cycle uint32) Window {
	value, seconds := a.increase, a.seconds
	switch {
	case a.count == 0:
		return Window{Gap: true}
	case aggregate == AggregateMin:
		return Window{Value: a.minimum}
	case aggregate == AggregateMax:
		return Window{Value: a.maximum}
	case aggregate == AggregateSum || isSum:
		value, seconds = a.sum.saturate(), cycle
	case seconds == 0:
		return Window{Gap: true}
	}
	if aggregate == AggregateRate {
		return Window{Value: value, Rate: float64(value) / float64(seconds)}
	}
	return Window{Value: value}
}
