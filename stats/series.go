package stats

import (
	"cmp"
	"slices"
	"sort"
	"time"
)

// A Kind states how the values of a series combine.
type Kind string

// The kinds of a series. An unknown kind is read as KindLevel.
const (
	// KindLevel is a gauge or a cumulative counter, written by [Feed.Set].
	KindLevel Kind = ""
	// KindSum is an amount for each bucket. [Feed.Add] gives a series this kind.
	KindSum Kind = "sum"
)

// A Point is the value of one bucket: inapi's PbStatsSampleValue.
type Point struct {
	// Time is the bucket's end in Unix seconds.
	Time  uint32 `json:"time,omitempty,omitzero" toml:"time,omitempty" protobuf:"varint,1,opt,name=time,proto3"`
	Value int64  `json:"value,omitempty,omitzero" toml:"value,omitempty" protobuf:"varint,2,opt,name=value,proto3"`
	// Revision counts the times that Set changed Value, so that Merge recognizes an outdated copy.
	Revision uint32 `json:"rev,omitempty,omitzero" toml:"rev,omitempty" protobuf:"varint,16,opt,name=rev,proto3"`
	// Detail holds the samples of a finer feed that Merge put in this bucket, or is nil.
	// Queries read it instead of Value, which is their total for [KindSum] and otherwise the newest.
	Detail *Detail `json:"detail,omitempty" toml:"detail,omitempty" protobuf:"bytes,17,opt,name=detail,proto3"`
}

// A Series is the points of one metric: inapi's PbStatsSampleEntry.
type Series struct {
	Name string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	// Items is in time order after a write. A list that is decoded, assigned or
	// appended to may have any order: nils are skipped and the last point for a
	// time wins. An edit in place that disorders the middle of the list cannot
	// be seen without a scan; follow it with [Series.Normalize].
	Items []*Point `json:"items,omitempty" toml:"items,omitempty" protobuf:"bytes,2,rep,name=items,proto3"`
	Kind  Kind     `json:"kind,omitempty" toml:"kind,omitempty" protobuf:"bytes,16,opt,name=kind,proto3"`

	sortedFingerprint fingerprint // of Items when it was last known to be in order
	allocator         *pointBlock
	clock             clockState
	changes           changeLog
}

// Key returns the name, for package keyed.
func (s *Series) Key() string { return s.Name }

// Key returns the time, for package keyed.
func (p *Point) Key() uint32 { return p.Time }

// A fingerprint detects in constant time that a list was replaced, copied,
// resized or changed at either end.
type fingerprint struct {
	array       **Point
	length      int
	first, last uint32
}

func fingerprintOf(points []*Point) fingerprint {
	n := len(points)
	if n == 0 {
		return fingerprint{}
	}
	return fingerprint{&points[0], n, timeOf(points[0]), timeOf(points[n-1])}
}

func timeOf(p *Point) uint32 {
	if p == nil {
		return 0
	}
	return p.Time
}

// sortedPoints returns the points in ascending time order: Items itself if it is sorted, or else a
// new list. An edit in place may have left nils in it.
func (s *Series) sortedPoints() []*Point {
	if s == nil {
		return nil
	}
	if s.sortedFingerprint == fingerprintOf(s.Items) {
		return s.Items
	}
	return sortByTime(s.Items)
}

// sortByTime returns points if their times strictly ascend, or else a list without nils
// that has the last point for each time.
func sortByTime(points []*Point) []*Point {
	ascending := true
	for i := 0; ascending && i < len(points); i++ {
		ascending = points[i] != nil && (i == 0 || points[i-1].Time < points[i].Time)
	}
	if ascending {
		return points
	}
	points = slices.DeleteFunc(slices.Clone(points), func(p *Point) bool { return p == nil })
	slices.Reverse(points)
	slices.SortStableFunc(points, func(a, b *Point) int { return cmp.Compare(a.Time, b.Time) })
	return slices.CompactFunc(points, func(a, b *Point) bool { return a.Time == b.Time })
}

// searchAfter returns the index of the first point later than t.
func searchAfter(points []*Point, t int64) int {
	return sort.Search(len(points), func(i int) bool { return int64(timeOf(points[i])) > t })
}

// setSorted stores points, which must be sorted, in Items.
func (s *Series) setSorted(points []*Point) {
	s.Items, s.sortedFingerprint = points, fingerprintOf(points)
}

// Normalize puts Items in time order, without nils or repeated times.
func (s *Series) Normalize() { s.setSorted(sortByTime(s.Items)) }

// Insert stores v at the second given, unless that second has a point already. It is for series
// that are derived from samples, so it accepts late and negative values and applies no cycle.
func (s *Series) Insert(at time.Time, v int64) error {
	t, err := bucketEnd(at.Unix(), 1)
	if err == nil {
		err = s.write(sample{unixTime: at.Unix(), end: t, cycle: 1, value: v}, keepExisting)
	}
	if err != nil {
		return newSampleError(s.Name, at.Unix(), err)
	}
	return nil
}

const blockSize = 30

// A pointBlock is a batch allocation of points.
type pointBlock struct {
	owner  *Series // a copy of the series must not allocate from it
	used   int
	points [blockSize]Point
}

func (s *Series) newPoint(t uint32, v int64) *Point {
	b := s.allocator
	if b == nil || b.owner != s || b.used == blockSize {
		// A short series, as in a page, would waste most of a block.
		if len(s.Items) < blockSize {
			return &Point{Time: t, Value: v}
		}
		b = &pointBlock{owner: s}
		s.allocator = b
	}
	p := &b.points[b.used]
	b.used++
	p.Time, p.Value = t, v
	return p
}
