package pod

import (
	"errors"
	"fmt"

	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types/cluster/app"
)

// SSHPort is the box port of a pod's SSH server.
const SSHPort uint16 = 2022

// CheckReplicaCount returns an error if the pod may not have n replicas. The current
// count is not checked against the apps, and an app's zero bound is ignored.
func (p *Pod) CheckReplicaCount(n int32) error {
	if n < app.MinReplicas || n > app.MaxReplicas {
		return fmt.Errorf("replica_cap: %d is not from %d to %d", n, app.MinReplicas, app.MaxReplicas)
	}
	if p == nil || n == p.Operate.ReplicaCap {
		return nil
	}
	for a := range skipNil(p.Apps) {
		switch limits := orZero(a.Spec.ExpDeploy); {
		case n < limits.RepMin:
			return fmt.Errorf("replica_cap: app spec %q needs at least %d replicas, not %d", a.Spec.Meta.ID, limits.RepMin, n)
		case limits.RepMax > 0 && n > limits.RepMax:
			return fmt.Errorf("replica_cap: app spec %q allows at most %d replicas, not %d", a.Spec.Meta.ID, limits.RepMax, n)
		}
	}
	return nil
}

// CheckSystemState returns an error if Operate.ExpSysState may not become state: a pod
// that has a list of apps can become stateless only if they are.
func (p *Pod) CheckSystemState(state int32) error {
	if p != nil && state == app.Stateless && !p.WantsStateless() && p.Apps != nil && !p.Apps.Stateless() {
		return errors.New("exp_sys_state: a pod can be stateless only if all its apps are")
	}
	return nil
}

// WantsStateless reports whether the pod is marked stateless, regardless of its apps.
func (p *Pod) WantsStateless() bool { return p != nil && p.Operate.ExpSysState == app.Stateless }

// Stateless reports whether the pod is marked stateless and has apps, all stateless.
func (p *Pod) Stateless() bool { return p.WantsStateless() && p.Apps.Stateless() }

// FailoverEnabled reports whether failed replicas may be replaced: all the apps
// enable it, or the pod is [Pod.Stateless].
func (p *Pod) FailoverEnabled() bool { return p != nil && (p.Apps.FailoverEnabled() || p.Stateless()) }

// Scheduled reports whether exactly ReplicaCap placements hold the resources that
// the pod needs and no action beyond the pod's. A started pod needs its spec's
// CPU, memory and system volume; any other needs nothing.
func (p *Pod) Scheduled() bool {
	if p == nil || p.Spec == nil {
		return false
	}
	var compute BoxCompute
	var size int32
	if p.Operate.Action.Has(opbits.Start) {
		volume := p.Spec.SystemVolume()
		if volume == nil {
			return false
		}
		compute, size = p.Spec.Compute(), volume.Size
	}
	var matchCount int32
	for r := range skipNil(p.Operate.Replicas) {
		if r.ResCPU == compute.CPULimit && r.ResMem == compute.MemLimit && r.VolSys == size && p.Operate.Action.Has(r.Action) {
			matchCount++
		}
	}
	return matchCount == p.Operate.ReplicaCap
}

// ServicePorts returns copies of the ports of the apps that are not being
// destroyed, and [SSHPort] if SSH is on. Those with one box port are merged by
// [app.ServicePorts.Sync]. It is nil if there are none.
func (p *Pod) ServicePorts() app.ServicePorts {
	if p == nil {
		return nil
	}
	var ports app.ServicePorts
	indexByPort := map[uint16]int{} // avoids the linear search in Sync
	add := func(port app.ServicePort) {
		var single app.ServicePorts
		if i, seen := indexByPort[port.BoxPort]; seen {
			single = app.ServicePorts{ports[i]}
			single.Sync(port)
			ports[i] = single[0]
		} else if single.Sync(port) {
			indexByPort[port.BoxPort] = len(ports)
			ports = append(ports, single...)
		}
	}
	for a := range skipNil(p.Apps) {
		if !a.Operate.Action.Has(opbits.Destroy) {
			for port := range skipNil(a.Spec.ServicePorts) {
				add(*port)
			}
		}
	}
	if orZero(p.Operate.Access).SSHOn {
		add(app.ServicePort{Name: "ssh", BoxPort: SSHPort})
	}
	return ports
}
