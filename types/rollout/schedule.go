package rollout

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// ErrNotReady is the error for advancing a schedule whose step is incomplete.
var ErrNotReady = errors.New("the step has time remaining, or the schedule is done")

// Schedule is a position in a TargetFn. It advances by the time that a fraction
// was applied, not by wall-clock time. A nil or zero Schedule is done.
// Decoding rejects a state that the methods cannot produce.
type Schedule struct {
	TargetFn        validTargetFn   `json:"target_fn"`
	Index           StepIndex       `json:"index,omitempty,omitzero"`            // of the current step
	AppliedDuration ElapsedDuration `json:"applied_duration,omitempty,omitzero"` // in that step
}

// NewSchedule starts at the first step of a copy of t, if that is valid.
func NewSchedule(t TargetFn) (*Schedule, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	return &Schedule{TargetFn: validTargetFn{TargetFn{slices.Clone(t.Fractions)}}}, nil
}

// Done reports whether the last step is over.
func (s *Schedule) Done() bool {
	return s == nil || max(s.Index, 0) >= StepIndex(len(s.TargetFn.Fractions))
}

func (s *Schedule) currentStep() FractionSpec { return s.TargetFn.Fractions[max(s.Index, 0)] }

// Fraction returns the current step's fraction, or 1 when done.
func (s *Schedule) Fraction() float64 {
	if s.Done() {
		return 1
	}
	return s.currentStep().TrafficFraction
}

// Remaining returns how much longer the current step must be applied, or the
// largest Duration when done.
func (s *Schedule) Remaining() time.Duration {
	if s.Done() {
		return maxDuration
	}
	return max(s.currentStep().duration()-time.Duration(max(s.AppliedDuration, 0)), 0)
}

// Ready reports whether the current step has been applied for its full duration.
func (s *Schedule) Ready() bool { return s.Remaining() == 0 }

// Advance moves a ready schedule to its next step. Surplus time is not carried
// over, since that step's fraction was not applied during it.
func (s *Schedule) Advance() error {
	switch {
	case !s.Ready():
		return ErrNotReady
	case s.Index < 0:
		return fmt.Errorf("the schedule's index %d is negative", s.Index)
	}
	s.Index, s.AppliedDuration = s.Index+1, 0
	return nil
}

func (s *Schedule) skipToEnd() { s.Index, s.AppliedDuration = StepIndex(len(s.TargetFn.Fractions)), 0 }

// IncrementAppliedDuration records that the current fraction was applied for d
// more. A negative d is an error.
func (s *Schedule) IncrementAppliedDuration(d time.Duration) error {
	if d < 0 {
		return fmt.Errorf("the applied duration %v is negative", d)
	}
	if s != nil {
		s.AppliedDuration = addSaturating(s.AppliedDuration, d)
	}
	return nil
}
