package stats

import (
	"math"
	"math/bits"
)

// An int128 is a two's complement sum that cannot overflow.
type int128 struct{ high, low uint64 }

func (x int128) add(v int64) int128 {
	low, carry := bits.Add64(x.low, uint64(v), 0)
	return int128{x.high + uint64(v>>63) + carry, low}
}

// saturate returns the nearest int64.
func (x int128) saturate() int64 {
	if v := int64(x.low); uint64(v>>63) == x.high {
		return v
	}
	if int64(x.high) < 0 {
		return math.MinInt64
	}
	return math.MaxInt64
}

// divide returns x/count truncated toward zero, where x is the sum of at most count values.
func (x int128) divide(count uint64) int64 {
	sign := int64(1)
	if int64(x.high) < 0 {
		low, borrow := bits.Sub64(0, x.low, 0)
		x, sign = int128{-x.high - borrow, low}, -1
	}
	quotient, _ := bits.Div64(x.high, x.low, count)
	return sign * int64(quotient)
}

// meanOf returns the truncated mean of the points or, with useDetail, of their samples.
func meanOf(points []*Point, useDetail bool) (mean int64, ok bool) {
	var sum int128
	var count uint64
	for _, p := range points {
		if useDetail && p.hasDetail() {
			for _, part := range p.Detail.Parts {
				if part != nil {
					summary := part.toSummary()
					sum, count = sum.add(summary.Sum), count+uint64(summary.Count)
				}
			}
		} else if p != nil {
			sum, count = sum.add(p.Value), count+1
		}
	}
	if count == 0 {
		return 0, false
	}
	return sum.divide(count), true
}

// computeIncrease returns a counter's increase between two samples. A decrease is a reset to zero.
func computeIncrease(previous, current int64) int64 {
	if current < previous {
		return current
	}
	return current - previous
}

func addSaturating(a, b int64) int64 { return int128{}.add(a).add(b).saturate() }

// An accumulator aggregates samples in time order, one window after another.
type accumulator struct {
	count            uint64
	sum              int128
	minimum, maximum int64
	increase         int64
	seconds          uint32 // over which increase accrued

	// The newest sample that is not negative, also from an earlier window.
	hasLast  bool
	last     int64
	lastTime uint32
}

func (a *accumulator) startWindow() {
	*a = accumulator{hasLast: a.hasLast, last: a.last, lastTime: a.lastTime}
}

func (a *accumulator) addPoints(points []*Point) {
	for _, p := range points {
		if p.hasDetail() {
			for _, part := range p.Detail.Parts {
				if part != nil {
					a.addPart(part)
				}
			}
		} else if p != nil {
			a.addPart(&Part{Time: p.Time, Value: p.Value})
		}
	}
}

func (a *accumulator) addPart(part *Part) {
	p := part.toSummary()
	if a.count == 0 {
		a.minimum, a.maximum = p.Min, p.Max
	}
	a.count, a.sum = a.count+uint64(p.Count), a.sum.add(p.Sum)
	a.minimum, a.maximum = min(a.minimum, p.Min), max(a.maximum, p.Max)
	// A late sample between those of a summary is within that summary's increase.
	if p.Min < 0 || a.hasLast && p.Start <= a.lastTime {
		return
	}
	from := p.Start
	if a.hasLast {
		a.increase, from = addSaturating(a.increase, computeIncrease(a.last, p.First)), a.lastTime
	}
	a.increase, a.seconds = addSaturating(a.increase, p.Increase), a.seconds+p.Time-from
	a.hasLast, a.last, a.lastTime = true, p.Value, p.Time
}
