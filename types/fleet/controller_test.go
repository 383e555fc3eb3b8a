package fleet_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
)

var testStrategy = rollout.NodeStrategy{Batches: []rollout.NodeCount{{Count: 1}}, Soak: rollout.Duration(2 * time.Second)}

// testFleet is a host with agents that run each desire at once. The version "bad" fails.
type testFleet struct {
	testing.TB
	store      shadow.MemoryStore
	controller fleet.Controller
	now        time.Time
}

// newTestFleet registers a node n0, n1, ... for each set of labels.
func newTestFleet(tb testing.TB, labelSets ...string) *testFleet {
	f := &testFleet{TB: tb, now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}
	for i, text := range labelSets {
		f.setLabels(fmt.Sprint("n", i), text)
	}
	f.runAgents()
	return f
}

func (f *testFleet) updateNode(key string, change func(*shadow.Shadow) error) {
	_, err := f.store.Update(f.Context(), key, change)
	require.NoError(f, err)
}

func (f *testFleet) setLabels(key, text string) {
	f.updateNode(key, func(s *shadow.Shadow) (err error) { s.Labels, err = labels.ParseSet(text); return err })
}

func (f *testFleet) getNode(key string) shadow.Shadow {
	node, err := f.store.Get(f.Context(), key)
	require.NoError(f, err)
	return node
}

func (f *testFleet) setController(next fleet.Controller, err error) {
	require.NoError(f, err)
	f.controller = next
}

func (f *testFleet) applyVersion(name, version, selector string) {
	f.setController(f.controller.Apply(testStrategy, types.Application{Name: name, Version: version, Selector: selector}))
}

func (f *testFleet) encodeController() string {
	text, err := json.Marshal(f.controller)
	require.NoError(f, err)
	return string(text)
}

func (f *testFleet) getDesire(key string) (desire types.Desire) {
	require.NoError(f, types.Unmarshal(f.getNode(key).Desired.JSON(), &desire))
	return desire
}

func (f *testFleet) runAgents() {
	for entry, err := range f.store.List(f.Context(), "") {
		require.NoError(f, err)
		desire, report := f.getDesire(entry.Key), types.Report{}
		for _, isSystem := range []bool{false, true} {
			var stats []types.AppStats
			for _, info := range desire.AppInfos(isSystem) {
				stats = append(stats, types.AppStats{AppInfo: info, Status: types.Running})
				if info.Version == "bad" {
					stats[len(stats)-1].Status, stats[len(stats)-1].Cause = types.Failed, "exit status 1"
				}
			}
			report.SetAppInfos(isSystem, desire.AppInfos(isSystem))
			report.SetAppStats(isSystem, stats)
		}
		text, err := json.Marshal(report)
		require.NoError(f, err)
		f.updateNode(entry.Key, func(s *shadow.Shadow) error {
			_, err := s.Reported.Replace(text)
			s.Touch(f.now)
			return err
		})
	}
}

// stepController checks that Step leaves its receiver unchanged, and that a reloaded state gives the same result.
func (f *testFleet) stepController() []fleet.DesireUpdate {
	f.now = f.now.Add(time.Second)
	before := f.encodeController()
	var reloaded fleet.Controller
	require.NoError(f, json.Unmarshal([]byte(before), &reloaded))
	next, updates, err := f.controller.Step(f.store.List(f.Context(), ""), f.now, 0)
	require.NoError(f, err)
	require.Equal(f, before, f.encodeController())
	reloaded, reloadedUpdates, err := reloaded.Step(f.store.List(f.Context(), ""), f.now, 0)
	f.setController(reloaded, err)
	reloadedText := f.encodeController()
	f.controller = next
	require.Equal(f, f.encodeController(), reloadedText)
	require.Equal(f, updates, reloadedUpdates)
	return updates
}

func (f *testFleet) runSteps(count int) {
	for range count {
		for _, update := range f.stepController() {
			f.updateNode(update.Key, update.ApplyTo)
		}
		f.runAgents()
	}
}

// listVersions returns each node's desired versions of an application, or "-".
func (f *testFleet) listVersions(name string) (versions []string) {
	for entry, err := range f.store.List(f.Context(), "") {
		require.NoError(f, err)
		desire, text := f.getDesire(entry.Key), "-"
		for _, info := range slices.Concat(desire.AppInfos(false), desire.AppInfos(true)) {
			if info.Name == name {
				text = strings.TrimPrefix(text, "-") + info.Version
			}
		}
		versions = append(versions, text)
	}
	return versions
}

func TestControllerRollsOutAndRollsBack(t *testing.T) {
	f := newTestFleet(t, "a=1", "a=1", "a=1", "a=2")
	f.applyVersion("web", "1", "a=1")
	f.applyVersion("nowhere", "1", "")
	f.runSteps(20)
	assert.Equal(t, []string{"1", "1", "1", "-"}, f.listVersions("web"))
	assert.Equal(t, []string{"-", "-", "-", "-"}, f.listVersions("nowhere"))

	f.applyVersion("web", "bad", "a=1")
	f.runSteps(1)
	assert.ElementsMatch(t, []string{"bad", "1", "1", "-"}, f.listVersions("web"))
	f.runSteps(2)
	assert.Equal(t, []string{"1", "1", "1", "-"}, f.listVersions("web"))
	progress := f.controller.GetProgress()["web"]
	assert.Equal(t, rollout.Aborted, progress.Phase)
	assert.Contains(t, progress.Reason, "exit status 1")
	assert.Equal(t, 3, progress.Running)

	f.setLabels("n0", "a=2")
	f.setLabels("n3", "a=1")
	f.runSteps(1)
	assert.Equal(t, []string{"-", "1", "1", "1"}, f.listVersions("web"))
}

func TestControllerStagesASelectorChange(t *testing.T) {
	f := newTestFleet(t, "a=1", "a=2", "a=2")
	f.applyVersion("web", "1", "a=1")
	f.runSteps(10)
	f.applyVersion("web", "bad", "a=2")
	f.runSteps(1)
	assert.ElementsMatch(t, []string{"1", "bad", "-"}, f.listVersions("web"))
	f.runSteps(1)
	assert.Equal(t, []string{"1", "-", "-"}, f.listVersions("web"))

	f.setController(f.controller.Apply(testStrategy, types.Application{Name: "web", Version: "2", Selector: "a=2", System: true}))
	f.runSteps(20)
	assert.Equal(t, []string{"-", "2", "2"}, f.listVersions("web"))
	assert.JSONEq(t, `{"apps":[]}`, string(f.getNode("n0").Desired.JSON()))
	assert.Len(t, f.getDesire("n1").AppInfos(true), 1)
}

func TestControllerKeepsWhatItDoesNotOwn(t *testing.T) {
	const desire = `{"fan":null,"apps":[{"name":"manual","version":"7","extra":9007199254740993}],"sysapps":[{"name":"core","version":"1"}]}`
	f := newTestFleet(t, "a=1")
	f.updateNode("n0", func(s *shadow.Shadow) error { _, err := s.Desired.Replace([]byte(desire)); return err })
	f.applyVersion("web", "1", "a")
	f.runSteps(10)
	assert.Equal(t, strings.Replace(desire, `}],`, `},{"name":"web","version":"1"}],`, 1), string(f.getNode("n0").Desired.JSON()))

	f.setController(f.controller.Remove("web"))
	assert.Empty(t, f.controller.GetProgress())
	require.Len(t, f.stepController(), 1) // the update is lost
	f.runSteps(2)
	assert.Equal(t, desire, string(f.getNode("n0").Desired.JSON()))
	assert.Empty(t, f.controller.Deployments)
}

func TestControllerIsIdleAfterARollout(t *testing.T) {
	f := newTestFleet(t, "a=1")
	f.applyVersion("web", "1", "a")
	f.runSteps(10)
	before := f.encodeController()
	f.applyVersion("web", "1", "a")
	assert.Empty(t, f.stepController())
	assert.Equal(t, before, f.encodeController())
}

func TestControllerDoesNotSoakDuringDowntime(t *testing.T) {
	f := newTestFleet(t, "a=1")
	f.applyVersion("web", "1", "a")
	f.runSteps(2)
	f.now, f.controller = f.now.Add(30*time.Second), f.controller.MarkRestarted()
	f.runAgents()
	f.runSteps(1)
	assert.Equal(t, "soaking", f.controller.GetProgress()["web"].Reason)
}

func TestDesireUpdateDetectsAConcurrentWrite(t *testing.T) {
	f := newTestFleet(t, "a=1")
	f.applyVersion("web", "1", "a")
	updates := f.stepController()
	f.updateNode("n0", func(s *shadow.Shadow) error { _, err := s.Desired.Merge([]byte(`{"fan":1}`)); return err })
	_, err := f.store.Update(t.Context(), "n0", updates[0].ApplyTo)
	assert.ErrorAs(t, err, new(*shadow.ConflictError))
}

func TestControllerNeedsACurrentReportOfSuccess(t *testing.T) {
	for name, change := range map[string]func(*shadow.Shadow) error{
		"outdated report": func(s *shadow.Shadow) error { s.ReportError = "the cause"; return nil },
		"failed apply": func(s *shadow.Shadow) error {
			_, err := s.Reported.Replace([]byte(`{"appstats":[7,{"name":[]},{"name":"web","version":1}],"sysappstats":{}}`))
			s.Ack = shadow.Ack{Revision: s.Desired.Revision(), Failure: "the cause"}
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newTestFleet(t, "a=1")
			f.setController(f.controller.Apply(rollout.NodeStrategy{ProgressDeadline: rollout.Duration(5 * time.Second)}, types.Application{Name: "web", Version: "1", Selector: "a"}))
			f.runSteps(1)
			f.updateNode("n0", change)
			f.stepController()
			assert.Equal(t, 1, f.controller.GetProgress()["web"].Updating)
			for range 6 {
				f.stepController()
			}
			assert.Contains(t, f.controller.GetProgress()["web"].Reason, "the cause")
		})
	}
}

func TestControllerControlsARollout(t *testing.T) {
	f := newTestFleet(t, "a=1", "a=1")
	f.applyVersion("web", "1", "a")
	f.runSteps(1)
	f.setController(f.controller.Pause("web"))
	f.runSteps(20)
	assert.ElementsMatch(t, []string{"1", "-"}, f.listVersions("web"))
	f.setController(f.controller.Resume("web"))
	f.runSteps(20)
	assert.Equal(t, []string{"1", "1"}, f.listVersions("web"))

	f.setController(f.controller.Apply(rollout.NodeStrategy{}, types.Application{Name: "web", Version: "2", Selector: "a"}))
	f.runSteps(10)
	f.setController(f.controller.Promote("web"))
	f.runSteps(10)
	assert.Equal(t, []string{"2", "2"}, f.listVersions("web"))

	f.applyVersion("web", "3", "a")
	f.runSteps(1)
	f.setController(f.controller.Abort("web", "the reason"))
	f.runSteps(1)
	assert.Equal(t, []string{"2", "2"}, f.listVersions("web"))
	assert.Equal(t, "the reason", f.controller.GetProgress()["web"].Reason)

	_, err := f.controller.Pause("web")
	assert.ErrorIs(t, err, rollout.ErrNotRollingOut)
	_, err = f.controller.Remove("other")
	assert.ErrorIs(t, err, fleet.ErrUnknownApplication)
}

func TestControllerRejectsBadInput(t *testing.T) {
	f := newTestFleet(t, "a=1")
	f.applyVersion("web", "1", "a")
	before := f.encodeController()
	for expected, application := range map[string]types.Application{
		`"web": version "1" was applied before with different content`: {Name: "web", Version: "1", Selector: "b"},
		`"web": version "" is empty`:                                   {Name: "web"},
		`"selector"`:                                                   {Name: "selector", Version: "1", Selector: "a in"},
		`"first": the name is repeated`:                                {Name: "first", Version: "2"},
		`the name is not valid UTF-8`:                                  {Name: "\xff", Version: "1"},
	} {
		next, err := f.controller.Apply(testStrategy, types.Application{Name: "first", Version: "1"}, application)
		assert.ErrorContains(t, err, expected)
		f.controller = next
		assert.Equal(t, before, f.encodeController())
	}

	listErr := errors.New("list failed")
	_, updates, err := f.controller.Step(func(yield func(shadow.Entry, error) bool) { yield(shadow.Entry{}, listErr) }, f.now, 0)
	assert.ErrorIs(t, err, listErr)
	assert.Empty(t, updates)

	var decoded fleet.Controller
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"format":2}`), &decoded), "format 2")
	require.NoError(t, json.Unmarshal([]byte(`{"format":1,"deployments":{"web":{"nodes":{"stable":"1"}}}}`), &decoded))
	_, _, err = decoded.Step(f.store.List(t.Context(), ""), f.now, 0)
	assert.ErrorContains(t, err, `lacks the definition of version "1"`)
}

func TestControllerServesOnlyDesiredApplications(t *testing.T) {
	f := newTestFleet(t, "a=1", "a=2")
	f.applyVersion("web", "1", "a=1")
	f.runSteps(10)
	f.applyVersion("web", "2", "a=1")
	isFound := func(key string, kind types.Kind, version string) bool {
		application, found := f.controller.GetDesiredApplication(f.getNode(key), types.ResourceInfo{Kind: kind, Name: "web", Version: version})
		return found && application.Version == version
	}
	assert.True(t, isFound("n0", types.KindApplication, "1"))
	assert.False(t, isFound("n0", types.KindApplication, "2"))
	assert.False(t, isFound("n0", types.KindSecret, "1"))
	assert.False(t, isFound("n1", types.KindApplication, "1"))
}

func TestControllerPrunesUnusedVersions(t *testing.T) {
	f := newTestFleet(t, "a=1")
	f.applyVersion("web", "stable", "a")
	f.runSteps(10)
	for i := range 2 * fleet.MaxKeptVersions {
		f.applyVersion("web", fmt.Sprint(i), "a")
		f.setController(f.controller.Abort("web", "test"))
		f.runSteps(1)
	}
	versions := f.controller.Deployments["web"].Versions
	require.Len(t, versions, fleet.MaxKeptVersions+1)
	assert.Equal(t, "stable", versions[0].Version)
	assert.Equal(t, fmt.Sprint(fleet.MaxKeptVersions), versions[1].Version)
}

// BenchmarkControllerStep has 100 applications that are all rolling out, and a distinct set of labels on each node.
func BenchmarkControllerStep(b *testing.B) {
	for _, size := range []struct{ nodeCount, appsPerNode int }{{1_000, 10}, {10_000, 10}, {1_000, 100}, {10_000, 100}} {
		b.Run(fmt.Sprintf("nodes=%d/appsPerNode=%d", size.nodeCount, size.appsPerNode), func(b *testing.B) {
			groupCount := 100 / size.appsPerNode
			f := newTestFleet(b)
			lists := make([][]string, groupCount)
			for i := range 100 {
				name := fmt.Sprintf("app-%02d", i)
				f.applyVersion(name, "1", fmt.Sprint("group=", i%groupCount))
				d := f.controller.Deployments[name]
				d.Nodes = rollout.NodeController{Stable: "1"}
				f.controller.Deployments[name] = d
				f.applyVersion(name, "2", fmt.Sprint("group=", i%groupCount))
				lists[i%groupCount] = append(lists[i%groupCount], fmt.Sprintf(`{"name":%q,"version":"1"}`, name))
			}
			for i := range size.nodeCount {
				key, apps := fmt.Sprint("n", i), strings.Join(lists[i%groupCount], ",")
				f.setLabels(key, fmt.Sprintf("group=%d,host=%s", i%groupCount, key))
				f.updateNode(key, func(s *shadow.Shadow) error {
					_, desireErr := s.Desired.Replace(fmt.Appendf(nil, `{"apps":[%s]}`, apps))
					_, reportErr := s.Reported.Replace(fmt.Appendf(nil, `{"apps":[%s],"appstats":[%s]}`, apps, strings.ReplaceAll(apps, "}", `,"status":"Running"}`)))
					s.Touch(f.now)
					return errors.Join(desireErr, reportErr)
				})
			}
			b.ReportAllocs()
			for b.Loop() {
				_, updates, err := f.controller.Step(f.store.List(b.Context(), ""), f.now, 0)
				require.NoError(b, err)
				require.NotEmpty(b, updates)
			}
		})
	}
}
