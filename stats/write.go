package stats

import (
	"fmt"
	"math"
	"slices"
)

// A writeMode selects how a write treats a bucket that has a value.
type writeMode int

const (
	replaceNewest writeMode = iota
	addToExisting
	keepExisting
)

// A sample is the validated arguments of a write.
type sample struct {
	unixTime int64
	end      uint32 // of the bucket
	cycle    uint32
	value    int64
}

type seriesLookup = lookup[string, *Series]

// writeSample writes a sample to the named series of a list, adding the series if it is missing.
func writeSample(items *[]*Series, names *seriesLookup, name string, in sample, m writeMode) error {
	s, stale := names.find(*items, name)
	if s == nil {
		if err := checkNewSeries(name, len(*items)); err != nil {
			return err
		}
		s = &Series{Name: name}
		*items, stale = names.add(*items, s), false
	}
	err := s.write(in, m)
	if err == nil && stale {
		names.rebuild(*items)
	}
	return err
}

func (s *Series) write(in sample, m writeMode) error {
	t, n := in.end, len(s.Items)
	isSorted := n > 0 && s.sortedFingerprint == fingerprintOf(s.Items)
	switch {
	case isSorted && t > s.sortedFingerprint.last && n < min(cap(s.Items), MaxPoints):
		// Updating the fingerprint in place avoids two write barriers.
		s.Items = append(s.Items, s.newPoint(t, in.value))
		s.sortedFingerprint.length, s.sortedFingerprint.last = n+1, t
	case isSorted && t == s.sortedFingerprint.last && n <= MaxPoints && s.Items[n-1] != nil:
		if err := s.Items[n-1].update(in.value, m); err != nil {
			return err
		}
	default:
		if err := s.writeAnyBucket(in, m); err != nil {
			return err
		}
	}
	if m == replaceNewest {
		s.clock = clockState{current: t, isBehind: t < s.sortedFingerprint.last}
	} else if m == addToExisting && s.Kind != KindSum {
		s.Kind = KindSum
	}
	s.recordChange(t, t)
	return nil
}

func (s *Series) writeAnyBucket(in sample, m writeMode) error {
	points := s.sortedPoints()
	i := searchAfter(points, int64(in.end)-1)
	if m == replaceNewest && i < len(points) {
		if err := s.clock.checkOrder(in, timeOf(points[i]), timeOf(points[len(points)-1])); err != nil {
			return err
		}
	}
	if i == len(points) || points[i] == nil || points[i].Time != in.end {
		points = slices.Insert(points, i, s.newPoint(in.end, in.value))
	} else if err := points[i].update(in.value, m); err != nil {
		return err
	}
	s.setSorted(limitLength(points, i))
	return nil
}

func (p *Point) update(v int64, m writeMode) error {
	switch m {
	case keepExisting:
		return nil
	case addToExisting:
		if p.Value > math.MaxInt64-v {
			return fmt.Errorf("%w: %d + %d exceeds 64 bits", ErrOutOfRange, p.Value, v)
		}
		p.Value += v
	case replaceNewest:
		if p.Value != v && p.Revision < math.MaxUint32 {
			p.Revision++
		}
		p.Value = v
	}
	if p.Detail != nil {
		p.Detail = nil
	}
	return nil
}
