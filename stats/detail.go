package stats

import (
	"cmp"
	"fmt"
	"slices"
)

// A Detail is the samples of a finer feed in one bucket. With it a sample that is merged twice
// counts once, and queries return what they return on the finer feed.
type Detail struct {
	// Parts is ordered by the time of each part's first sample.
	Parts []*Part `json:"parts,omitempty" toml:"parts,omitempty" protobuf:"bytes,1,rep,name=parts,proto3"`
}

// A Part is one sample or, if Count is above 1, the summary of that many samples at equal
// intervals from Start to Time. Time, Value and Revision are those of the last sample.
type Part struct {
	Time     uint32 `json:"time,omitempty,omitzero" toml:"time,omitempty" protobuf:"varint,1,opt,name=time,proto3"`
	Revision uint32 `json:"rev,omitempty,omitzero" toml:"rev,omitempty" protobuf:"varint,2,opt,name=rev,proto3"`
	Value    int64  `json:"value,omitempty,omitzero" toml:"value,omitempty" protobuf:"varint,3,opt,name=value,proto3"`

	Count uint32 `json:"count,omitempty,omitzero" toml:"count,omitempty" protobuf:"varint,4,opt,name=count,proto3"`
	Start uint32 `json:"start,omitempty,omitzero" toml:"start,omitempty" protobuf:"varint,5,opt,name=start,proto3"`
	First int64  `json:"first,omitempty,omitzero" toml:"first,omitempty" protobuf:"varint,6,opt,name=first,proto3"`
	Min   int64  `json:"min,omitempty,omitzero" toml:"min,omitempty" protobuf:"varint,7,opt,name=min,proto3"`
	Max   int64  `json:"max,omitempty,omitzero" toml:"max,omitempty" protobuf:"varint,8,opt,name=max,proto3"`
	Sum   int64  `json:"sum,omitempty,omitzero" toml:"sum,omitempty" protobuf:"varint,9,opt,name=sum,proto3"`
	// Increase is the increase of a counter from First to Value, resets included.
	Increase int64 `json:"increase,omitempty,omitzero" toml:"increase,omitempty" protobuf:"varint,10,opt,name=increase,proto3"`
}

func (d *Detail) clone() *Detail {
	if d == nil {
		return nil
	}
	c := &Detail{Parts: make([]*Part, 0, len(d.Parts))}
	for _, p := range d.Parts {
		if p != nil {
			c.Parts = append(c.Parts, new(*p))
		}
	}
	return c
}

func (p *Point) hasDetail() bool {
	return p != nil && p.Detail != nil && len(p.Detail.Parts) > 0
}

// toSummary returns p with the summary fields set, also for one sample.
func (p *Part) toSummary() Part {
	if p.Count > 1 {
		return *p
	}
	v := p.Value
	return Part{Time: p.Time, Revision: p.Revision, Value: v, Count: 1, Start: p.Time, First: v, Min: v, Max: v, Sum: v}
}

func (p *Part) toPoint() *Point { return &Point{Time: p.Time, Value: p.Value, Revision: p.Revision} }

func (p *Part) startTime() uint32 {
	if p.Count > 1 {
		return p.Start
	}
	return p.Time
}

// interval returns the seconds between the samples of a summary.
func (p *Part) interval() uint32 { return max((p.Time-p.Start)/(p.Count-1), 1) }

// containsSample reports whether p is a summary that counts a sample at time t.
func (p *Part) containsSample(t uint32) bool {
	return p.Count > 1 && p.Start <= t && t <= p.Time && (t-p.Start)%p.interval() == 0
}

// validate returns an error unless p can be a part of a point at pointTime.
func (p *Part) validate(pointTime uint32) error {
	if lowest := min(p.Value, p.First, p.Min, p.Max, p.Sum, p.Increase); lowest < 0 {
		return fmt.Errorf("%w %d in the detail", ErrNegative, lowest)
	}
	if p.Time > pointTime || p.startTime() > p.Time || p.Count > 1 && p.Count-1 > p.Time-p.Start {
		return fmt.Errorf("%w: the detail has %d samples from %d to %d", ErrOutOfRange, max(p.Count, 1), p.startTime(), p.Time)
	}
	return nil
}

// isOutdated reports whether sent is an earlier state of the sample stored. Add only increases a value.
func isOutdated(sent, stored *Point, kind Kind) bool {
	if sent.Revision != stored.Revision {
		return sent.Revision < stored.Revision
	}
	return kind == KindSum && sent.Value < stored.Value
}

// mergeParts returns the parts of both lists in order, with each sample once. It reuses stored.
func mergeParts(stored, sent []*Part, kind Kind) []*Part {
	all := slices.DeleteFunc(append(stored, sent...), func(p *Part) bool { return p == nil })
	// A summary precedes the samples that it contains.
	compare := func(a, b *Part) int {
		return cmp.Or(cmp.Compare(a.startTime(), b.startTime()), cmp.Compare(b.Time, a.Time))
	}
	slices.SortStableFunc(all, compare)
	merged := all[:0]
	var widest *Part // the part that ends last
	for _, p := range all {
		if n := len(merged); n > 0 && compare(merged[n-1], p) == 0 {
			if previous := merged[n-1]; p.Count > previous.Count || p.Count == previous.Count && !isOutdated(p.toPoint(), previous.toPoint(), kind) {
				*previous = *p
			}
		} else if widest == nil || !widest.containsSample(p.startTime()) {
			merged = append(merged, p)
			if widest == nil || p.Time > widest.Time {
				widest = p
			}
		}
	}
	clear(all[len(merged):])
	return merged
}

// updateValue derives the value of a point from its parts.
func (p *Point) updateValue(kind Kind) {
	var total accumulator
	total.addPoints([]*Point{p})
	if p.Value = total.last; kind == KindSum {
		p.Value = total.sum.saturate()
	}
}

// summarizeOldParts follows a merge of the buckets from first to last. It summarizes the parts that
// are more than MaxPoints samples before last, which an agent no longer holds. Before first it stops
// at a bucket that it cannot shorten.
func (s *Series) summarizeOldParts(first, last uint32) {
	var changed timeRange
	remaining := MaxPoints
	for _, p := range slices.Backward(s.Items[:searchAfter(s.Items, int64(last))]) {
		if !p.hasDetail() {
			remaining--
			continue
		}
		parts := p.Detail.Parts
		oldCount := len(parts) - max(remaining, 0)
		remaining -= len(parts)
		if oldCount <= 0 {
			continue
		}
		if summarized := summarizeParts(parts[:oldCount]); len(summarized) < oldCount {
			p.Detail = &Detail{Parts: append(summarized, parts[oldCount:]...)}
			changed = timeRange{p.Time, max(changed.last, p.Time)}
		} else if p.Time < first && oldCount == len(parts) {
			break
		}
	}
	if changed.last > 0 {
		s.recordChange(changed.first, changed.last)
	}
}

// summarizeParts joins each run of three or more samples at equal intervals. A longer interval
// ends the run, so that a late sample for it is still recognized as new.
func summarizeParts(parts []*Part) (summarized []*Part) {
	if len(parts) < 2 || slices.Contains(parts, nil) {
		return parts
	}
	for len(parts) > 0 {
		run, partCount := parts[0].toSummary(), 1
		for partCount < len(parts) && run.extend(parts[partCount].toSummary()) {
			partCount++
		}
		if run.Count < 3 {
			summarized, parts = append(summarized, parts[0]), parts[1:]
		} else {
			summarized, parts = append(summarized, new(run)), parts[partCount:]
		}
	}
	return summarized
}

// extend appends the summary next to the summary p, if the intervals are equal and the sum fits.
func (p *Part) extend(next Part) bool {
	interval := next.Start - p.Time
	if next.Start <= p.Time || p.Count > 1 && p.interval() != interval || next.Count > 1 && next.interval() != interval || p.Sum+next.Sum < p.Sum {
		return false
	}
	p.Increase = addSaturating(addSaturating(p.Increase, computeIncrease(p.Value, next.First)), next.Increase)
	p.Time, p.Value, p.Revision = next.Time, next.Value, next.Revision
	p.Count, p.Sum = p.Count+next.Count, p.Sum+next.Sum
	p.Min, p.Max = min(p.Min, next.Min), max(p.Max, next.Max)
	return true
}
