package kata

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Node labels.
const (
	LabelWorker   = "node-role.kubernetes.io/worker"
	LabelMaster   = "node-role.kubernetes.io/master"
	LabelKata     = "node-role.kubernetes.io/kata-oc"
	LabelEligible = "feature.node.kubernetes.io/runtime.kata"
)

// Node annotations, written by the machine config operator.
const (
	AnnotationState         = "machineconfiguration.openshift.io/state"
	AnnotationCurrentConfig = "machineconfiguration.openshift.io/currentConfig"
	AnnotationDesiredConfig = "machineconfiguration.openshift.io/desiredConfig"
	AnnotationReason        = "machineconfiguration.openshift.io/reason"
)

// Values of [AnnotationState].
const (
	StateDone           = "Done"
	StateWorking        = "Working"
	StateDegraded       = "Degraded"
	StateUnreconcilable = "Unreconcilable"
)

// Names of machine config pools.
const (
	PoolWorker = "worker"
	PoolMaster = "master"
	PoolKata   = "kata-oc"
)

// Pool is the part of a MachineConfigPool that this package needs.
//
// +kubebuilder:object:generate=false
type Pool struct {
	Name         string
	Target       string // spec.configuration.name
	MachineCount int    // status.machineCount
	Updating     bool   // the Updating condition is True
	Paused       bool   // spec.paused
	RenderError  string // the message of the RenderDegraded condition, if that is True
	HasKata      bool   // the target includes the Kata extension; read for a converged cluster only
}

// Cluster is a snapshot of all nodes and all machine config pools.
//
// +kubebuilder:object:generate=false
type Cluster struct {
	Nodes []corev1.Node
	Pools []Pool
}

// Converged reports whether the masters are also the workers: there are exactly
// two pools, and the worker pool is empty.
func (c Cluster) Converged() bool {
	worker := c.findPool(PoolWorker)
	return len(c.Pools) == 2 && worker.Name != "" && worker.MachineCount == 0
}

// findPool returns the zero Pool for one that does not exist yet.
func (c Cluster) findPool(name string) Pool {
	if i := slices.IndexFunc(c.Pools, func(p Pool) bool { return p.Name == name }); i >= 0 {
		return c.Pools[i]
	}
	return Pool{}
}

// findRuntimePools returns the pools in which nodes gain and lose the runtime.
func (c Cluster) findRuntimePools() (install, uninstall Pool) {
	if c.Converged() {
		return c.findPool(PoolMaster), c.findPool(PoolMaster)
	}
	return c.findPool(PoolKata), c.findPool(PoolWorker)
}

// findCurrentPool returns the pool that rendered the current config of node, or the zero Pool.
func (c Cluster) findCurrentPool(node *corev1.Node) Pool {
	prefix, _, _ := strings.CutLast(node.Annotations[AnnotationCurrentConfig], "-") // rendered-POOL-HASH
	return c.findPool(strings.TrimPrefix(prefix, "rendered-"))
}

func hasLabel(node *corev1.Node, key string) bool {
	_, ok := node.Labels[key]
	return ok
}
