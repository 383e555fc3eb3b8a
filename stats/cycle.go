package stats

import (
	"fmt"
	"math"
	"slices"
	"time"
)

const (
	hour = 3600
	day  = 24 * hour
)

// The supported cycles, in seconds. Each divides a day.
var (
	queryCycles  = []uint32{60, 120, 300, 600, 900, 1200, 1800, hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day}
	sampleCycles = slices.Concat([]uint32{1, 3, 5, 10, 15, 20, 30}, queryCycles)
	indexCycles  = []uint32{60, 600, hour}
)

// selectCycle returns the longest of cycles that is at most requested, or else the shortest.
func selectCycle(cycles []uint32, requested int64) uint32 {
	for _, c := range slices.Backward(cycles) {
		if int64(c) <= requested {
			return c
		}
	}
	return cycles[0]
}

func toSeconds(d time.Duration) int64 { return int64(d / time.Second) }

func isValidTime(t int64) bool { return t >= 0 && t <= math.MaxUint32 }

// bucketEnd rounds t up to a multiple of cycle, where 0 counts as 1.
func bucketEnd(t int64, cycle uint32) (uint32, error) {
	if isValidTime(t) {
		end := t
		if r := uint32(t) % max(cycle, 1); r > 0 {
			end += int64(cycle - r)
		}
		if isValidTime(end) {
			return uint32(end), nil
		}
	}
	return 0, fmt.Errorf("%w: the bucket must end between 1970 and February 2106", ErrOutOfRange)
}
