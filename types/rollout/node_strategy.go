package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/types/labels"
)

// DefaultSoak is the default for how long a node must run a version to pass.
const DefaultSoak = 5 * time.Minute

// NodeCount is a number of nodes: either a Count or a Fraction of them.
type NodeCount struct {
	Count    int     `json:"count,omitempty,omitzero"`
	Fraction float64 `json:"fraction,omitempty,omitzero"` // rounded up, so never to zero
}

// resolve returns the number that n stands for among total nodes.
func (n NodeCount) resolve(total int) int {
	if n.Fraction > 0 {
		const roundingError = 1e-9 // 0.07 * 100 is slightly above 7
		return max(int(math.Ceil(n.Fraction*float64(total)-roundingError)), 1)
	}
	return n.Count
}

func (n NodeCount) validate() error {
	switch {
	case n.Count < 0:
		return fmt.Errorf("the count %d is negative", n.Count)
	case n.Count != 0 && n.Fraction != 0:
		return errors.New("count and fraction are mutually exclusive")
	}
	return checkFraction(n.Fraction)
}

// NodeStrategy describes how a version reaches the nodes. The zero value is safe.
type NodeStrategy struct {
	// Canary is a label selector. The nodes that match it are an additional first batch.
	Canary string `json:"canary,omitempty"`
	// Batches are cumulative: how many nodes have the version after each batch, where
	// a fraction is of the online nodes. A last batch takes the rest. Empty means
	// 1 node, 10% and 50%.
	Batches []NodeCount `json:"batches,omitempty"`
	// Soak is how long a batch must run the version; 0 means DefaultSoak.
	Soak Duration `json:"soak,omitempty,omitzero"`
	// ProgressDeadline is how long an online node may take to run the version, and how
	// long offline nodes may halt the rollout; 0 means DefaultProgressDeadline.
	ProgressDeadline Duration `json:"progress_deadline,omitempty,omitzero"`
	// MaxUnavailable is how many online nodes may be updating at once; zero means 25%.
	MaxUnavailable NodeCount `json:"max_unavailable"`
	// MaxFailures is how many nodes may fail without a rollback. A fraction is of
	// the nodes that were given the version.
	MaxFailures NodeCount `json:"max_failures"`
	// MaxOffline is how many nodes may go offline between being given the version and
	// the end of their soak before the rollout halts; zero means 10% of all nodes.
	MaxOffline NodeCount `json:"max_offline"`
}

// Validate returns an error that names each invalid field.
func (s NodeStrategy) Validate() error {
	var errs []error
	addError := func(field string, err error) {
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", field, err))
		}
	}
	_, err := labels.ParseSelector(s.Canary)
	addError("canary", err)
	var largest NodeCount
	for i, size := range s.Batches {
		err := size.validate()
		if err == nil && size.Count <= largest.Count && size.Fraction <= largest.Fraction {
			err = errors.New("sizes are cumulative, so each must be positive and larger than those before it")
		}
		addError(fmt.Sprintf("batches[%d]", i), err)
		largest = NodeCount{max(largest.Count, size.Count), max(largest.Fraction, size.Fraction)}
	}
	if s.Soak < 0 || s.ProgressDeadline < 0 {
		errs = append(errs, fmt.Errorf("soak (%v) and progress_deadline (%v) must not be negative", s.Soak, s.ProgressDeadline))
	}
	addError("max_unavailable", s.MaxUnavailable.validate())
	addError("max_failures", s.MaxFailures.validate())
	addError("max_offline", s.MaxOffline.validate())
	return errors.Join(errs...)
}

// applyDefaults returns a copy of s with every default filled in and the last
// batch explicit. A saved rollout thus keeps its settings in any release.
func (s NodeStrategy) applyDefaults() NodeStrategy {
	if s.Batches = slices.Clone(s.Batches); len(s.Batches) == 0 {
		s.Batches = []NodeCount{{Count: 1}, {Fraction: 0.1}, {Fraction: 0.5}}
	}
	if s.Batches[len(s.Batches)-1].Fraction != 1 {
		s.Batches = append(s.Batches, NodeCount{Fraction: 1})
	}
	s.Soak = cmp.Or(s.Soak, Duration(DefaultSoak))
	s.ProgressDeadline = cmp.Or(s.ProgressDeadline, Duration(DefaultProgressDeadline))
	s.MaxUnavailable = cmp.Or(s.MaxUnavailable, NodeCount{Fraction: 0.25})
	s.MaxOffline = cmp.Or(s.MaxOffline, NodeCount{Fraction: 0.1})
	return s
}

// listBatchSizes returns the size of each batch. That of the canary batch is zero.
func (s NodeStrategy) listBatchSizes() []NodeCount {
	if s.Canary != "" {
		return slices.Concat([]NodeCount{{}}, s.Batches)
	}
	return s.Batches
}

// newSchedule returns a schedule with one step of the soak time for each batch.
func (s NodeStrategy) newSchedule() (*Schedule, error) {
	var t TargetFn
	for _, size := range s.listBatchSizes() {
		t.Fractions = append(t.Fractions, FractionSpec{s.Soak, size.Fraction})
	}
	return NewSchedule(t)
}
