package app

import (
	"cmp"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// Executor is a pair of shell scripts that an agent runs according to a [Plan].
type Executor struct {
	Name      cluster.Name    `json:"name" toml:"name"`
	Updated   cluster.Time    `json:"updated,omitempty,omitzero" toml:"updated,omitempty"`
	Vendor    string          `json:"vendor,omitempty" toml:"vendor,omitempty"`
	Dir       string          `json:"dir,omitempty" toml:"dir,omitempty"`
	User      string          `json:"user,omitempty" toml:"user,omitempty"`
	Group     string          `json:"group,omitempty" toml:"group,omitempty"`
	ExecStart Script          `json:"exec_start,omitempty" toml:"exec_start,omitempty"`
	ExecStop  Script          `json:"exec_stop,omitempty" toml:"exec_stop,omitempty"`
	Priority  uint8           `json:"priority,omitempty,omitzero" toml:"priority,omitempty"`
	Plan      Plan            `json:"plan" toml:"plan,omitempty"`
	Options   cluster.Labels  `json:"options,omitempty" toml:"options,omitempty"`
	Status    *ExecutorStatus `json:"status,omitempty" toml:"status,omitempty"`
}

// Executors is a list keyed by name.
type Executors []Executor

// ExecutorList is a reply that lists executors.
type ExecutorList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            Executors `json:"items,omitempty" toml:"items,omitempty"`
}

// ExecutorSetup is a request to add an executor to a spec or an instance.
type ExecutorSetup struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Spec             cluster.Name `json:"spec,omitempty" toml:"spec,omitempty"`
	PodID            string       `json:"pod_id,omitempty" toml:"pod_id,omitempty"`
	AppID            string       `json:"app_id,omitempty" toml:"app_id,omitempty"`
	Executor         Executor     `json:"executor" toml:"executor,omitempty"`
}

// ExecutorStatus is an agent's record of an executor's runs.
type ExecutorStatus struct {
	Name    cluster.Name          `json:"name" toml:"name"`
	Created cluster.Time          `json:"created,omitempty,omitzero" toml:"created,omitempty"`
	Updated cluster.Time          `json:"updated,omitempty,omitzero" toml:"updated,omitempty"`
	Vendor  string                `json:"vendor,omitempty" toml:"vendor,omitempty"`
	Action  opbits.ExecutorAction `json:"action,omitempty,omitzero" toml:"action,omitempty"`
	Plan    PlanStatus            `json:"plan" toml:"plan,omitempty"`
}

// ExecutorStatuses is a list keyed by name.
type ExecutorStatuses []*ExecutorStatus

// PlanStatus is an executor's progress through its [Plan].
type PlanStatus struct {
	Updated          cluster.Time `json:"updated,omitempty,omitzero" toml:"updated,omitempty"` // the last run; 0 for never
	OnFailedRetryNum int          `json:"on_failed_retry_num,omitempty,omitzero" toml:"on_failed_retry_num,omitempty"`
}

// Plan is the schedule of an executor; see [Plan.Due].
type Plan struct {
	OnBoot     bool       `json:"on_boot,omitempty,omitzero" toml:"on_boot,omitempty"` // run once
	OnTick     uint32     `json:"on_tick,omitempty,omitzero" toml:"on_tick,omitempty"` // seconds; below 60 counts as 60
	OnCalendar *Timer     `json:"on_calendar,omitempty" toml:"on_calendar,omitempty"`  // stored, but ignored by agents
	OnFailed   *RetryPlan `json:"on_failed,omitempty" toml:"on_failed,omitempty"`
}

// Timer is a duration in Go's syntax, such as "90s".
type Timer string

// RetryPlan is the retry policy of a failed executor.
type RetryPlan struct {
	RetrySec Timer `json:"retry_sec,omitempty" toml:"retry_sec,omitempty"`          // under a second counts as 10s
	RetryMax int   `json:"retry_max,omitempty,omitzero" toml:"retry_max,omitempty"` // or RetryForever
}

// SpecExecutor is an executor published for reuse.
type SpecExecutor struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Meta             cluster.Meta   `json:"meta" toml:"meta"`
	Description      string         `json:"description,omitempty" toml:"description,omitempty"`
	Labels           cluster.Labels `json:"labels,omitempty" toml:"labels,omitempty"`
	Executor         Executor       `json:"executor" toml:"executor,omitempty"`
	Priority         uint8          `json:"priority,omitempty,omitzero" toml:"priority,omitempty"`
}

// SpecExecutorList is a reply that lists published executors.
type SpecExecutorList struct {
	cluster.TypeMeta `json:",inline" toml:",inline"`
	Items            []SpecExecutor `json:"items,omitempty" toml:"items,omitempty"`
}

// Sync adds e, or replaces the executor with the same name if e is strictly newer. A
// stored Status is preserved.
func (l *Executors) Sync(e Executor) (changed bool) {
	if l == nil {
		return false
	}
	old, found := keyed.Get(*l, e.Key())
	if found && e.Updated <= old.Updated {
		return false
	}
	e = clone.Of(e)
	e.Status = cmp.Or(old.Status, e.Status)
	*l, changed = keyed.Set(*l, e)
	return changed
}
