package fleet

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/placement"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// MaxKeptVersions is the number of an application's newest versions that a
// Controller keeps, in addition to the older ones that are still in use.
const MaxKeptVersions = 10

// ErrUnknownApplication is wrapped by the error for a name that is not applied.
var ErrUnknownApplication = errors.New("unknown application")

// Controller decides which version of each application each node should run. The
// zero value is ready, and its JSON is the state to save. Its methods return the next
// state and leave the receiver as it is; after an error they return the same
// state. States share memory, so treat the fields as read-only.
type Controller struct {
	Format      controllerFormat      `json:"format"`
	Deployments map[string]Deployment `json:"deployments,omitempty"` // by application name
}

// Deployment is one application of a Controller.
type Deployment struct {
	Versions []types.Application    `json:"versions,omitempty"` // in the order first applied
	Nodes    rollout.NodeController `json:"nodes"`
	Progress rollout.NodeProgress   `json:"progress"` // at the latest step
	// Removed is set from Remove until no node desires or reports the application.
	Removed bool `json:"removed,omitempty,omitzero"`
}

func (d *Deployment) findVersion(version string) *types.Application {
	for i := range d.Versions {
		if d.Versions[i].Version == version {
			return &d.Versions[i]
		}
	}
	return nil
}

// Apply starts a rollout of each application, by the rules of
// [rollout.NodeController.Submit], or of none if there is an error. A version is
// immutable: a kept one may be applied again only with the same content.
func (c Controller) Apply(strategy rollout.NodeStrategy, applications ...types.Application) (Controller, error) {
	if _, err := placement.NewIndex(applications); err != nil { // checks the names and selectors
		return c, err
	}
	next := c.cloneDeployments()
	for _, application := range applications {
		d := next.Deployments[application.Name]
		if err := d.submitVersion(application, strategy); err != nil {
			return c, fmt.Errorf("application %q: %w", application.Name, err)
		}
		next.Deployments[application.Name] = d
	}
	return next, nil
}

func (d *Deployment) submitVersion(application types.Application, strategy rollout.NodeStrategy) error {
	// The round trip makes a copy that equals what a restart loads.
	var copied types.Application
	text, err := json.Marshal(application)
	if err == nil {
		err = types.Unmarshal(text, &copied)
	}
	if err != nil {
		return err
	}
	if copied.Name != application.Name {
		return errors.New("the name is not valid UTF-8")
	}
	if kept := d.findVersion(application.Version); kept == nil {
		d.Versions = append(slices.Clip(d.Versions), copied)
	} else if !hasSameJSON(kept, &copied) {
		return fmt.Errorf("version %q was applied before with different content", application.Version)
	}
	d.Removed = false
	d.Nodes, err = d.Nodes.Submit(application.Version, strategy)
	return err
}

func hasSameJSON(a, b *types.Application) bool {
	textA, errA := json.Marshal(a)
	textB, errB := json.Marshal(b)
	return errA == nil && errB == nil && bytes.Equal(textA, textB)
}

// Remove withdraws an application from all nodes at the next step.
func (c Controller) Remove(name string) (Controller, error) {
	return c.updateDeployment(name, func(d *Deployment) error {
		*d = Deployment{Versions: d.Versions, Removed: true}
		return nil
	})
}

// Pause calls [rollout.NodeController.Pause] for the application's current rollout.
func (c Controller) Pause(name string) (Controller, error) {
	return c.updateRollout(name, rollout.NodeController.Pause)
}

// Resume undoes Pause.
func (c Controller) Resume(name string) (Controller, error) {
	return c.updateRollout(name, rollout.NodeController.Resume)
}

// Promote calls [rollout.NodeController.Promote] for the application's current rollout.
func (c Controller) Promote(name string) (Controller, error) {
	return c.updateRollout(name, rollout.NodeController.Promote)
}

// Abort calls [rollout.NodeController.Abort] for the application's current rollout.
func (c Controller) Abort(name, reason string) (Controller, error) {
	return c.updateRollout(name, func(nodes rollout.NodeController, version string) (rollout.NodeController, error) {
		return nodes.Abort(version, reason)
	})
}

func (c Controller) updateRollout(name string, change func(rollout.NodeController, string) (rollout.NodeController, error)) (Controller, error) {
	return c.updateDeployment(name, func(d *Deployment) (err error) {
		if d.Nodes.Rollout == nil {
			return fmt.Errorf("application %q is %w", name, rollout.ErrNotRollingOut)
		}
		d.Nodes, err = change(d.Nodes, d.Nodes.Rollout.Version)
		return err
	})
}

func (c Controller) updateDeployment(name string, change func(*Deployment) error) (Controller, error) {
	d, found := c.Deployments[name]
	if !found || d.Removed {
		return c, fmt.Errorf("%w %q", ErrUnknownApplication, name)
	}
	if err := change(&d); err != nil {
		return c, err
	}
	c = c.cloneDeployments()
	c.Deployments[name] = d
	return c, nil
}

func (c Controller) cloneDeployments() Controller {
	deployments := make(map[string]Deployment, len(c.Deployments))
	maps.Copy(deployments, c.Deployments)
	return Controller{Deployments: deployments}
}

// MarkRestarted calls [rollout.NodeController.MarkRestarted] for each application.
// Call it after loading the state in a new process.
func (c Controller) MarkRestarted() Controller {
	c = c.cloneDeployments()
	for name, d := range c.Deployments {
		d.Nodes = d.Nodes.MarkRestarted()
		c.Deployments[name] = d
	}
	return c
}

// GetProgress returns each application's progress at the latest step, by name.
func (c Controller) GetProgress() map[string]rollout.NodeProgress {
	progress := make(map[string]rollout.NodeProgress, len(c.Deployments))
	for name, d := range c.Deployments {
		if !d.Removed {
			progress[name] = d.Progress
		}
	}
	return progress
}

// GetDesiredApplication answers a node's request for a resource. It finds only
// an application whose name and version are in that node's desire.
func (c Controller) GetDesiredApplication(node shadow.Shadow, info types.ResourceInfo) (application types.Application, found bool) {
	d := c.Deployments[info.Name]
	kept := d.findVersion(info.Version)
	if kept == nil || info.Kind != types.KindApplication && info.Kind != types.KindApp {
		return application, false
	}
	var reader listReader
	for element := range reader.readEntries(&node.Desired, appListKeys[getListIndex(kept)].pointer) {
		if reader.getAppInfo(element) == (types.AppInfo{Name: info.Name, Version: info.Version}) {
			return *kept, true
		}
	}
	return application, false
}

// getTargetVersion returns the version whose selector defines the nodes of the rollout.
func (d *Deployment) getTargetVersion() string {
	switch nodes := &d.Nodes; {
	case nodes.Rollout != nil:
		return nodes.Rollout.Version
	case len(nodes.History) > 0: // a first version that was aborted leaves no Stable
		return cmp.Or(nodes.Stable, nodes.History[len(nodes.History)-1].Version)
	default:
		return nodes.Stable
	}
}

const controllerFormatVersion = 1

// controllerFormat is the format version of a saved Controller. Its byte keeps a
// Controller from having the layout of one pointer, on which json-iterator panics.
type controllerFormat struct{ _ byte }

func (controllerFormat) MarshalJSON() ([]byte, error) {
	return strconv.AppendInt(nil, controllerFormatVersion, 10), nil
}

func (*controllerFormat) UnmarshalJSON(data []byte) error {
	var version float64
	if err := json.Unmarshal(data, &version); err != nil {
		return err
	}
	if version != controllerFormatVersion {
		return fmt.Errorf("the saved fleet controller has format %v, and this release reads only format %d", version, controllerFormatVersion)
	}
	return nil
}
