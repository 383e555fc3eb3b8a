package rollout

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/internal/clone"
)

// deleteDelay is how long a stopped version is kept for requests in flight.
const deleteDelay = 10 * time.Second

// recoveryMargin is how far a distributor that lost its state moves its counters past
// those that the controller has, so that they also exceed any still in flight.
const recoveryMargin = 1_000_000

// Distributor runs the rollouts of one location. Set Location. Successive states
// share what did not change, so treat the fields below MaxGap as read-only, and
// decode into a zero value.
type Distributor struct {
	Location string `json:"location"`
	// MaxGap is the most time that one step credits; 0 means DefaultMaxGap.
	MaxGap Duration `json:"max_gap,omitempty,omitzero"`

	Versions     []LocalVersion  `json:"versions,omitempty"` // oldest first
	Deleted      map[string]bool `json:"deleted,omitempty"`  // ids that never run again
	Traffic      Traffic         `json:"traffic"`
	Instructions Instructions    `json:"instructions"` // the newest
	Sequence     int64           `json:"sequence,omitempty,omitzero"`
	SteppedAt    time.Time       `json:"stepped_at"`
}

// LocalPhase is the lifecycle phase of a version in one location.
type LocalPhase string

// The phases, in order.
const (
	LocalStarting LocalPhase = "starting" // the manager has not confirmed it
	LocalStarted  LocalPhase = "started"
	LocalDraining LocalPhase = "draining" // its traffic is being removed
	LocalStopping LocalPhase = "stopping"
	LocalStopped  LocalPhase = "stopped"
)

// LocalVersion is a distributor's record of one version.
type LocalVersion struct {
	Config       Config     `json:"config"`
	SubmissionID int64      `json:"submission_id"`
	Phase        LocalPhase `json:"phase"`
	Schedule     Schedule   `json:"schedule"`
	Listeners    []Listener `json:"listeners,omitempty"` // the last that were seen
	Share        Share      `json:"share"`
	ShareSince   int64      `json:"share_since,omitempty,omitzero"` // the first generation with that share
	Holding      bool       `json:"holding,omitempty,omitzero"`     // its fraction was applied at the last step
	Settled      bool       `json:"settled,omitempty,omitzero"`     // see Control.Settle
	Failure      string     `json:"failure,omitempty"`
	StoppedAt    time.Time  `json:"stopped_at"`
}

// DistributorInput is what was observed since the last step. Versions are named
// by id. Omit what is unknown.
type DistributorInput struct {
	// Instructions from the controller, in any order.
	Instructions NullableSlice[Instructions]
	// The manager's confirmations of Deploy, Stop and Delete.
	Deployed, Stopped, Deleted NullableSlice[string]
	// Listeners are those of each version now. Without an entry a version keeps
	// its last ones, and its time does not count.
	Listeners NullableMap[[]Listener]
	// Applied is the generation of the private traffic that has been applied.
	Applied int64
	// Health is the current health of each version.
	Health NullableMap[Health]
	// Observed, if a version has an entry, is the share of requests that it got.
	// Its time does not count while that is short of its fraction by more than
	// 0.01 or a fifth of the fraction, whichever is less.
	Observed NullableMap[float64]
}

// DistributorOutput holds the actions to perform after a step. A request is repeated at every
// step until it is confirmed.
type DistributorOutput struct {
	Deploy  NullableSlice[ApplicationDeploymentRequest]
	Stop    NullableSlice[ApplicationStopRequest]
	Delete  NullableSlice[ApplicationDeleteRequest]
	Traffic Traffic // apply Private; the controller applies Public
	Report  Report
}

// Step returns the state at now and the actions to perform. It changes neither d
// nor in. The state shares no memory with in, and the output none with anything.
// After an error the state is d.
func (d Distributor) Step(now time.Time, in DistributorInput) (Distributor, DistributorOutput, error) {
	if d.Location == "" {
		return d, DistributorOutput{}, errors.New("Distributor.Location is empty")
	}
	next := d
	next.Versions = slices.Clone(d.Versions)
	for _, instructions := range in.Instructions {
		if instructions.Location != d.Location {
			return d, DistributorOutput{}, fmt.Errorf("instructions for location %q were passed to the distributor of %q", instructions.Location, d.Location)
		}
		if instructions.Sequence > next.Instructions.Sequence {
			next.Instructions = instructions
		}
	}
	if next.Instructions.Sequence != d.Instructions.Sequence {
		next.Instructions = clone.Of(next.Instructions)
	}
	next.recoverCounters()
	next.applyInstructions()
	next.applyConfirmations(now, in)
	elapsed := creditedInterval(d.SteppedAt, now, d.MaxGap)
	for i := range next.Versions {
		next.advanceSchedule(&next.Versions[i], elapsed, in)
	}
	standby, err := next.computeRoutes()
	if err != nil {
		return d, DistributorOutput{}, err
	}
	for i := range next.Versions {
		v := &next.Versions[i]
		v.Holding = next.holdsFraction(v, in)
		if v.Phase == LocalDraining && next.isShareApplied(v, in) {
			v.Phase = LocalStopping
		}
	}
	next.Sequence, next.SteppedAt = next.Sequence+1, now
	out := next.buildOutput(now, in)
	out.Report.Standby = standby
	return next, clone.Of(out), nil
}

// recoverCounters detects a lost or outdated state. Without it the controller would ignore
// the reports, and confirmations of earlier routes would be taken for the current ones.
func (d *Distributor) recoverCounters() {
	if d.Instructions.ReportSequence <= d.Sequence && d.Instructions.ReportGeneration <= d.Traffic.Generation {
		return
	}
	d.Sequence = max(d.Sequence, d.Instructions.ReportSequence) + recoveryMargin
	d.Traffic.Generation = max(d.Traffic.Generation, d.Instructions.ReportGeneration) + recoveryMargin
	for i := range d.Versions {
		d.Versions[i].ShareSince, d.Versions[i].Holding = d.Traffic.Generation, false
	}
}

// applyInstructions admits and retires versions.
func (d *Distributor) applyInstructions() {
	indexes := make(map[string]int, len(d.Versions))
	for i := range d.Versions {
		indexes[d.Versions[i].Config.VersionID] = i
	}
	admit := func(v LocalVersion) {
		indexes[v.Config.VersionID], d.Versions = len(d.Versions), append(d.Versions, v)
	}
	var neverAdmitted []string
	for _, request := range d.Instructions.Cleanup {
		for _, id := range request.Versions {
			i, known := indexes[id]
			switch config := d.Instructions.CleanupConfigs[id]; {
			case known:
				if v := &d.Versions[i]; v.Phase == LocalStarting || v.Phase == LocalStarted {
					v.Phase = LocalDraining
				}
			case d.Deleted[id]:
			case config.VersionID == id: // it may have been deployed before the state was lost
				d.Traffic.Generation++ // the applied routes may still have it, even if these are empty
				admit(LocalVersion{Config: config, Phase: LocalDraining, ShareSince: d.Traffic.Generation})
			default:
				neverAdmitted = append(neverAdmitted, id)
			}
		}
	}
	d.markDeleted(neverAdmitted)
	for _, request := range d.Instructions.Distribute {
		for _, r := range request.Requests {
			if _, known := indexes[r.Config.VersionID]; !known && !d.Deleted[r.Config.VersionID] {
				admit(newLocalVersion(r))
			}
		}
	}
	slices.SortStableFunc(d.Versions, func(a, b LocalVersion) int { return cmp.Compare(a.SubmissionID, b.SubmissionID) })
}

// newLocalVersion records an invalid request as failed, so that it blocks no other.
func newLocalVersion(r VersionDistributionRequest) LocalVersion {
	v := LocalVersion{Config: r.Config, SubmissionID: r.SubmissionID, Phase: LocalStarting}
	if err := errors.Join(r.Config.Validate(), r.TargetFn.Validate()); err != nil {
		v.Failure = err.Error()
	} else {
		v.Schedule.TargetFn = validTargetFn{r.TargetFn}
	}
	return v
}

// markDeleted replaces d.Deleted, which earlier states share.
func (d *Distributor) markDeleted(ids []string) {
	if len(ids) > 0 {
		d.Deleted = maps.Collect(maps.All(d.Deleted))
		maps.Copy(d.Deleted, newSet(ids))
	}
}

func (d *Distributor) applyConfirmations(now time.Time, in DistributorInput) {
	deployed, stopped, deleted := newSet(in.Deployed), newSet(in.Stopped), newSet(in.Deleted)
	var stoppedNow []string
	for i := range d.Versions {
		switch v := &d.Versions[i]; {
		case v.Phase == LocalStarting && deployed[v.Config.VersionID]:
			v.Phase = LocalStarted
		case v.Phase == LocalStopping && stopped[v.Config.VersionID]:
			v.Phase, v.StoppedAt = LocalStopped, now
			stoppedNow = append(stoppedNow, v.Config.VersionID)
		}
	}
	d.markDeleted(stoppedNow)
	d.Versions = slices.DeleteFunc(d.Versions, func(v LocalVersion) bool {
		return v.Phase == LocalStopped && deleted[v.Config.VersionID]
	})
}

func newSet(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// advanceSchedule credits time if the fraction held at both ends of it, and takes at
// most one step.
func (d *Distributor) advanceSchedule(v *LocalVersion, elapsed time.Duration, in DistributorInput) {
	id := v.Config.VersionID
	control, health := d.Instructions.Controls[id], in.Health[id]
	if listeners, seen := in.Listeners[id]; seen {
		v.setListeners(listeners)
	}
	// After a loss of state no older version remains. Only an invalid request has no steps.
	if control.Active && !v.Settled && len(v.Schedule.TargetFn.Fractions) > 0 {
		v.Schedule.skipToEnd()
		v.Settled, v.Failure = true, ""
	}
	if health == HealthBad && v.Failure == "" && !v.Settled {
		v.Failure = "bad health"
	}
	if v.Failure != "" || control.Paused || !v.Holding || !d.holdsFraction(v, in) {
		return
	}
	if v.Schedule.Done() {
		v.Settled = v.Settled || (control.Settle && health == HealthGood)
		return
	}
	v.Schedule.AppliedDuration += ElapsedDuration(min(elapsed, v.Schedule.Remaining()))
	switch {
	case health != HealthGood:
	case control.Promoted:
		v.Schedule.skipToEnd()
	default:
		_ = v.Schedule.Advance() // ErrNotReady is expected
	}
}

// holdsFraction reports whether the version is getting its fraction now.
func (d *Distributor) holdsFraction(v *LocalVersion, in DistributorInput) bool {
	return d.findBlockingCause(v, in) == ""
}

// findBlockingCause says why the version is not getting its fraction now, if it is not.
func (d *Distributor) findBlockingCause(v *LocalVersion, in DistributorInput) string {
	const absoluteTolerance, relativeTolerance = 0.01, 0.2
	_, seen := in.Listeners[v.Config.VersionID]
	observed, measured := in.Observed[v.Config.VersionID]
	switch fraction := v.Share.Fraction; {
	case !seen:
		return "its listeners are unknown"
	case !v.Share.Granted:
		if missing := v.listMissingListeners(); len(missing) > 0 {
			return fmt.Sprintf("the listeners %q are not open", missing)
		} else if len(v.Listeners) == 0 {
			return "it has no listeners, and an older version has"
		}
		return "newer versions take its fraction"
	case in.Applied < v.ShareSince:
		return "the private routes are not applied"
	case !d.isShareApplied(v, in):
		return "the public routes are not applied"
	case measured && !(observed >= fraction-min(absoluteTolerance, relativeTolerance*fraction)):
		return fmt.Sprintf("its observed share is %v, expected %v", observed, fraction)
	}
	return ""
}

// isShareApplied reports whether the applied routes include the version's share.
func (d *Distributor) isShareApplied(v *LocalVersion, in DistributorInput) bool {
	for _, options := range v.Config.Listeners {
		if options.IsPublic && d.Instructions.PublicApplied < v.ShareSince {
			return false
		}
	}
	return in.Applied >= v.ShareSince
}

func (d *Distributor) buildOutput(now time.Time, in DistributorInput) DistributorOutput {
	out := DistributorOutput{Traffic: d.Traffic, Report: d.buildReport(in)}
	for _, v := range d.Versions {
		switch app, configs := v.Config.AppName, []Config{v.Config}; {
		case v.isStarting():
			out.Deploy = append(out.Deploy, ApplicationDeploymentRequest{app, configs})
		case v.Phase == LocalStopping:
			out.Stop = append(out.Stop, ApplicationStopRequest{app, configs})
		case v.Phase == LocalStopped && now.Sub(v.StoppedAt) >= deleteDelay:
			out.Delete = append(out.Delete, ApplicationDeleteRequest{app, configs})
		}
	}
	return out
}

// buildReport lists only the deleted versions that the instructions still reference.
func (d *Distributor) buildReport(in DistributorInput) Report {
	apps := map[string]ApplicationStateAtDistributor{}
	for _, v := range d.Versions {
		if v.Phase == LocalStopped {
			continue
		}
		app, blockedBy := apps[v.Config.AppName], ""
		if v.isServing() && !v.Holding {
			blockedBy = d.findBlockingCause(&v, in)
		}
		app.VersionState = append(app.VersionState, VersionStateAtDistributor{
			VersionID: v.Config.VersionID, LastTrafficFractionApplied: v.Share.Fraction,
			RolloutCompleted: v.Phase == LocalStarted && v.Schedule.Done(), IsDeployed: v.Phase != LocalStarting,
			Holding: v.Holding, BlockedBy: blockedBy, Health: in.Health[v.Config.VersionID], Failure: v.Failure, Settled: v.Settled,
			Step: int64(v.Schedule.Index), StepTime: Duration(v.Schedule.AppliedDuration),
		})
		apps[v.Config.AppName] = app
	}
	addIfDeleted := func(appName, id string) {
		if app := apps[appName]; d.Deleted[id] {
			app.DeletedVersions = append(app.DeletedVersions, id)
			apps[appName] = app
		}
	}
	for _, request := range d.Instructions.Cleanup {
		for _, id := range request.Versions {
			addIfDeleted(request.AppName, id)
		}
	}
	for _, request := range d.Instructions.Distribute {
		for _, r := range request.Requests {
			addIfDeleted(request.AppName, r.Config.VersionID)
		}
	}
	return Report{Location: d.Location, Sequence: d.Sequence, Apps: apps, Public: d.Traffic.Public, Generation: d.Traffic.Generation}
}
