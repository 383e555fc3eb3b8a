package shadow

import (
	"slices"

	"github.com/fleetspec/fleetspec/diff"
)

// DefaultMaxBytes limits the document of each side.
const DefaultMaxBytes = 1 << 20

// Option adjusts a write or a delta.
type Option func(*settings)

type settings struct {
	conditional      bool
	revision         uint64
	maxBytes         int
	compare          []diff.Option
	hasCustomCompare bool
}

// ListsByName is the default comparison: apps, sysapps and devices by name, in
// any order.
func ListsByName() diff.Option { return listsByName[0] }

var listsByName = []diff.Option{diff.ByKey("name", namedLists...)}

func applyOptions(opts []Option) settings {
	config := settings{maxBytes: DefaultMaxBytes, compare: listsByName}
	for _, opt := range opts {
		if opt != nil {
			opt(&config)
		}
	}
	return config
}

// IfRevision makes a write fail with a [*ConflictError] unless the state is at
// that revision.
func IfRevision(revision uint64) Option {
	return func(s *settings) { s.conditional, s.revision = true, revision }
}

// MaxBytes replaces DefaultMaxBytes, if n is positive. A write whose result is
// larger fails with a [*TooLargeError].
func MaxBytes(n int) Option {
	return func(s *settings) {
		if n > 0 {
			s.maxBytes = n
		}
	}
}

// Compare replaces the default comparison, which takes apps, sysapps and devices
// by name in any order. With no arguments, the order of every list counts.
func Compare(opts ...diff.Option) Option {
	opts = slices.Clone(opts)
	return func(s *settings) { s.compare, s.hasCustomCompare = opts, true }
}
