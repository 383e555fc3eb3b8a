package stats

import (
	"slices"
	"time"
)

// A Feed is named series that share a cycle: inapi's PbStatsSampleFeed. The
// zero Feed is ready to use, and a nil one reads as empty.
type Feed struct {
	Kind string `json:"kind,omitempty" toml:"kind,omitempty" protobuf:"bytes,1,opt,name=kind,proto3"`
	// Cycle is the length of a bucket in seconds; 0 counts as 1.
	Cycle uint32 `json:"cycle,omitempty,omitzero" toml:"cycle,omitempty" protobuf:"varint,2,opt,name=cycle,proto3"`
	// Items is in order of first sample. Nils are skipped, and of two series
	// with the same name only one is read and written.
	Items []*Series `json:"items,omitempty" toml:"items,omitempty" protobuf:"bytes,3,rep,name=items,proto3"`

	names seriesLookup
}

// NewFeed returns an empty feed. Its cycle is the longest of 1, 3, 5, 10, 15, 20
// and 30 seconds, 1, 2, 5, 10, 15, 20 and 30 minutes, and 1, 2, 3, 6, 12 and 24
// hours that is at most the one given, or else a second.
func NewFeed(cycle time.Duration) *Feed {
	return &Feed{Cycle: selectCycle(sampleCycles, toSeconds(cycle))}
}

// Set makes v the value of the bucket that holds at. It rejects a negative value.
//
// A bucket before the current one is either a late sample or a clock that was set back. Set accepts
// it if the series has no point in it or in the next 16 buckets, or if the previous Set was rejected
// as late and at has advanced since. That bucket then is the current one. Otherwise the error is [ErrLate].
func (f *Feed) Set(name string, at time.Time, v int64) error {
	return f.write(name, at.Unix(), v, replaceNewest)
}

// Add adds v to the bucket that holds at, which may be an earlier one. It rejects a negative value
// and a sum beyond 64 bits. The series becomes a [KindSum].
func (f *Feed) Add(name string, at time.Time, v int64) error {
	return f.write(name, at.Unix(), v, addToExisting)
}

func (f *Feed) write(name string, at, v int64, m writeMode) error {
	t, err := validateSample(at, v, f.Cycle)
	if err == nil {
		err = writeSample(&f.Items, &f.names, name, sample{unixTime: at, end: t, cycle: f.Cycle, value: v}, m)
	}
	if err != nil {
		return newSampleError(name, at, err)
	}
	f.Cycle = f.cycleSeconds()
	return nil
}

func (f *Feed) cycleSeconds() uint32 {
	if f == nil {
		return 1
	}
	return max(f.Cycle, 1)
}

// Get returns the series with that name, without copying it, or nil.
func (f *Feed) Get(name string) *Series {
	if f == nil {
		return nil
	}
	s, _ := f.names.find(f.Items, name)
	return s
}

// Extract returns the mean, truncated, of the last window that ends by at; the
// zero time means now. The window's length is cycle, at most an hour, rounded
// down to whole buckets and at least one. Windows count from midnight UTC.
//
// There is no mean if the window is empty, or if the series has no later point,
// since the window may then be incomplete. The end is returned either way.
//
// For a [KindSum] it is the mean amount in a bucket of f; [Feed.Run] returns totals.
func (f *Feed) Extract(name string, cycle time.Duration, at time.Time) (end time.Time, mean int64, ok bool) {
	if at.IsZero() {
		at = time.Now()
	}
	cycleSeconds := int64(f.cycleSeconds())
	length := max(min(toSeconds(cycle), hour)/cycleSeconds, 1) * cycleSeconds
	t := at.Unix()
	t -= (t%day + day) % day % length
	end = time.Unix(t, 0).UTC()

	s := f.Get(name)
	points := s.sortedPoints()
	next := searchAfter(points, t)
	if next == len(points) {
		return end, 0, false
	}
	first := next
	for first > 0 && int64(timeOf(points[first-1])) > t-length {
		first--
	}
	mean, ok = meanOf(points[first:next], s.Kind != KindSum)
	return end, mean, ok
}

// Normalize drops nil series, normalizes the others and indexes their names.
// Call it on a decoded or copied feed that will be read often and not written.
func (f *Feed) Normalize() {
	f.Items = slices.DeleteFunc(f.Items, func(s *Series) bool { return s == nil })
	for _, s := range f.Items {
		s.Normalize()
	}
	f.names.rebuild(f.Items)
}

// Clone returns a normalized copy that shares no memory with f.
func (f *Feed) Clone() *Feed {
	if f == nil {
		return nil
	}
	c := &Feed{Kind: f.Kind, Cycle: f.Cycle}
	for _, s := range f.Items {
		if s != nil {
			c.Items = append(c.Items, &Series{Name: s.Name, Kind: s.Kind, Items: appendCopies(nil, s.Items)})
		}
	}
	c.Normalize()
	return c
}

// appendCopies appends a copy of each point that is not nil.
func appendCopies(dst, points []*Point) []*Point {
	copies := make([]Point, len(points))
	dst = slices.Grow(dst, len(points))
	for i, p := range points {
		if p != nil {
			copies[i] = *p
			copies[i].Detail = p.Detail.clone()
			dst = append(dst, &copies[i])
		}
	}
	return dst
}

// Key returns the cycle, for package keyed.
func (f *Feed) Key() uint32 { return f.Cycle }
