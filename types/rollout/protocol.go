package rollout

import "time"

// Health is the caller's assessment of a version in one location.
type Health string

// The health values. Any other string counts as HealthUnknown.
const (
	HealthUnknown Health = ""     // the rollout waits at the end of its step
	HealthGood    Health = "good" // it continues
	HealthBad     Health = "bad"  // it is aborted
)

// Instructions are the controller's complete desired state for one location. Each replaces
// the one before, so only the newest needs to arrive.
type Instructions struct {
	Location   string                           `json:"location"`
	Sequence   int64                            `json:"sequence"`
	Distribute []ApplicationDistributionRequest `json:"distribute,omitempty"`
	Cleanup    []ApplicationCleanupRequest      `json:"cleanup,omitempty"`
	Controls   map[string]Control               `json:"controls,omitempty"` // by version
	// PublicApplied is the generation of this location's traffic that the public
	// routes are known to have.
	PublicApplied int64 `json:"public_applied,omitempty,omitzero"`
	// CleanupConfigs holds the versions in Cleanup, by id, so that a distributor
	// that has no record of one can still stop it.
	CleanupConfigs map[string]Config `json:"cleanup_configs,omitempty"`
	// ReportSequence and ReportGeneration are those of the newest report that the
	// controller has. A distributor that is behind them has lost its state.
	ReportSequence   int64 `json:"report_sequence,omitempty,omitzero"`
	ReportGeneration int64 `json:"report_generation,omitempty,omitzero"`
}

// Control holds the controller's overrides of one version's schedule.
type Control struct {
	Paused   bool `json:"paused,omitempty,omitzero"`
	Promoted bool `json:"promoted,omitempty,omitzero"` // skip the remaining steps
	// Settle asks the distributor to commit to the version, if it is currently healthy.
	// It then no longer withdraws it by itself, so older versions can be removed.
	Settle bool `json:"settle,omitempty,omitzero"`
	// Active means that the rollout has finished: the version gets all traffic at once.
	Active bool `json:"active,omitempty,omitzero"`
}

// Report is a distributor's complete state for the controller. Each replaces the one before.
type Report struct {
	Location   string                                   `json:"location"`
	Sequence   int64                                    `json:"sequence"`
	Apps       map[string]ApplicationStateAtDistributor `json:"apps,omitempty"`
	Public     TrafficAssignment                        `json:"public,omitempty"`
	Generation int64                                    `json:"generation,omitempty,omitzero"` // of Public
	// Standby holds the public listeners of the serving versions that have no
	// share, to which the controller returns the traffic of an aborted version.
	Standby TrafficAssignment `json:"standby,omitempty"`
}

// DefaultMaxGap is the default for how long an observation is trusted.
const DefaultMaxGap = time.Minute

func orDefault(d Duration, fallback time.Duration) time.Duration {
	if d > 0 {
		return time.Duration(d)
	}
	return fallback
}

// creditedInterval returns now-last, limited to maxGap because the version's
// state during a longer interval is unknown.
func creditedInterval(last, now time.Time, maxGap Duration) time.Duration {
	if last.IsZero() {
		return 0
	}
	return min(max(now.Sub(last), 0), orDefault(maxGap, DefaultMaxGap))
}
