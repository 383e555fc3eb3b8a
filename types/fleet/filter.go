package fleet

import (
	"encoding/json"
	"encoding/json/jsontext"
	"fmt"
	"iter"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// Entries is a list of shadows, as [shadow.Store.List] returns it.
type Entries = iter.Seq2[shadow.Entry, error]

// WithLabels returns the entries whose [shadow.Shadow.Labels] match selector.
func WithLabels(entries Entries, selector labels.Selector) Entries {
	return filterEntries(entries, func(s *shadow.Shadow) bool { return selector.MatchesSet(s.Labels) })
}

// WithReported returns the entries whose report has value at a JSON Pointer, such
// as "v2.4.3" at /core/binVersion. Values compare as in package diff. A malformed
// pointer, or a value without a JSON form, is yielded as an error.
func WithReported[T any](entries Entries, pointer string, value T) Entries {
	expected, err := json.Marshal(value)
	if !jsontext.Pointer(pointer).IsValid() {
		err = fmt.Errorf("%q is not a JSON Pointer, such as /core/binVersion", pointer)
	}
	if err != nil {
		return func(yield func(shadow.Entry, error) bool) { yield(shadow.Entry{}, err) }
	}
	return filterEntries(entries, func(s *shadow.Shadow) bool {
		actual, found := s.Reported.Get(pointer)
		if !found {
			return false
		}
		same, _ := diff.EqualJSON(expected, actual) // an expected value that is too deep equals nothing
		return same
	})
}

func filterEntries(entries Entries, matches func(*shadow.Shadow) bool) Entries {
	return func(yield func(shadow.Entry, error) bool) {
		for entry, err := range entries {
			if (err != nil || matches(&entry.Shadow)) && !yield(entry, err) {
				return
			}
		}
	}
}
