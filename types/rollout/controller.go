package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/internal/clone"
)

// DefaultProgressDeadline is the default for how long a rollout may make no progress.
const DefaultProgressDeadline = 10 * time.Minute

// DefaultHistoryLimit is the default for Controller.HistoryLimit.
const DefaultHistoryLimit = 100

// ErrNotRollingOut is wrapped by the error for a command about a version that is
// unknown, or whose rollout has finished.
var ErrNotRollingOut = errors.New("not rolling out")

// Controller runs rollouts across locations. The zero value is ready. Its
// methods return the next state and leave the receiver as it is; after an error
// they return the same state. Successive states share what did not change, so
// treat the fields below HistoryLimit as read-only, and decode into a zero value.
type Controller struct {
	// ProgressDeadline aborts a rollout that makes no progress for this long,
	// excluding pauses; 0 means DefaultProgressDeadline.
	ProgressDeadline Duration `json:"progress_deadline,omitempty,omitzero"`
	// MaxGap is the most time that one step credits, and the age at which a report
	// is stale and its location silent; 0 means DefaultMaxGap.
	MaxGap Duration `json:"max_gap,omitempty,omitzero"`
	// HistoryLimit is how many aborted rollouts History keeps, and how many
	// others; 0 means DefaultHistoryLimit.
	HistoryLimit int `json:"history_limit,omitempty,omitzero"`

	Rollouts    []Rollout                `json:"rollouts,omitempty"` // oldest first
	Locations   map[string]LocationState `json:"locations,omitempty"`
	Submissions int64                    `json:"submissions,omitempty,omitzero"`
	Sequence    int64                    `json:"sequence,omitempty,omitzero"`
	SteppedAt   time.Time                `json:"stepped_at"`
	// History holds the rollouts that have left Rollouts, in that order.
	History []Rollout `json:"history,omitempty"`
	// RemovedLocations holds, for each removed location, the versions that it may still run.
	RemovedLocations map[string]NullableSlice[Config] `json:"removed_locations,omitempty"`

	submitted *submissionLog // a cache; nil after a step
}

// LocationState is the controller's record of one location.
type LocationState struct {
	Report        Report    `json:"report"` // the newest
	ReportedAt    time.Time `json:"reported_at"`
	PublicApplied int64     `json:"public_applied,omitempty,omitzero"`
}

// Phase is the lifecycle phase of a version.
type Phase string

// The phases. A version in one of the last two moves to the history once every location
// has stopped it.
const (
	RollingOut Phase = "rolling-out"
	Active     Phase = "active"   // every location has committed to it
	Aborted    Phase = "aborted"  // its traffic goes back to the versions before it
	Deleting   Phase = "deleting" // replaced or killed
)

// Rollout is the controller's record of one version.
type Rollout struct {
	Config       Config   `json:"config"`
	Plan         Plan     `json:"plan"`
	SubmissionID int64    `json:"submission_id"`
	Phase        Phase    `json:"phase"`
	Reason       string   `json:"reason,omitempty"` // why it is Aborted or Deleting
	Paused       bool     `json:"paused,omitempty,omitzero"`
	Promoted     bool     `json:"promoted,omitempty,omitzero"`
	Wave         int      `json:"wave,omitempty,omitzero"`      // the last that has started
	Waiting      bool     `json:"waiting,omitempty,omitzero"`   // all so far held 100% at the last step
	Waited       Duration `json:"waited,omitempty,omitzero"`    // in this wave
	Settling     bool     `json:"settling,omitempty,omitzero"`  // the last wait is over; see Control.Settle
	Stalled      Duration `json:"stalled,omitempty,omitzero"`   // since the last progress
	Replanned    bool     `json:"replanned,omitempty,omitzero"` // a location was removed from Plan
}

// Rollout returns a copy of the record of a version, from Rollouts or History.
func (c Controller) Rollout(versionID string) (r Rollout, found bool) {
	if i := c.findRollout(versionID); i >= 0 {
		return clone.Of(c.Rollouts[i]), true
	}
	if i := findVersion(c.History, versionID); i >= 0 {
		return clone.Of(c.History[i]), true
	}
	return r, false
}

func findVersion(rollouts []Rollout, versionID string) int {
	for i := range rollouts {
		if rollouts[i].Config.VersionID == versionID {
			return i
		}
	}
	return -1
}

// Pause holds a rollout at its current fractions. Bad health still aborts it.
func (c Controller) Pause(versionID string) (Controller, error) {
	return c.updateRollout(versionID, func(r *Rollout) { r.Paused = true })
}

// Resume undoes Pause.
func (c Controller) Resume(versionID string) (Controller, error) {
	return c.updateRollout(versionID, func(r *Rollout) { r.Paused = false })
}

// Promote skips the remaining steps, waves and waits, and ends a pause. The
// version must still be deployed and healthy before it gets all traffic.
func (c Controller) Promote(versionID string) (Controller, error) {
	return c.updateRollout(versionID, func(r *Rollout) { r.Paused, r.Promoted, r.Wave = false, true, len(r.Plan.Waves)-1 })
}

// Abort returns a rollout's traffic to the versions before it, and removes it.
func (c Controller) Abort(versionID, reason string) (Controller, error) {
	return c.updateRollout(versionID, func(r *Rollout) { r.Phase, r.Reason = Aborted, reason })
}

func (c Controller) updateRollout(versionID string, change func(*Rollout)) (Controller, error) {
	i := c.findRollout(versionID)
	if i < 0 || c.Rollouts[i].Phase != RollingOut {
		return c, fmt.Errorf("version %q is %w", versionID, ErrNotRollingOut)
	}
	c.detachRollouts()
	change(&c.Rollouts[i])
	return c, nil
}

// Kill removes every version of an application, leaving nothing to serve it.
func (c Controller) Kill(appName string) Controller {
	c.detachRollouts()
	for i := range c.Rollouts {
		if r := &c.Rollouts[i]; r.Config.AppName == appName && r.isLive() {
			r.Phase, r.Reason = Deleting, "killed"
		}
	}
	return c
}

// detachRollouts gives c its own array of records. Their configs and plans stay shared.
func (c *Controller) detachRollouts() { c.Rollouts, c.submitted = slices.Clone(c.Rollouts), nil }

// archiveRollouts moves the records that match from the detached c.Rollouts to c.History.
func (c *Controller) archiveRollouts(matches func(*Rollout) bool) {
	history, kept := slices.Clip(c.History), c.Rollouts[:0]
	for i := range c.Rollouts {
		if r := &c.Rollouts[i]; matches(r) {
			history = append(history, *r)
		} else {
			kept = append(kept, *r)
		}
	}
	if len(kept) == len(c.Rollouts) {
		return
	}
	c.Rollouts, c.History = slices.Clip(kept), nil
	// Aborted rollouts are counted apart, so that routine replacements do not evict them.
	limit, counts := cmp.Or(max(c.HistoryLimit, 0), DefaultHistoryLimit), map[Phase]int{}
	for _, r := range slices.Backward(history) {
		if counts[r.Phase]++; counts[r.Phase] <= limit {
			c.History = append(c.History, r)
		}
	}
	slices.Reverse(c.History)
}

func (r *Rollout) isLive() bool { return r.Phase == RollingOut || r.Phase == Active }

// startedWaves returns the waves that have begun.
func (r *Rollout) startedWaves() []Wave {
	return r.Plan.Waves[:min(max(r.Wave, 0), len(r.Plan.Waves)-1)+1]
}
