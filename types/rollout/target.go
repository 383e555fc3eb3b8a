package rollout

import (
	"errors"
	"fmt"
	"math"
	"time"
)

const maxDuration = time.Duration(math.MaxInt64)

// FractionSpec is one step: hold a fraction of the traffic for a duration.
type FractionSpec struct {
	Duration        Duration `json:"duration,omitempty,omitzero"`
	TrafficFraction float64  `json:"traffic_fraction,omitempty,omitzero"`
}

func (f FractionSpec) duration() time.Duration { return time.Duration(max(f.Duration, 0)) }

// TargetFn is the steps of a rollout. After the last one the fraction is 1.
type TargetFn struct {
	Fractions []FractionSpec `json:"fractions,omitempty"`
}

// Stepped holds each of the fractions for the same time.
func Stepped(hold time.Duration, fractions ...float64) (TargetFn, error) {
	var t TargetFn
	for _, fraction := range fractions {
		t.Fractions = append(t.Fractions, FractionSpec{Duration(hold), fraction})
	}
	if err := t.Validate(); err != nil {
		return TargetFn{}, err
	}
	return t, nil
}

// MaxLinearSteps is the most steps that Linear makes.
const MaxLinearSteps = 10_000

// Linear rises in equal steps, the last of which holds 1, over the total time.
func Linear(total time.Duration, steps int) (TargetFn, error) {
	if steps < 1 || steps > MaxLinearSteps || total < 0 {
		return TargetFn{}, fmt.Errorf("steps (%d) must be in [1, %d] and total (%v) must not be negative", steps, MaxLinearSteps, total)
	}
	t := TargetFn{make([]FractionSpec, steps)}
	for i := range steps {
		t.Fractions[i] = FractionSpec{Duration(total) / Duration(steps), float64(i+1) / float64(steps)}
	}
	t.Fractions[steps-1].Duration += Duration(total) % Duration(steps)
	return t, nil
}

// Validate returns an error unless every fraction is from 0 to 1, no duration is
// negative, and their sum fits a time.Duration.
func (t TargetFn) Validate() error {
	remaining := Duration(maxDuration)
	for i, step := range t.Fractions {
		err := checkFraction(step.TrafficFraction)
		switch {
		case step.Duration < 0:
			err = fmt.Errorf("the duration %v is negative", step.Duration)
		case step.Duration > remaining:
			err = errors.New("the total duration overflows time.Duration")
		}
		if err != nil {
			return fmt.Errorf("fractions[%d]: %w", i, err)
		}
		remaining -= step.Duration
	}
	return nil
}

func checkFraction(f float64) error {
	if f >= 0 && f <= 1 {
		return nil
	}
	return fmt.Errorf("the fraction %v is not in [0, 1]", f)
}

// addSaturating adds d to sum if d is positive, and stops at maxDuration.
func addSaturating[D ~int64](sum D, d time.Duration) D {
	return sum + D(min(max(d, 0), maxDuration-time.Duration(max(sum, 0))))
}

// Length returns how long the steps take.
func (t TargetFn) Length() (sum time.Duration) {
	for _, step := range t.Fractions {
		sum = addSaturating(sum, step.duration())
	}
	return sum
}

// TargetFraction returns the fraction at d after the start. A boundary belongs
// to the later step.
func (t TargetFn) TargetFraction(d time.Duration) float64 {
	for _, step := range t.Fractions {
		if d < step.duration() {
			return step.TrafficFraction
		}
		d -= step.duration()
	}
	return 1
}

// ChangeTimes returns the times after start at which the fraction changes.
func (t TargetFn) ChangeTimes(start time.Time) (times []time.Time) {
	end, current := start, 0.0
	recordFraction := func(fraction float64) {
		if end.After(start) && fraction != current {
			times = append(times, end)
		}
		current = fraction
	}
	for _, step := range t.Fractions {
		if step.Duration > 0 {
			recordFraction(step.TrafficFraction)
			end = end.Add(step.duration())
		}
	}
	recordFraction(1)
	return times
}
