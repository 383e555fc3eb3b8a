package stats

import "slices"

// Merge copies the points of src into f, late ones included. Feeds may arrive twice, in any order
// and in pieces: a point replaces the stored one unless it is an earlier state of it. If f's cycle is
// coarser, each bucket keeps its samples in a [Detail], and queries return what they return on src.
// If f has no cycle or kind it takes src's.
//
// One negative value, invalid name, time out of range or series beyond [MaxSeries] rejects all of src.
func (f *Feed) Merge(src *Feed) error {
	if src == nil {
		return nil
	}
	cycle := f.Cycle
	if cycle == 0 {
		cycle = src.Cycle
	}
	var names seriesLookup
	names.rebuild(f.Items)
	if err := checkNewNames(src.Items, &names); err != nil {
		return err
	}
	incoming := groupByName(src.Items)
	isFiner := src.cycleSeconds()%max(cycle, 1) != 0
	isRelayed := make([]bool, len(incoming))
	for i, s := range incoming {
		isRelayed[i] = slices.ContainsFunc(s.Items, (*Point).hasDetail)
		if err := s.rebucket(cycle, isFiner); err != nil {
			return err
		}
	}

	f.Cycle = cycle
	if f.Kind == "" {
		f.Kind = src.Kind
	}
	f.names = names
	f.names.owner = &f.names
	for i, s := range incoming {
		target := f.names.findIndexed(f.Items, s.Name)
		if target == nil {
			target = &Series{Name: s.Name}
			f.Items = f.names.add(f.Items, target)
		}
		target.merge(s)
		// Only the first server summarizes, since summaries that overlap in part cannot be merged.
		if !isRelayed[i] && slices.ContainsFunc(s.Items, (*Point).hasDetail) {
			target.summarizeOldParts(s.Items[0].Time, s.Items[len(s.Items)-1].Time)
		}
	}
	return nil
}

// checkNewNames returns an error unless the series with points that known lacks can be added to it.
func checkNewNames(items []*Series, known *seriesLookup) error {
	added := map[string]bool{}
	for _, s := range items {
		if s == nil || added[s.Name] {
			continue
		}
		first := slices.IndexFunc(s.Items, func(p *Point) bool { return p != nil })
		if _, isKnown := known.indexes[s.Name]; isKnown || first < 0 {
			continue
		}
		if err := checkNewSeries(s.Name, known.length+len(added)); err != nil {
			return newSampleError(s.Name, int64(s.Items[first].Time), err)
		}
		added[s.Name] = true
	}
	return nil
}

// groupByName returns one series, in time order, for each name that has points. The
// lists are new and the points are shared.
func groupByName(items []*Series) []*Series {
	var all []*Series
	var names seriesLookup
	for _, s := range items {
		if s == nil {
			continue
		}
		points := slices.DeleteFunc(slices.Clone(s.Items), func(p *Point) bool { return p == nil })
		if known := names.findIndexed(all, s.Name); known != nil {
			known.Items = append(known.Items, points...)
			known.adoptKind(s.Kind)
		} else if len(points) > 0 {
			all = names.add(all, &Series{Name: s.Name, Kind: s.Kind, Items: points})
		}
	}
	for _, s := range all {
		s.Normalize()
	}
	return all
}

// adoptKind ignores the kinds other than KindSum, since a reader without the field may have dropped it.
func (s *Series) adoptKind(kind Kind) {
	if kind == KindSum {
		s.Kind = kind
	}
}

// rebucket turns a result of groupByName into one point for each bucket of cycle. A point
// has a Detail unless it is the bucket's only sample and covers all of the bucket; only then is it shared.
func (s *Series) rebucket(cycle uint32, isFiner bool) error {
	buckets := s.Items[:0]
	for _, p := range s.Items {
		end, err := p.validate(cycle)
		if err != nil {
			return newSampleError(s.Name, int64(p.Time), err)
		}
		n := len(buckets)
		isFirst := n == 0 || buckets[n-1].Time != end
		hasDetail := p.hasDetail() && slices.ContainsFunc(p.Detail.Parts, func(part *Part) bool { return part != nil })
		if isFirst && !isFiner && p.Time == end && !p.hasDetail() {
			buckets = append(buckets, p)
			continue
		}
		if isFirst {
			buckets = append(buckets, &Point{Time: end, Detail: &Detail{}})
		}
		if detail := buckets[len(buckets)-1].Detail; hasDetail {
			detail.Parts = append(detail.Parts, p.Detail.clone().Parts...)
		} else {
			detail.Parts = append(detail.Parts, &Part{Time: p.Time, Revision: p.Revision, Value: p.Value})
		}
	}
	s.Items = buckets
	return nil
}

// validate returns the end of the bucket of a point.
func (p *Point) validate(cycle uint32) (end uint32, err error) {
	if p.Detail != nil {
		for _, part := range p.Detail.Parts {
			if part == nil {
				continue
			}
			if err := part.validate(p.Time); err != nil {
				return 0, err
			}
		}
	}
	return validateSample(int64(p.Time), p.Value, cycle)
}

// merge takes the points of a result of rebucket. It visits only the stored points from the first one sent.
func (s *Series) merge(src *Series) {
	s.adoptKind(src.Kind)
	points := s.sortedPoints()
	split := searchAfter(points, int64(src.Items[0].Time)-1)
	tail := points[split:]
	merged := make([]*Point, 0, len(tail)+len(src.Items))
	lastInserted := -1
	for _, sent := range src.Items {
		var stored *Point
		for ; len(tail) > 0 && timeOf(tail[0]) <= sent.Time; tail = tail[1:] {
			if timeOf(tail[0]) < sent.Time {
				merged = append(merged, tail[0])
			} else {
				stored = tail[0]
			}
		}
		if stored == nil {
			lastInserted = split + len(merged)
		}
		merged = append(merged, s.mergePoint(stored, sent))
	}
	points = append(points[:split], append(merged, tail...)...)
	if lastInserted < 0 {
		lastInserted = len(points) - 1
	}
	s.setSorted(limitLength(points, lastInserted))
	s.recordChange(src.Items[0].Time, src.Items[len(src.Items)-1].Time)
}

// mergePoint returns the point for a bucket, where stored may be nil. It never returns sent.
func (s *Series) mergePoint(stored, sent *Point) *Point {
	merged := Point{Time: sent.Time, Value: sent.Value, Revision: sent.Revision}
	if sent.hasDetail() {
		var parts []*Part
		if stored.hasDetail() {
			parts = stored.Detail.Parts
		}
		merged.Detail = sent.Detail
		merged.Detail.Parts = mergeParts(parts, sent.Detail.Parts, s.Kind)
		merged.updateValue(s.Kind)
	} else if stored != nil && !stored.hasDetail() && isOutdated(sent, stored, s.Kind) {
		return stored
	}
	if stored == nil {
		stored = s.newPoint(sent.Time, sent.Value)
	}
	*stored = merged
	return stored
}
