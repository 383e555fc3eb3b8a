package rollout

// ApplicationDistributionRequest asks a distributor to roll versions out.
type ApplicationDistributionRequest struct {
	AppName  string                       `json:"app_name,omitempty"`
	Requests []VersionDistributionRequest `json:"requests,omitempty"`
}

// VersionDistributionRequest is one version with its steps. A higher SubmissionID is newer.
type VersionDistributionRequest struct {
	Config       Config   `json:"config"`
	TargetFn     TargetFn `json:"target_fn"`
	SubmissionID int64    `json:"submission_id,omitempty,omitzero"`
}

// ApplicationCleanupRequest asks a distributor to retire versions.
type ApplicationCleanupRequest struct {
	AppName  string   `json:"app_name,omitempty"`
	Versions []string `json:"versions,omitempty"`
}

// ApplicationStateAtDistributorRequest asks a distributor about one application.
type ApplicationStateAtDistributorRequest struct {
	AppName string `json:"app_name,omitempty"`
}

// ApplicationStateAtDistributor is a distributor's state of one application.
type ApplicationStateAtDistributor struct {
	VersionState    []VersionStateAtDistributor `json:"version_state,omitempty"`
	DeletedVersions []string                    `json:"deleted_versions,omitempty"`
}

// VersionStateAtDistributor is the progress of a version in one location.
type VersionStateAtDistributor struct {
	VersionID                  string       `json:"version_id,omitempty"`
	LastTrafficFractionApplied float64      `json:"last_traffic_fraction_applied,omitempty,omitzero"`
	RolloutCompleted           bool         `json:"rollout_completed,omitempty,omitzero"`
	IsDeployed                 bool         `json:"is_deployed,omitempty,omitzero"`
	ReplicaSets                []ReplicaSet `json:"replica_sets,omitempty"`

	// Holding means that the fraction is currently applied.
	Holding bool   `json:"holding,omitempty,omitzero"`
	Health  Health `json:"health,omitempty"`
	// BlockedBy says why a serving version is not Holding.
	BlockedBy string `json:"blocked_by,omitempty"`
	// Failure says why the distributor has withdrawn the version.
	Failure string `json:"failure,omitempty"`
	// Settled acknowledges Control.Settle.
	Settled bool `json:"settled,omitempty,omitzero"`
	// Step and StepTime are the position in the schedule.
	Step     int64    `json:"step,omitempty,omitzero"`
	StepTime Duration `json:"step_time,omitempty,omitzero"`
}

// ApplicationDeploymentRequest asks a manager to start versions.
type ApplicationDeploymentRequest struct {
	AppName  string   `json:"app_name,omitempty"`
	Versions []Config `json:"versions,omitempty"`
}

// ApplicationStopRequest asks a manager to stop versions that get no more traffic.
type ApplicationStopRequest struct {
	AppName  string   `json:"app_name,omitempty"`
	Versions []Config `json:"versions,omitempty"`
}

// ApplicationDeleteRequest asks a manager to free what stopped versions still hold.
type ApplicationDeleteRequest struct {
	AppName  string   `json:"app_name,omitempty"`
	Versions []Config `json:"versions,omitempty"`
}

// HostTrafficAssignment is one host's entry of a TrafficAssignment, as a message.
type HostTrafficAssignment struct {
	Allocs []TrafficAllocation `json:"allocs,omitempty"`
}
