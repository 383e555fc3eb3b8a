package stats

import (
	"cmp"
	"slices"
)

// A Cursor is an immutable position in the sequence of writes to one feed, independent of the
// samples' times. The zero Cursor precedes every write, as does the cursor of another feed or of a copy.
type Cursor struct {
	positions map[*Series]position
}

// A position is the end of a series' changeLog.
type position struct {
	rangeCount uint64
	last       Point // at the end of the last range, where a write does not extend the log
}

// A timeRange is the bucket ends from first to last, inclusive.
type timeRange struct{ first, last uint32 }

// maxChangeRanges bounds a changeLog. An older cursor reads the whole series.
const maxChangeRanges = 1024

// A changeLog is the ranges of buckets that were written. Writes in time order extend the last range.
type changeLog struct {
	owner      *Series // a copy of the series starts its own log
	rangeCount uint64  // including current and those dropped from closed
	current    timeRange
	closed     []timeRange
}

func (s *Series) recordChange(first, last uint32) {
	if l := &s.changes; l.owner == s && first >= l.current.last {
		l.current.last = last
	} else {
		s.startChangeRange(timeRange{first, last})
	}
}

func (s *Series) startChangeRange(r timeRange) {
	l := &s.changes
	if l.owner != s {
		*l = changeLog{owner: s}
	} else if l.closed = append(l.closed, l.current); len(l.closed) > maxChangeRanges {
		l.closed = slices.Delete(l.closed, 0, maxChangeRanges/2)
	}
	l.current, l.rangeCount = r, l.rangeCount+1
}

// ReadSince returns a copy of the points that were written after cursor, and the cursor that follows
// them. It changes nothing: keep next once changes is delivered, and after a failure read from the
// same cursor again. A bucket that changes again is returned again, with its whole value.
// Series without changes are left out. Direct edits of Items are not detected.
func (f *Feed) ReadSince(cursor Cursor) (changes *Feed, next Cursor) {
	if f == nil {
		return &Feed{}, Cursor{}
	}
	changes, next = &Feed{Kind: f.Kind, Cycle: f.Cycle}, Cursor{make(map[*Series]position, len(f.Items))}
	for _, s := range f.Items {
		if s == nil {
			continue
		}
		points := s.sortedPoints()
		end := s.getPosition(points)
		next.positions[s] = end
		if start, ok := cursor.positions[s]; ok {
			points = s.selectChanged(points, start, end)
		}
		if len(points) > 0 {
			changes.Items = append(changes.Items, &Series{Name: s.Name, Kind: s.Kind, Items: appendCopies(nil, points)})
		}
	}
	return changes, next
}

func (s *Series) getPosition(points []*Point) position {
	if s.changes.owner != s {
		return position{}
	}
	return position{s.changes.rangeCount, copyPointAt(points, s.changes.current.last)}
}

// copyPointAt returns the point at time t, or one with only that time and an invalid value.
func copyPointAt(points []*Point, t uint32) Point {
	if i := searchAfter(points, int64(t)-1); i < len(points) && points[i] != nil && points[i].Time == t {
		return *points[i]
	}
	return Point{Time: t, Value: -1}
}

// selectChanged returns the points in the ranges that were logged between two positions.
func (s *Series) selectChanged(points []*Point, start, end position) (changed []*Point) {
	if start == end {
		return nil
	}
	closedCount := end.rangeCount - max(start.rangeCount, 1)
	if closedCount > uint64(len(s.changes.closed)) {
		return points
	}
	ranges := append(slices.Clone(s.changes.closed[len(s.changes.closed)-int(closedCount):]), s.changes.current)
	if start.rangeCount > 0 {
		ranges[0].first = start.last.Time
		if copyPointAt(points, start.last.Time) == start.last {
			if ranges[0].first == ranges[0].last {
				ranges = ranges[1:]
			} else {
				ranges[0].first++
			}
		}
	}
	slices.SortFunc(ranges, func(a, b timeRange) int { return cmp.Compare(a.first, b.first) })
	for _, r := range ranges {
		points = points[searchAfter(points, int64(r.first)-1):]
		count := searchAfter(points, int64(r.last))
		changed, points = append(changed, points[:count]...), points[count:]
	}
	return changed
}
