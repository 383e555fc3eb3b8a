package rollout

import (
	"errors"
	"fmt"
	"time"
)

// DefaultWaitFraction is the part of each wave that is spent monitoring, after its ramp.
const DefaultWaitFraction = 0.2

const maxWaves = 4

// Plan is the waves of a rollout, in order.
type Plan struct {
	Waves []Wave `json:"waves,omitempty"`
}

// Wave is locations that ramp up together, and how long to monitor them afterwards.
type Wave struct {
	Locations []string `json:"locations,omitempty"`
	TargetFn  TargetFn `json:"target_fn"`
	Wait      Duration `json:"wait,omitempty,omitzero"`
}

// NewPlan spreads a rollout over at most four waves of equal length. The first
// location is the first wave, and the others join the later waves round-robin. Each
// wave ramps through 10, 25, 50, 75 and 100%, then waits for waitFraction (0 to
// 0.8) of its time. The last wait is longer by actuationDelay, the time that
// clients may keep using old routes.
func NewPlan(total time.Duration, locations []string, waitFraction float64, actuationDelay time.Duration) (Plan, error) {
	switch {
	case total < 0 || actuationDelay < 0 || total > maxDuration-actuationDelay:
		return Plan{}, fmt.Errorf("total %v and actuationDelay %v must not be negative or overflow", total, actuationDelay)
	case !(waitFraction >= 0 && waitFraction <= 0.8):
		return Plan{}, fmt.Errorf("waitFraction %v is not in [0, 0.8]", waitFraction)
	}
	waves := make([]Wave, min(len(locations), maxWaves))
	for i := range waves {
		length := total / time.Duration(len(waves))
		waves[i].Wait = Duration(float64(length) * waitFraction)
		waves[i].TargetFn, _ = Stepped((length-time.Duration(waves[i].Wait))/5, 0.1, 0.25, 0.5, 0.75, 1) // valid by construction
	}
	for i, location := range locations {
		if i > 0 {
			i = 1 + (i-1)%(len(waves)-1)
		}
		waves[i].Locations = append(waves[i].Locations, location)
	}
	if err := (Plan{waves}).Validate(); err != nil {
		return Plan{}, err
	}
	waves[len(waves)-1].Wait += Duration(actuationDelay)
	return Plan{waves}, nil
}

// Validate returns an error unless there are waves, each with locations and valid
// steps, and no location is repeated.
func (p Plan) Validate() error {
	if len(p.Waves) == 0 {
		return errors.New("a plan requires at least one location")
	}
	seen := map[string]bool{}
	for i, wave := range p.Waves {
		if len(wave.Locations) == 0 || len(wave.TargetFn.Fractions) == 0 || wave.Wait < 0 {
			return fmt.Errorf("waves[%d] requires a location, a step and a non-negative wait", i)
		}
		if err := wave.TargetFn.Validate(); err != nil {
			return fmt.Errorf("waves[%d].target_fn.%w", i, err)
		}
		for _, location := range wave.Locations {
			if location == "" || seen[location] {
				return fmt.Errorf("waves[%d]: the location %q is empty or repeated", i, location)
			}
			seen[location] = true
		}
	}
	return nil
}
