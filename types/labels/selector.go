// Package labels selects nodes by their labels, with the syntax and meaning of
// Kubernetes:
//
//	zone in (east, west), tier != test, gpu, !retired, cores > 4
//
// All requirements must hold. != and notin also match where the key is absent,
// and > and < compare integers.
package labels

import (
	"iter"
	"slices"
	"strconv"
)

// Selector is a parsed label selector. The zero value matches everything. It is
// immutable and safe for concurrent use.
type Selector struct {
	text         string
	requirements []Requirement
}

// Operator is the test that a Requirement applies to one label.
type Operator uint8

// The operators. = and == are In with one value, and != is NotIn with one.
const (
	Exists Operator = iota
	DoesNotExist
	In
	NotIn
	GreaterThan
	LessThan
)

// Requirement is one comma-separated part of a Selector.
type Requirement struct {
	key      string
	operator Operator
	values   []string // of In and NotIn: sorted and unique
	limit    int64    // of GreaterThan and LessThan
}

// Key returns the key of the label to test.
func (r Requirement) Key() string { return r.key }

// Operator returns the test.
func (r Requirement) Operator() Operator { return r.operator }

// Values yields the values of In and NotIn, sorted and each once.
func (r Requirement) Values() iter.Seq[string] { return slices.Values(r.values) }

// Limit returns the integer of GreaterThan and LessThan.
func (r Requirement) Limit() int64 { return r.limit }

// Matches reports whether the label under Key satisfies r.
func (r Requirement) Matches(value string, present bool) bool {
	switch r.operator {
	case Exists, DoesNotExist:
		return present == (r.operator == Exists)
	case In, NotIn:
		return (present && slices.Contains(r.values, value)) == (r.operator == In)
	}
	if !present {
		return false
	}
	n, err := strconv.ParseInt(value, 10, 64)
	return err == nil && n != r.limit && (n > r.limit) == (r.operator == GreaterThan)
}

// Matches reports whether labels satisfy every requirement.
func (s Selector) Matches(labels map[string]string) bool {
	for i := range s.requirements {
		r := &s.requirements[i]
		if value, present := labels[r.key]; !r.Matches(value, present) {
			return false
		}
	}
	return true
}

// MatchesSet is Matches for a Set.
func (s Selector) MatchesSet(labels Set) bool {
	return !slices.ContainsFunc(s.requirements, func(r Requirement) bool { return !r.Matches(labels.Get(r.key)) })
}

// Requirements yields the requirements in the order of the text.
func (s Selector) Requirements() iter.Seq[Requirement] { return slices.Values(s.requirements) }

// IsZero reports whether s has no requirements, and so matches everything.
func (s Selector) IsZero() bool { return len(s.requirements) == 0 }

// String returns the text that s was parsed from.
func (s Selector) String() string { return s.text }

// MarshalText is String.
func (s Selector) MarshalText() ([]byte, error) { return []byte(s.text), nil }

// UnmarshalText is [ParseSelector].
func (s *Selector) UnmarshalText(text []byte) error {
	parsed, err := ParseSelector(string(text))
	if err == nil {
		*s = parsed
	}
	return err
}
