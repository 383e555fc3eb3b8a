package rollout

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// DefaultOfflineAfter is three of an agent's default intervals, with their jitter.
const DefaultOfflineAfter = 70 * time.Second

// MaxNodeHistory is the number of finished rollouts that a NodeController keeps.
const MaxNodeHistory = 20

// NodeController moves the nodes of one application from version to version, in
// batches. The zero value is ready. Its methods return the next state and leave the
// receiver as it is; after an error they return the same state. States share
// memory, so only the methods may modify the fields below Stable.
type NodeController struct {
	Format nodeFormatMarker `json:"format"`
	// OfflineAfter is the time without contact after which a node is offline; 0
	// means DefaultOfflineAfter.
	OfflineAfter Duration `json:"offline_after,omitempty,omitzero"`
	// MaxGap is the longest interval between two steps that is credited. A longer one
	// is downtime, none of which counts as soak or deadline. 0 means DefaultMaxGap.
	MaxGap Duration `json:"max_gap,omitempty,omitzero"`
	// Stable is the last good version. Set it before the first Submit if the nodes
	// already run one.
	Stable string `json:"stable,omitempty"`

	Rollout *NodeRollout `json:"rollout,omitempty"` // nil unless one is under way
	// Retained holds, by node, the version of an unfinished earlier rollout that
	// the node keeps until a batch includes it.
	Retained  map[string]string   `json:"retained,omitempty"`
	History   []NodeRolloutResult `json:"history,omitempty"` // oldest first
	SteppedAt time.Time           `json:"stepped_at"`
	Restarted bool                `json:"restarted,omitempty,omitzero"` // since the last step
}

// NodeRollout is the state of a rollout under way.
type NodeRollout struct {
	Version  string               `json:"version"`
	Strategy NodeStrategy         `json:"strategy"` // with its defaults filled in
	Schedule Schedule             `json:"schedule"` // one step for each batch
	Paused   bool                 `json:"paused,omitempty,omitzero"`
	Promoted bool                 `json:"promoted,omitempty,omitzero"`
	Soaking  bool                 `json:"soaking,omitempty,omitzero"` // the whole batch ran the version at the last step
	Proven   bool                 `json:"proven,omitempty,omitzero"`  // a node has passed its soak in this batch
	Stalled  Duration             `json:"stalled,omitempty,omitzero"` // for how long it has been halted
	Nodes    map[string]NodeState `json:"nodes,omitempty"`            // those that were given the version
}

// NodeState is the record of a node that was given the version. It is zero once
// the node has passed its soak.
type NodeState struct {
	Unproven bool     `json:"unproven,omitempty,omitzero"` // it has not passed its soak
	Updating bool     `json:"updating,omitempty,omitzero"` // online, and not running the version
	Offline  bool     `json:"offline,omitempty,omitzero"`  // offline while Unproven
	Waited   Duration `json:"waited,omitempty,omitzero"`   // the time spent Updating
	Soaked   Duration `json:"soaked,omitempty,omitzero"`   // the time spent running since then
	Failure  string   `json:"failure,omitempty"`           // final for this rollout
	// OverdueSince is the last contact, in Unix milliseconds, of a node that was overdue
	// when it was given the version and has made no contact since. Otherwise it is 0.
	OverdueSince int64 `json:"overdue_since,omitempty,omitzero"`
}

// NodeRolloutResult is the outcome of a finished rollout.
type NodeRolloutResult struct {
	Version string `json:"version"`
	// Phase is Active if it completed, Aborted, or Deleting if it was superseded.
	Phase    Phase     `json:"phase"`
	Reason   string    `json:"reason,omitempty"`   // why it is Aborted or Deleting
	Previous string    `json:"previous,omitempty"` // the last good version before it
	EndedAt  time.Time `json:"ended_at"`           // the time of the latest step
}

// DesiredVersion returns, in constant time, the version that a node of the
// application should have. It is "" until a first version reaches the node.
func (c NodeController) DesiredVersion(node string) string {
	if c.Rollout != nil {
		if _, admitted := c.Rollout.Nodes[node]; admitted {
			return c.Rollout.Version
		}
	}
	return cmp.Or(c.Retained[node], c.Stable)
}

// Submit starts a rollout, which supersedes any that is under way. Submitting
// Stable returns every node to it. Repeating the latest Submit does nothing, or
// is an error if that rollout was aborted.
func (c NodeController) Submit(version string, strategy NodeStrategy) (NodeController, error) {
	if version == "" || !utf8.ValidString(version) {
		return c, fmt.Errorf("version %q is empty or not valid UTF-8", version)
	}
	if err := strategy.Validate(); err != nil {
		return c, fmt.Errorf("version %q: %w", version, err)
	}
	strategy = strategy.applyDefaults()
	schedule, err := strategy.newSchedule()
	switch last := c.getLastResult(); {
	case err != nil:
		return c, fmt.Errorf("version %q: soak: %w", version, err)
	case c.Rollout == nil:
		if last.Version == version && last.Phase == Aborted {
			return c, fmt.Errorf("version %q was aborted: %s", version, last.Reason)
		}
	case version == c.Stable:
		c.finishRollout(Aborted, "superseded by "+version)
	case version != c.Rollout.Version:
		c.finishRollout(Deleting, "superseded by "+version)
	case reflect.DeepEqual(strategy, c.Rollout.Strategy):
		return c, nil
	default:
		return c, fmt.Errorf("version %q is already rolling out with another strategy", version)
	}
	if version != c.Stable {
		c.Rollout = &NodeRollout{Version: version, Strategy: strategy, Schedule: *schedule}
	}
	return c, nil
}

// Pause gives the version to no more nodes, and stops the soak and the
// deadlines. Reported failures still cause a rollback.
func (c NodeController) Pause(version string) (NodeController, error) {
	return c.updateRollout(version, func(c *NodeController) { c.Rollout.Paused = true })
}

// Resume undoes Pause.
func (c NodeController) Resume(version string) (NodeController, error) {
	return c.updateRollout(version, func(c *NodeController) { c.Rollout.Paused = false })
}

// Promote skips to the last batch, drops the soak and ends a pause. The limits on
// unavailable, failed and offline nodes still apply.
func (c NodeController) Promote(version string) (NodeController, error) {
	return c.updateRollout(version, func(c *NodeController) {
		r := c.Rollout
		r.Paused, r.Promoted = false, true
		r.Schedule.Index, r.Schedule.AppliedDuration = StepIndex(max(len(r.Schedule.TargetFn.Fractions)-1, 0)), 0
	})
}

// Abort returns every node to Stable. If there is none, the nodes that were given
// the version keep it.
func (c NodeController) Abort(version, reason string) (NodeController, error) {
	return c.updateRollout(version, func(c *NodeController) { c.finishRollout(Aborted, truncateCause(reason)) })
}

// MarkRestarted makes the next step credit no time. Call it when the process
// starts, so that downtime shorter than MaxGap is not credited either.
func (c NodeController) MarkRestarted() NodeController {
	c.Restarted = true
	return c
}

func (c NodeController) updateRollout(version string, change func(*NodeController)) (NodeController, error) {
	if c.Rollout == nil || c.Rollout.Version != version {
		return c, fmt.Errorf("version %q is %w", version, ErrNotRollingOut)
	}
	c.Rollout = new(*c.Rollout)
	change(&c)
	return c, nil
}

// finishRollout moves the rollout to the history and decides which nodes retain its version.
func (c *NodeController) finishRollout(phase Phase, reason string) {
	r := c.Rollout
	result := NodeRolloutResult{Version: r.Version, Phase: phase, Reason: reason, Previous: c.Stable, EndedAt: c.SteppedAt}
	c.History = append(slices.Clip(c.History[max(len(c.History)+1-MaxNodeHistory, 0):]), result)
	c.Rollout = nil
	if phase == Active {
		c.Stable = r.Version
	}
	if c.Stable != "" && phase != Deleting {
		c.Retained = nil
		return
	}
	retained := make(map[string]string, len(c.Retained)+len(r.Nodes))
	maps.Copy(retained, c.Retained)
	for name, node := range r.Nodes {
		if c.Stable == "" || !node.Updating && !node.Offline && node.Failure == "" {
			retained[name] = r.Version
		} else {
			delete(retained, name)
		}
	}
	c.Retained = retained
}

func (c NodeController) getLastResult() (last NodeRolloutResult) {
	if len(c.History) > 0 {
		last = c.History[len(c.History)-1]
	}
	return last
}

// validate rejects a rollout that Submit cannot have produced.
func (r *NodeRollout) validate() error {
	if err := r.Strategy.Validate(); err != nil {
		return err
	}
	if r.Schedule.Done() || r.Schedule.Index < 0 || len(r.Schedule.TargetFn.Fractions) != len(r.Strategy.listBatchSizes()) {
		return errors.New("the schedule does not match the batches")
	}
	return nil
}

const nodeFormatVersion = 1

// nodeFormatMarker is the format version of a saved NodeController.
type nodeFormatMarker struct{}

func (nodeFormatMarker) MarshalJSON() ([]byte, error) {
	return strconv.AppendInt(nil, nodeFormatVersion, 10), nil
}

func (*nodeFormatMarker) UnmarshalJSON(data []byte) error {
	var version float64
	if err := json.Unmarshal(data, &version); err != nil {
		return err
	}
	if version != nodeFormatVersion {
		return fmt.Errorf("the saved node rollout has format %v, and this release reads only format %d", version, nodeFormatVersion)
	}
	return nil
}
