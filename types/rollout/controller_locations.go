package rollout

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// ErrUnknownLocation is wrapped by the error for removing a location that has
// never reported and is in no plan.
var ErrUnknownLocation = errors.New("unknown location")

// RemoveLocation takes a location out of the public traffic and out of every
// plan, so that no rollout waits for it. A version that has no other location
// moves to the history. If the location reports again, it is told to stop the
// versions that it had. A later submission may name it again.
func (c Controller) RemoveLocation(name string) (Controller, error) {
	next := c
	next.detachRollouts()
	_, known := c.Locations[name]
	configs, removedBefore := c.RemovedLocations[name]
	configs = slices.Clip(configs)
	for i := range next.Rollouts {
		r := &next.Rollouts[i]
		waveIndex := slices.IndexFunc(r.Plan.Waves, func(w Wave) bool { return slices.Contains(w.Locations, name) })
		if waveIndex < 0 {
			continue
		}
		if known = true; waveIndex <= r.Wave {
			configs = append(configs, r.Config)
		}
		r.removeLocation(waveIndex, name)
	}
	if !known && !removedBefore {
		return c, fmt.Errorf("%w %q", ErrUnknownLocation, name)
	}
	next.archiveRollouts(func(r *Rollout) bool { return len(r.Plan.Waves) == 0 })
	next.Locations, next.RemovedLocations = maps.Clone(c.Locations), maps.Collect(maps.All(c.RemovedLocations))
	delete(next.Locations, name)
	next.RemovedLocations[name] = configs
	return next, nil
}

func (r *Rollout) removeLocation(waveIndex int, name string) {
	waves := slices.Clone(r.Plan.Waves)
	wave := &waves[waveIndex]
	wave.Locations = slices.DeleteFunc(slices.Clone(wave.Locations), func(location string) bool { return location == name })
	if len(wave.Locations) == 0 {
		waves = slices.Delete(waves, waveIndex, waveIndex+1)
		switch {
		case waveIndex < r.Wave:
			r.Wave--
		case waveIndex == r.Wave && waveIndex > 0: // back to the end of the previous wave, whose health gates the next
			r.Wave, r.Waiting, r.Waited = waveIndex-1, false, waves[waveIndex-1].Wait
		case waveIndex == r.Wave:
			r.Waiting, r.Waited = false, 0
		}
	}
	r.Plan.Waves, r.Replanned, r.Stalled = waves, true, 0
	if len(waves) == 0 && r.isLive() {
		if r.Reason = "its last location, " + name + ", was removed"; r.Phase == RollingOut {
			r.Phase = Aborted
		} else {
			r.Phase = Deleting
		}
	}
}

// pruneRemovedLocations forgets the versions that a removed location has stopped.
func (s *controllerStep) pruneRemovedLocations() {
	s.RemovedLocations = maps.Clone(s.RemovedLocations)
	for name, configs := range s.RemovedLocations {
		isStopped := func(c Config) bool { return s.states[versionKey{name, c.VersionID}].deleted }
		if slices.ContainsFunc(configs, isStopped) {
			s.RemovedLocations[name] = slices.DeleteFunc(slices.Clone(configs), isStopped)
		}
	}
}

func (s *controllerStep) isSilent(location string, at time.Time) bool {
	return at.Sub(s.Locations[location].ReportedAt) > orDefault(s.MaxGap, DefaultMaxGap)
}
