package kata_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetspec/fleetspec/adapters/kube/kata"
)

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func newWorker(name, state, current string, labels ...string) corev1.Node {
	node := corev1.Node{ObjectMeta: metav1.ObjectMeta{
		Name:   name,
		Labels: map[string]string{kata.LabelWorker: ""},
		Annotations: map[string]string{
			kata.AnnotationState: state, kata.AnnotationCurrentConfig: current, kata.AnnotationReason: "disk full",
		},
	}}
	for _, key := range labels {
		node.Labels[key] = "true"
	}
	return node
}

func newCluster(updatingPool string, nodes ...corev1.Node) kata.Cluster {
	c := kata.Cluster{Nodes: nodes}
	for _, name := range []string{kata.PoolMaster, kata.PoolWorker, kata.PoolKata} {
		c.Pools = append(c.Pools, kata.Pool{Name: name, Target: name + "-new", MachineCount: 1, Updating: name == updatingPool})
	}
	return c
}

func TestSortNodes(t *testing.T) {
	retargeted := newWorker("i6", "Done", "kata-oc-new", kata.LabelKata)
	retargeted.Annotations[kata.AnnotationDesiredConfig] = "other"
	actual := kata.SortNodes(kata.KataNodesStatus{Installed: []string{"gone", "u1", "u2"}, Uninstalling: []string{"u3", "clean"}}, newCluster("",
		newWorker("z", "Done", "kata-oc-new", kata.LabelKata),
		newWorker("a", "Done", "kata-oc-new", kata.LabelKata),
		newWorker("i1", "Done", "old", kata.LabelKata),
		newWorker("i2", "Working", "old", kata.LabelKata),
		newWorker("i3", "Degraded", "old", kata.LabelKata),
		newWorker("i4", "Rebooting", "old", kata.LabelKata),
		newWorker("i5", "Unreconcilable", "old", kata.LabelKata),
		newWorker("u6", "Unreconcilable", "kata-oc-new"),
		newWorker("no-state", "", "old", kata.LabelKata),
		retargeted,
		newWorker("no-config", "Working", "", kata.LabelKata),
		newWorker("u1", "Done", "old"),
		newWorker("u2", "Working", "old"),
		newWorker("u3", "Degraded", "old"),
		newWorker("u4", "Working", "kata-oc-new"),
		newWorker("u5", "Working", "rendered-kata-oc-1f"),
		newWorker("clean", "Done", "worker-new"),
		newWorker("unrelated1", "Done", "old"),
		newWorker("unrelated2", "Working", "old"),
		newWorker("unrelated3", "Degraded", "old"),
		corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "no-worker", Annotations: newWorker("", "Working", "kata-oc-new").Annotations}},
	))
	assert.Equal(t, kata.KataNodesStatus{
		NodeCount: 10, ReadyNodeCount: 2, Installed: []string{"z", "a"},
		WaitingToInstall: []string{"i1", "i6"}, Installing: []string{"i2", "i4"}, FailedToInstall: []string{"i3", "i5"},
		WaitingToUninstall: []string{"u1"}, Uninstalling: []string{"u2", "u4", "u5"}, FailedToUninstall: []string{"u6", "u3"},
	}, actual)
}

func TestConvergedCluster(t *testing.T) {
	c := kata.Cluster{
		Nodes: []corev1.Node{newWorker("m", "Done", "with", kata.LabelMaster)},
		Pools: []kata.Pool{{Name: kata.PoolMaster, Target: "with", HasKata: true}, {Name: kata.PoolWorker}},
	}
	add, remove, err := kata.Relabel(kata.KataConfigSpec{}, c)
	require.NoError(t, err)
	assert.Empty(t, append(add, remove...))
	installed := kata.SortNodes(kata.KataNodesStatus{}, c)
	assert.Equal(t, kata.KataNodesStatus{NodeCount: 1, ReadyNodeCount: 1, Installed: []string{"m"}}, installed)

	c.Pools[0] = kata.Pool{Name: kata.PoolMaster, Target: "without", Updating: true}
	actual := kata.Observe(&kata.KataConfig{Status: kata.KataConfigStatus{KataNodes: installed, WaitingForMcoToStart: true}}, c, epoch)
	assert.Equal(t, kata.KataNodesStatus{NodeCount: 1, WaitingToUninstall: []string{"m"}}, actual.KataNodes)
}

func TestRelabel(t *testing.T) {
	c := newCluster("", newWorker("plain", "", ""), newWorker("able", "", "", kata.LabelEligible), newWorker("has", "", "", kata.LabelKata), corev1.Node{})
	for name, tc := range map[string]struct {
		spec        kata.KataConfigSpec
		add, remove []string
	}{
		"all":       {kata.KataConfigSpec{}, []string{"plain", "able"}, nil},
		"selector":  {kata.KataConfigSpec{KataConfigPoolSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"x": "y"}}}, nil, []string{"has"}},
		"eligible":  {kata.KataConfigSpec{CheckNodeEligibility: true}, []string{"able"}, []string{"has"}},
		"peer pods": {kata.KataConfigSpec{CheckNodeEligibility: true, EnablePeerPods: true}, []string{"plain", "able"}, nil},
	} {
		add, remove, err := kata.Relabel(tc.spec, c)
		require.NoError(t, err, name)
		assert.Equal(t, tc.add, add, name)
		assert.Equal(t, tc.remove, remove, name)
		assert.False(t, kata.AwaitsEligibleNode(tc.spec, c), name)
		assert.Equal(t, name == "eligible", kata.AwaitsEligibleNode(tc.spec, newCluster("")), name)
	}
	_, _, err := kata.Relabel(newInvalidSpec(), c)
	assert.ErrorContains(t, err, "spec.kataConfigPoolSelector.matchExpressions[0].operator")
}

func TestObserveThroughAnInstallation(t *testing.T) {
	config := &kata.KataConfig{Spec: kata.KataConfigSpec{EnablePeerPods: true}}
	config.Status = kata.WithInProgress(config.Status, kata.ReasonInstalling, "", epoch)
	config.Status.WaitingForMcoToStart = true
	for i, step := range []struct {
		updatingPool, state, reason, message string
		since, nodes                         int
	}{
		{"", "Done", "Installing", "Performing initial installation of kata on cluster", 0, 0},
		{kata.PoolMaster, "Done", "Installing", "Performing initial installation of kata on cluster", 0, 0},
		{kata.PoolKata, "Working", "Installing", "Performing initial installation of kata on cluster", 0, 2},
		{kata.PoolKata, "Degraded", "Failed", "Node b Degraded: disk full", 0, 2},
		{"", "Degraded", "Failed", "Node b Degraded: disk full", 0, 2},
		{kata.PoolKata, "Working", "Updating", "Adding and/or removing kata-enabled nodes", 0, 2},
		{"", "Done", "", "", 6, 2},
		{"", "Done", "", "", 6, 2},
		{kata.PoolWorker, "Done", "Updating", "Adding and/or removing kata-enabled nodes", 8, 2},
	} {
		before := config.DeepCopy()
		actual := kata.Observe(config, newCluster(step.updatingPool,
			newWorker("a", step.state, "kata-oc-new", kata.LabelKata), newWorker("b", step.state, "kata-oc-new", kata.LabelKata),
		), epoch.Add(time.Duration(i)*time.Second))
		require.Equal(t, before, config, "step %d changed its argument", i)
		require.Len(t, actual.Conditions, 1)
		condition := actual.InProgress()
		assert.Equal(t, step.reason, condition.Reason, i)
		assert.Equal(t, step.message, condition.Message, i)
		assert.Equal(t, step.reason == "", condition.Status == corev1.ConditionFalse, i)
		assert.Equal(t, step.since, condition.LastTransitionTime.Second(), i)
		assert.Equal(t, step.nodes, actual.KataNodes.NodeCount, i)
		assert.Equal(t, i >= 6, len(actual.RuntimeClasses) > 0, i)
		config.Status = actual
	}
	assert.Equal(t, kata.NameList{"kata", "kata-remote"}, config.Status.RuntimeClasses)
}

func TestObserveWhileNoPoolIsUpdating(t *testing.T) {
	const updating = "Adding and/or removing kata-enabled nodes"
	toInstall, toUninstall := newWorker("a", "Done", "rendered-worker-1", kata.LabelKata), newWorker("a", "Done", "rendered-kata-oc-1")
	installed := newWorker("a", "Done", "kata-oc-new", kata.LabelKata)
	for name, tc := range map[string]struct {
		node                                     corev1.Node
		pausedPool, renderError, reason, message string
	}{
		"unreconcilable":      {newWorker("a", "Unreconcilable", "old", kata.LabelKata), "", "", "Failed", "Node a Unreconcilable: disk full"},
		"render failure":      {installed, "", "invalid config", "Failed", "Pool kata-oc RenderDegraded: invalid config"},
		"paused install":      {toInstall, kata.PoolKata, "", "Updating", "Waiting for paused pool kata-oc"},
		"paused uninstall":    {toUninstall, kata.PoolWorker, "", "Updating", "Waiting for paused pool worker"},
		"paused while active": {newWorker("a", "Working", "old", kata.LabelKata), kata.PoolKata, "", "Updating", "Waiting for paused pool kata-oc"},
		"other pool paused":   {toInstall, kata.PoolWorker, "", "Updating", updating},
		"not started":         {toInstall, "", "", "Updating", updating},
		"paused and finished": {installed, kata.PoolKata, "", "", ""},
		"schedulable master":  {newWorker("a", "Done", "rendered-master-1", kata.LabelKata, kata.LabelMaster), "", "", "", ""},
	} {
		c := newCluster("", tc.node)
		for i := range c.Pools {
			c.Pools[i].Paused = c.Pools[i].Name == tc.pausedPool
		}
		c.Pools[2].RenderError = tc.renderError
		for _, waiting := range []bool{false, true} {
			idle := kata.WithInProgress(kata.KataConfigStatus{WaitingForMcoToStart: waiting}, kata.ReasonIdle, "", epoch)
			actual := kata.Observe(&kata.KataConfig{Status: idle}, c, epoch)
			assert.Equal(t, tc.reason, actual.InProgress().Reason, name)
			assert.Equal(t, tc.message, actual.InProgress().Message, name)
			assert.Equal(t, tc.reason == "", actual.InProgress().Status == corev1.ConditionFalse, name)
			assert.Equal(t, tc.reason == "" && !waiting, len(actual.RuntimeClasses) > 0, name)
			assert.Equal(t, waiting, actual.WaitingForMcoToStart, name)
		}
	}
}

func TestResumingRestoresTheMessage(t *testing.T) {
	for _, reason := range []string{kata.ReasonInstalling, kata.ReasonUpdating, kata.ReasonUninstalling} {
		before := kata.WithInProgress(kata.KataConfigStatus{}, reason, "", epoch)
		c := kata.Cluster{
			Nodes: []corev1.Node{newWorker("m", "Done", "rendered-master-1", kata.LabelMaster)},
			Pools: []kata.Pool{{Name: kata.PoolMaster, Target: "rendered-master-2", HasKata: true, Paused: true}, {Name: kata.PoolWorker}},
		}
		paused := kata.Observe(&kata.KataConfig{Status: before}, c, epoch.Add(time.Minute))
		assert.Equal(t, "Waiting for paused pool master", paused.InProgress().Message)
		c.Pools[0].Paused, c.Pools[0].Updating = false, true
		assert.Equal(t, before.Conditions, kata.Observe(&kata.KataConfig{Status: paused}, c, epoch.Add(time.Hour)).Conditions)
	}
}

func TestWithInProgressKeepsOtherConditions(t *testing.T) {
	s := kata.KataConfigStatus{Conditions: []kata.KataConfigCondition{{Type: "Other"}}}
	assert.Equal(t, corev1.ConditionUnknown, s.InProgress().Status)
	assert.Equal(t, []kata.KataConfigCondition{{Type: "Other"}, {
		Type: "InProgress", Status: "Unknown", Reason: "PodVMImageJobStatusUnknown", Message: "lost", LastTransitionTime: metav1.NewTime(epoch),
	}}, kata.WithInProgress(s, kata.ReasonPodVMImageJobStatusUnknown, "lost", epoch).Conditions)
}

func TestDeletion(t *testing.T) {
	for _, reason := range []string{kata.ReasonInstalling, kata.ReasonUpdating} {
		busy := kata.WithInProgress(kata.KataConfigStatus{}, reason, "", epoch)
		actual, proceed := kata.BeginDeletion(busy, nil, epoch)
		assert.False(t, proceed)
		assert.Equal(t, busy, actual)
	}

	pods := []corev1.Pod{{}, {Spec: corev1.PodSpec{RuntimeClassName: new("runc")}}, {Spec: corev1.PodSpec{RuntimeClassName: new("old")}}}
	blocked, proceed := kata.BeginDeletion(kata.KataConfigStatus{RuntimeClass: []string{"old"}}, pods, epoch)
	assert.False(t, proceed)
	assert.Equal(t, corev1.ConditionFalse, blocked.InProgress().Status)
	assert.Contains(t, blocked.InProgress().Message, `"old"`)
	config := &kata.KataConfig{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: &metav1.Time{Time: epoch}}, Status: blocked}
	assert.Equal(t, blocked, kata.Observe(config, newCluster(""), epoch))

	config.Status, proceed = kata.BeginDeletion(blocked, pods[:2], epoch)
	assert.True(t, proceed)
	assert.Equal(t, "Removing kata from cluster", config.Status.InProgress().Message)
	for _, step := range [][4]string{
		{kata.PoolWorker, "Degraded", "kata-oc-new", "Failed"},
		{kata.PoolWorker, "Working", "kata-oc-new", "Uninstalling"},
		{"", "Done", "worker-new", ""},
	} {
		config.Status = kata.Observe(config, newCluster(step[0], newWorker("a", step[1], step[2])), epoch)
		assert.Equal(t, step[3], config.Status.InProgress().Reason)
	}
	assert.Empty(t, config.Status.RuntimeClasses)
}
