package rollout

import (
	"time"

	"github.com/fleetspec/fleetspec/types/labels"
)

// NodeObservation is the latest information about one node of the application.
type NodeObservation struct {
	Name     string     `json:"name"`
	Labels   labels.Set `json:"labels"`
	LastSeen time.Time  `json:"last_seen"` // its latest contact; zero if there was none
	// Version is the version that the node reports, or that it failed to apply.
	Version string `json:"version,omitempty"`
	// Health is HealthGood if Version is running, and HealthBad if it has failed.
	Health Health `json:"health,omitempty"`
	Cause  string `json:"cause,omitempty"` // why it is not running
}
