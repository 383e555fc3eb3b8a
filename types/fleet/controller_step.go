package fleet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/placement"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// DesireUpdate is a write to one node's desire.
type DesireUpdate struct {
	Key      string          `json:"key"`
	Revision uint64          `json:"revision"`        // the desired revision that Patch applies to
	Patch    json.RawMessage `json:"patch,omitempty"` // a merge patch of apps and sysapps
}

// ApplyTo is the callback for [shadow.Store.Update]. If the desire has changed
// since the step, it returns a [*shadow.ConflictError], and the next step retries.
func (u DesireUpdate) ApplyTo(s *shadow.Shadow) error {
	if s == nil {
		return errors.New("the shadow is nil")
	}
	_, err := s.Desired.Patch(u.Patch, shadow.IfRevision(u.Revision))
	return err
}

// Step advances every rollout to now, and returns the updates for the desires that
// differ from the result. entries are all the nodes, and offlineAfter is as for
// [Inspect]. Save the state first, then write the updates; the next step repeats
// any that were lost. An update creates a missing shadow, so delete no node in between.
//
// A node runs a version only if that version's selector matches its labels. Its
// health is the status in its appstats or sysappstats. Entries of apps and
// sysapps that were never applied, and all other members of a desire, are kept.
//
// Step reads each shadow once, and takes time linear in the nodes and their lists.
// The state does not change while the fleet is idle.
func (c Controller) Step(entries Entries, now time.Time, offlineAfter time.Duration) (Controller, []DesireUpdate, error) {
	s, err := newControllerStep(c)
	if err != nil {
		return c, nil, err
	}
	var nodes []placedNode
	for entry, err := range entries {
		if err != nil {
			return c, nil, err
		}
		nodes = append(nodes, placedNode{entry, s.matchVersions(entry.Shadow.Labels)})
		for _, i := range nodes[len(nodes)-1].matches {
			s.versions[i].matchCount++
		}
	}
	for i, version := range s.versions {
		if d := version.deployment; int(d.targetIndex) == i {
			d.observations = make([]rollout.NodeObservation, 0, version.matchCount)
		}
	}
	for i := range nodes {
		s.observeNode(&nodes[i])
	}
	for _, d := range s.deployments {
		if err := d.stepRollout(now, offlineAfter); err != nil {
			return c, nil, fmt.Errorf("application %q: %w", d.name, err)
		}
	}
	var updates []DesireUpdate
	for i := range nodes {
		if patch := s.buildPatch(&nodes[i]); patch != nil {
			updates = append(updates, DesireUpdate{nodes[i].Key, nodes[i].Shadow.Desired.Revision(), patch})
		}
	}
	next := Controller{Deployments: make(map[string]Deployment, len(s.deployments))}
	for _, d := range s.deployments {
		if d.pruneVersions(); len(d.Versions) > 0 {
			next.Deployments[d.name] = d.Deployment
		}
	}
	return next, updates, nil
}

type controllerStep struct {
	deployments []*deploymentStep // sorted by name
	byName      map[string]*deploymentStep
	// versions are those that a node may be given, grouped in the order of deployments.
	// index names each by its position.
	versions     []liveVersion
	index        *placement.Index
	matchCache   map[labels.Set][]int32
	encodedInfos map[types.AppInfo]json.RawMessage

	reader            listReader
	expected, current [len(appListKeys)][]types.AppInfo // buffers of buildPatch
}

type deploymentStep struct {
	Deployment
	name         string
	targetIndex  int32 // in controllerStep.versions
	observations []rollout.NodeObservation
	usedVersions map[string]bool // nil unless there are versions to prune
	observedNode *placedNode     // that of the last observation
}

type liveVersion struct {
	*types.Application
	deployment *deploymentStep
	matchCount int
}

type placedNode struct {
	shadow.Entry
	matches []int32 // ascending indexes of controllerStep.versions
}

func newControllerStep(c Controller) (*controllerStep, error) {
	s := &controllerStep{byName: map[string]*deploymentStep{}, matchCache: map[labels.Set][]int32{}, encodedInfos: map[types.AppInfo]json.RawMessage{}}
	var selectors []types.Application
	for _, name := range slices.Sorted(maps.Keys(c.Deployments)) {
		d := &deploymentStep{Deployment: c.Deployments[name], name: name}
		s.deployments, s.byName[name] = append(s.deployments, d), d
		target := d.getTargetVersion()
		live := map[string]bool{target: true, d.Nodes.Stable: true}
		for _, version := range d.Nodes.Retained {
			live[version] = true
		}
		delete(live, "")
		for version := range live {
			application := d.findVersion(version)
			if application == nil {
				return nil, fmt.Errorf("application %q: the state lacks the definition of version %q", name, version)
			}
			if version == target {
				d.targetIndex = int32(len(s.versions))
			}
			// The padding makes the index's order numeric.
			selectors = append(selectors, types.Application{Name: fmt.Sprintf("%09d", len(s.versions)), Selector: application.Selector})
			s.versions = append(s.versions, liveVersion{Application: application, deployment: d})
		}
		if d.Removed || len(d.Versions) > MaxKeptVersions {
			d.usedVersions = live
		}
	}
	var err error
	s.index, err = placement.NewIndex(selectors)
	return s, err
}

func (s *controllerStep) matchVersions(nodeLabels labels.Set) []int32 {
	matches, found := s.matchCache[nodeLabels]
	if !found {
		infos := s.index.DeriveDesire(nodeLabels.Map()).AppInfos(false)
		matches = make([]int32, len(infos))
		for i, info := range infos {
			position, _ := strconv.ParseInt(info.Name, 10, 32) // written by newControllerStep
			matches[i] = int32(position)
		}
		s.matchCache[nodeLabels] = matches
	}
	return matches
}

// observeNode adds an observation to each deployment whose target selects the node.
func (s *controllerStep) observeNode(entry *placedNode) {
	node := &entry.Shadow
	// A failed acknowledgement names no application and may be transient, such as a
	// fetch during a server restart, so it only explains a timeout.
	observation := rollout.NodeObservation{Name: entry.Key, Labels: node.Labels, LastSeen: node.LastSeen(), Cause: cmp.Or(node.ReportError, node.Ack.Failure)}
	for _, i := range entry.matches {
		if d := s.versions[i].deployment; d.targetIndex == i {
			d.observations, d.observedNode = append(d.observations, observation), entry
		}
	}
	for _, keys := range appListKeys {
		for element := range s.reader.readEntries(&node.Reported, keys.statsPointer) {
			info := s.reader.getAppInfo(element)
			d := s.byName[info.Name]
			if d == nil {
				continue
			}
			if d.markUsed(info.Version); d.observedNode != entry {
				continue
			}
			o := &d.observations[len(d.observations)-1]
			// During an update a node may list two versions, of which the target counts.
			if o.Version == "" || info.Version == d.getTargetVersion() {
				o.Version, o.Health = info.Version, getHealth(types.Status(s.reader.getString(element, "status")), node.ReportError != "")
				o.Cause = cmp.Or(s.reader.getString(element, "cause"), o.Cause)
			}
		}
	}
}

// getHealth does not count an outdated report as evidence of success.
func getHealth(status types.Status, isOutdated bool) (health rollout.Health) {
	switch {
	case status == types.Failed:
		return rollout.HealthBad
	case !isOutdated && (status == types.Running || status == types.Succeeded):
		return rollout.HealthGood
	}
	return health
}

func (d *deploymentStep) stepRollout(now time.Time, offlineAfter time.Duration) error {
	if d.Removed {
		return nil
	}
	d.Nodes.OfflineAfter = rollout.Duration(offlineAfter)
	nodes, output, err := d.Nodes.Step(now, d.observations)
	if d.Nodes.Rollout == nil {
		nodes.SteppedAt = d.Nodes.SteppedAt // so that an idle state needs no save
	}
	d.Nodes, d.Progress = nodes, output.Progress
	return err
}

// buildPatch returns nil if the node's desire already has the expected versions.
func (s *controllerStep) buildPatch(node *placedNode) []byte {
	for list := range appListKeys {
		s.expected[list], s.current[list] = s.expected[list][:0], s.current[list][:0]
	}
	for _, i := range node.matches {
		version := s.versions[i]
		d := version.deployment
		desiredVersion := d.Nodes.Stable // for a node outside the rollout
		if _, isMember := slices.BinarySearch(node.matches, d.targetIndex); isMember {
			desiredVersion = d.Nodes.DesiredVersion(node.Key)
		}
		if desiredVersion == version.Version {
			list := getListIndex(version.Application)
			s.expected[list] = append(s.expected[list], types.AppInfo{Name: d.name, Version: version.Version})
		}
	}
	var patch map[string][]json.RawMessage
	for list, keys := range appListKeys {
		var foreign []json.RawMessage
		for element := range s.reader.readEntries(&node.Shadow.Desired, keys.pointer) {
			info := s.reader.getAppInfo(element)
			if d := s.byName[info.Name]; d != nil {
				d.markUsed(info.Version)
				s.current[list] = append(s.current[list], info)
			} else {
				foreign = append(foreign, s.reader.parser.Bytes(element))
			}
		}
		if slices.Equal(s.current[list], s.expected[list]) {
			continue
		}
		elements := append(make([]json.RawMessage, 0, len(foreign)+len(s.expected[list])), foreign...)
		for _, info := range s.expected[list] {
			elements = append(elements, s.encodeAppInfo(info))
		}
		if patch == nil {
			patch = map[string][]json.RawMessage{}
		}
		patch[keys.name] = elements
	}
	if patch == nil {
		return nil
	}
	text, _ := json.Marshal(patch) // every element is valid JSON
	return text
}

func (s *controllerStep) encodeAppInfo(info types.AppInfo) json.RawMessage {
	text, found := s.encodedInfos[info]
	if !found {
		text, _ = json.Marshal(info) // two strings always encode
		s.encodedInfos[info] = text
	}
	return text
}

func (d *deploymentStep) markUsed(version string) {
	if d.usedVersions != nil {
		d.usedVersions[version] = true
	}
}

// pruneVersions drops the old versions that are unused, and all of a removed
// application once none is used.
func (d *deploymentStep) pruneVersions() {
	switch {
	case d.Removed && len(d.usedVersions) == 0:
		d.Versions = nil
	case len(d.Versions) > MaxKeptVersions:
		oldCount := len(d.Versions) - MaxKeptVersions
		used := slices.DeleteFunc(slices.Clone(d.Versions[:oldCount]), func(old types.Application) bool { return !d.usedVersions[old.Version] })
		d.Versions = append(used, d.Versions[oldCount:]...)
	}
}
