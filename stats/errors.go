package stats

import (
	"errors"
	"fmt"
	"unicode/utf8"
)

// The causes of a rejected sample or query, for use with [errors.Is].
var (
	// ErrLate is a Set for a bucket before the current one of its series; see [Feed.Set].
	ErrLate = errors.New("late sample")
	// ErrNegative is a value below zero.
	ErrNegative = errors.New("negative value")
	// ErrOutOfRange is a time, a sum or a query's result that does not fit.
	ErrOutOfRange = errors.New("out of range")
	// ErrName is a name that neither JSON nor protobuf can encode.
	ErrName = errors.New("name is not valid UTF-8")
	// ErrLimit is a new series beyond [MaxSeries], or a name longer than [MaxNameLength].
	ErrLimit = errors.New("limit exceeded")
)

func newSampleError(name string, t int64, cause error) error {
	return fmt.Errorf("stats: series %.128q at %d: %w", name, t, cause)
}

// The limits on new series. A decoded feed that exceeds them keeps its series, and they stay writable.
const (
	// MaxSeries is the maximum series count of a feed or a page.
	MaxSeries = 10_000
	// MaxNameLength is the maximum length of a series name in bytes.
	MaxNameLength = 1024
)

// validateSample returns the bucket end for time t, or an error if t or v is out of range.
func validateSample(t, v int64, cycle uint32) (uint32, error) {
	if v < 0 {
		return 0, fmt.Errorf("%w %d", ErrNegative, v)
	}
	return bucketEnd(t, cycle)
}

// checkNewSeries returns an error unless a list of seriesCount series can take one with that name.
func checkNewSeries(name string, seriesCount int) error {
	switch {
	case len(name) > MaxNameLength:
		return fmt.Errorf("%w: the name has %d bytes, the maximum is %d", ErrLimit, len(name), MaxNameLength)
	case !utf8.ValidString(name):
		return ErrName
	case seriesCount >= MaxSeries:
		return fmt.Errorf("%w: the maximum is %d series", ErrLimit, MaxSeries)
	}
	return nil
}
