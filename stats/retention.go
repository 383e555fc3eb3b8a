package stats

import (
	"slices"
	"time"
)

// MaxPoints is the maximum length of a series after a write. Exceeding it with a newest point drops
// the oldest MaxPoints/2. Exceeding it with an earlier point drops only the excess, and keeps the
// MaxPoints/2 that end with the point written and the newest MaxPoints/2.
const MaxPoints = 3600

// limitLength applies MaxPoints after a write whose last point has the index written.
func limitLength(points []*Point, written int) []*Point {
	const half = MaxPoints / 2
	excess := len(points) - MaxPoints
	if excess <= 0 {
		return points
	}
	if written == len(points)-1 {
		return slices.Delete(points, 0, (excess+half-1)/half*half)
	}
	// Either the written points are late or the later ones are from a wrong clock.
	oldestCount := min(max(written+1-half, 0), excess)
	points = slices.Delete(points, written+1, written+1+excess-oldestCount)
	clear(points[:oldestCount])
	return points[oldestCount:]
}

// Trim removes the points whose buckets end before cutoff, and the series that become empty.
// Take cutoff from a trusted clock, such as the server's; [Sampler.Trim] needs none.
func (f *Feed) Trim(cutoff time.Time) {
	if f == nil {
		return
	}
	seriesCount := len(f.Items)
	f.Items = slices.DeleteFunc(f.Items, func(s *Series) bool {
		points := s.sortedPoints()
		expiredCount := searchAfter(points, cutoff.Unix()-1)
		if expiredCount == len(points) {
			return true
		}
		if expiredCount > 0 {
			clear(points[:expiredCount])
			if points = points[expiredCount:]; expiredCount > len(points) {
				points = slices.Clone(points) // releases the larger array
			}
			s.setSorted(points)
		}
		return false
	})
	if len(f.Items) != seriesCount {
		f.names.rebuild(f.Items)
	}
}
