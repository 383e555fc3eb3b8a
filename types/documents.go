package types

import "github.com/fleetspec/fleetspec/diff"

// ErrJSONLevelExceedsLimit is [diff.ErrTooDeep] under Baetyl's name.
var ErrJSONLevelExceedsLimit = diff.ErrTooDeep

// Desire is the state that a server requests for a node. It may hold any
// value that has a JSON form; package [diff] has the rules.
type Desire map[string]any

// Report is the state that a node reports.
type Report map[string]any

// Delta is an RFC 7396 merge patch, in which null deletes.
type Delta map[string]any

// Diff returns what is desired and not yet reported. It holds no nulls outside
// arrays, and is empty, never nil, once the report matches.
func (d Desire) Diff(reported Report) (Desire, error) { return diff.Pending(reported, d) }

// DiffWithNil returns the patch that turns the report into the desire, with a
// null for everything that only the report has.
func (d Desire) DiffWithNil(report Report) (Delta, error) { return diff.Between(report, d) }

// Patch returns a new desire with delta applied.
func (d Desire) Patch(delta Delta) (Desire, error) { return diff.Patch(d, delta) }

// Patch returns a new report with delta applied.
func (r Report) Patch(delta Delta) (Report, error) { return diff.Patch(r, delta) }

// Merge copies desired into d, which must not be nil. It never deletes, and
// after an error d is unchanged.
func (d Desire) Merge(desired Desire) error { return diff.Merge(d, desired) }

// Merge copies reported into r, which must not be nil. It never deletes, and
// after an error r is unchanged.
func (r Report) Merge(reported Report) error { return diff.Merge(r, reported) }
