package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/internal/clone"
)

// ControllerInput is what was observed since the last step.
type ControllerInput struct {
	// Reports from the distributors, in any order.
	Reports NullableSlice[Report]
	// Applied is the Generations of an earlier output whose Public traffic has been applied.
	Applied NullableMap[int64]
}

// ControllerOutput holds the actions to perform after a step.
type ControllerOutput struct {
	Instructions NullableSlice[Instructions] // one for each location, by name
	Public       TrafficAssignment           // to apply to the public routes
	Generations  NullableMap[int64]          // of each location's part in Public
	// Changed holds the rollouts that this step moved to another phase.
	Changed NullableSlice[Rollout]
}

// Step returns the state at now and the actions to perform. It changes neither c
// nor in. The state shares no memory with in, and the output none with anything.
func (c Controller) Step(now time.Time, in ControllerInput) (Controller, ControllerOutput) {
	next := c
	next.detachRollouts()
	step := controllerStep{Controller: &next, now: now, elapsed: creditedInterval(c.SteppedAt, now, c.MaxGap), before: indexVersionStates(c.Locations)}
	step.applyInput(in)
	if step.states = step.before; len(in.Reports) > 0 {
		step.states = indexVersionStates(next.Locations)
	}

	// Newest first, because a rollout depends on the phases of its successors.
	rolling, active := map[string]bool{}, map[string]string{}
	var changed []Rollout
	for i := range slices.Backward(next.Rollouts) {
		r := &next.Rollouts[i]
		app := r.Config.AppName
		if successor, replaced := active[app]; replaced && r.isLive() {
			r.Phase, r.Reason = Deleting, "replaced by "+successor
		} else if r.Phase == RollingOut {
			step.advanceRollout(r, rolling[app])
		}
		if r.Phase == Active {
			active[app] = r.Config.VersionID
		}
		rolling[app] = rolling[app] || r.Phase == RollingOut
		if r.Phase != c.Rollouts[i].Phase {
			changed = append(changed, *r)
		}
	}
	next.archiveRollouts(step.isRemovable)
	step.pruneRemovedLocations()
	next.Sequence = c.Sequence + 1
	out := step.buildOutput()
	out.Changed, next.SteppedAt = changed, now
	return next, clone.Of(out)
}

type controllerStep struct {
	*Controller
	now            time.Time
	elapsed        time.Duration
	before, states map[versionKey]versionState
}

// versionKey identifies a version in a location.
type versionKey struct{ location, versionID string }

type versionState struct {
	VersionStateAtDistributor
	deleted bool
}

func indexVersionStates(locations map[string]LocationState) map[versionKey]versionState {
	states := map[versionKey]versionState{}
	for name, location := range locations {
		for _, app := range location.Report.Apps {
			for _, v := range app.VersionState {
				states[versionKey{name, v.VersionID}] = versionState{VersionStateAtDistributor: v}
			}
			for _, id := range app.DeletedVersions {
				states[versionKey{name, id}] = versionState{deleted: true}
			}
		}
	}
	return states
}

func (s *controllerStep) applyInput(in ControllerInput) {
	s.Locations = maps.Collect(maps.All(s.Locations))
	for _, report := range in.Reports {
		if location := s.Locations[report.Location]; report.Sequence > location.Report.Sequence {
			location.Report, location.ReportedAt = clone.Of(report), s.now
			s.Locations[report.Location] = location
		}
	}
	for name, generation := range in.Applied {
		if location, known := s.Locations[name]; known {
			location.PublicApplied = max(location.PublicApplied, generation)
			s.Locations[name] = location
		}
	}
}

// locationSummary aggregates the states in the locations of a rollout's started waves.
type locationSummary struct {
	holding, healthy, settled bool // in all of them: recently reported at 100%, good, committed
	progressed                bool // in any
	failure                   string
}

func (s *controllerStep) summarizeLocations(r *Rollout) locationSummary {
	summary := locationSummary{holding: len(r.Plan.Waves) > 0, healthy: true, settled: true}
	for _, wave := range r.startedWaves() {
		for _, name := range wave.Locations {
			key := versionKey{name, r.Config.VersionID}
			state, previous := s.states[key], s.before[key]
			switch {
			case state.Failure != "" || state.Health == HealthBad:
				return locationSummary{failure: cmp.Or(state.Failure, "bad health") + " in " + name}
			case state.deleted:
				return locationSummary{failure: "its id was used before in " + name}
			}
			summary.holding = summary.holding && !s.isSilent(name, s.now) && state.RolloutCompleted && state.Holding
			summary.healthy = summary.healthy && state.Health == HealthGood
			summary.settled = summary.settled && state.Settled
			summary.progressed = summary.progressed || state.IsDeployed != previous.IsDeployed || state.Step != previous.Step || state.StepTime != previous.StepTime
		}
	}
	return summary
}

// advanceRollout advances r by one step. A newer rollout can take the fraction of
// a superseded one, so the deadline of the latter is suspended.
func (s *controllerStep) advanceRollout(r *Rollout, superseded bool) {
	summary := s.summarizeLocations(r)
	if summary.failure != "" {
		r.Phase, r.Reason = Aborted, summary.failure
		return
	}
	wasWaiting := r.Waiting
	if r.Waiting = summary.holding && !r.Paused; r.Waiting && r.advanceWave(wasWaiting, s.elapsed, summary) {
		summary.progressed = true
	}
	if summary.progressed {
		r.Stalled = 0
	} else if !r.Paused && !superseded {
		r.Stalled = addSaturating(r.Stalled, s.elapsed)
	}
	if deadline := orDefault(s.ProgressDeadline, DefaultProgressDeadline); r.Stalled >= Duration(deadline) {
		r.Phase, r.Reason = Aborted, fmt.Sprintf("no progress for %v%s", deadline, s.describeStall(r))
	}
}

// describeStall names the first few locations that r waits for, each with its cause.
func (s *controllerStep) describeStall(r *Rollout) string {
	const maxListed = 3
	var causes []string
	for _, wave := range r.startedWaves() {
		for _, name := range wave.Locations {
			if cause := s.findStallCause(r, name); cause != "" {
				causes = append(causes, " in "+name+": "+cause)
			}
		}
	}
	if len(causes) > maxListed {
		causes = append(causes[:maxListed], fmt.Sprintf(" and in %d more", len(causes)-maxListed))
	}
	return strings.Join(causes, ";")
}

func (s *controllerStep) findStallCause(r *Rollout, location string) string {
	state, reported := s.states[versionKey{location, r.Config.VersionID}]
	switch reportedAt := s.Locations[location].ReportedAt; {
	case reportedAt.IsZero():
		return "the distributor has never reported"
	case s.isSilent(location, s.now):
		return "no report since " + reportedAt.UTC().Format(time.RFC3339)
	case !reported:
		return "the distributor has not received the version"
	case !state.IsDeployed:
		return "the version is not deployed"
	case !state.Holding:
		return cmp.Or(state.BlockedBy, "the fraction is not applied")
	case state.Health != HealthGood:
		return "health is unknown"
	case !state.RolloutCompleted:
		return "the schedule does not advance"
	case r.Settling && !state.Settled:
		return "the distributor has not committed to the version"
	}
	return ""
}

// advanceWave takes a rollout that holds 100% in all its locations through its wave's
// wait to the next wave. Completion takes two rounds, because a report can be stale:
// older versions are removed only when no location can withdraw this one.
func (r *Rollout) advanceWave(wasWaiting bool, elapsed time.Duration, summary locationSummary) (progressed bool) {
	waves := r.startedWaves()
	if remaining := waves[len(waves)-1].Wait - r.Waited; remaining > 0 && !r.Promoted {
		if wasWaiting {
			r.Waited += min(Duration(elapsed), remaining)
		}
		return wasWaiting && elapsed > 0
	}
	switch {
	case !summary.healthy:
		return false
	case len(waves) < len(r.Plan.Waves):
		r.Wave, r.Waiting, r.Waited = len(waves), false, 0
	case !r.Settling:
		r.Settling = true
	case summary.settled:
		r.Phase = Active
	default:
		return false
	}
	return true
}

func (s *controllerStep) isRemovable(r *Rollout) bool {
	for _, wave := range r.startedWaves() {
		for _, name := range wave.Locations {
			if !s.states[versionKey{name, r.Config.VersionID}].deleted {
				return false
			}
		}
	}
	return !r.isLive()
}
