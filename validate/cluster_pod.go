package validate

import (
	"cmp"
	"path"
	"slices"

	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

// checkPodRequest checks the fields that do not depend on the plan.
func checkPodRequest(r pod.Request) Errors {
	return slices.Concat(
		checkIfSet(r.Pod, PodID.check).withPathPrefix("pod"),
		checkRequired(r.Name).withPathPrefix("name"),
		PlanID.check(r.Plan).withPathPrefix("plan"),
		ZoneID.check(r.Zone).withPathPrefix("zone"),
		CellID.check(r.Cell).withPathPrefix("cell"),
		checkRequired(r.ResVolume).withPathPrefix("res_volume"),
		checkRange(r.ResVolumeSize, 1, pod.MaxVolumeSize).withPathPrefix("res_volume_size"),
		checkPodMounts(r.Mounts),
		checkRequired(r.Box.ResCompute).withPathPrefix("box.res_compute"),
	)
}

// checkPod skips p.Spec, for which go-playground calls checkPodSpec.
func checkPod(p pod.Pod) Errors {
	return slices.Concat(
		checkIfSet(p.Meta.ID, PodID.check).withPathPrefix("meta.id"),
		checkInstances("apps", p.Apps),
		checkPodOperate(p.Operate).withPathPrefix("operate"),
	)
}

func checkPodReplica(r pod.Replica) Errors {
	return append(checkPod(pod.Pod{Meta: r.Meta, Apps: r.Apps, Operate: r.Operate}), checkPlacement(r.Replica).withPathPrefix("replica")...)
}

func checkPodOperate(o pod.Operate) Errors {
	return slices.Concat(
		checkRange(o.ReplicaCap, 0, app.MaxReplicas).withPathPrefix("replica_cap"),
		checkRange(o.ExpSysState, 0, app.Stateless).withPathPrefix("exp_sys_state"),
		// The key is offset by 1, as 0 is a replica id and checkUnique ignores the zero key.
		checkKeyedList("replicas", o.Replicas, checkPlacement, "rep_id", func(p pod.Placement) uint64 { return uint64(p.RepID) + 1 }),
	)
}

func checkPlacement(p pod.Placement) Errors {
	return slices.Concat(
		checkIfSet(p.Node, HostID.check).withPathPrefix("node"),
		checkNonNegative(p.ResCPU).withPathPrefix("res_cpu"),
		checkNonNegative(p.ResMem).withPathPrefix("res_mem"),
		checkNonNegative(p.VolSys).withPathPrefix("vol_sys"),
		checkServicePorts("ports", p.Ports),
	)
}

func checkPodSpec(s pod.Spec) Errors {
	type hostPort struct {
		number   int
		protocol pod.Protocol
		address  string
	}
	getHostPort := func(p pod.Port) (key hostPort) {
		if p.HostPort != 0 {
			key = hostPort{p.HostPort, cmp.Or(p.Protocol, pod.TCP), p.HostIP}
		}
		return key
	}
	compute := s.Compute()
	return slices.Concat(
		checkIfSet(s.Zone, ZoneID.check).withPathPrefix("zone"),
		checkIfSet(s.Cell, CellID.check).withPathPrefix("cell"),
		skipNil(func(v pod.SystemVolume) Errors { return checkNonNegative(v.Size) })(s.VolSys).withPathPrefix("vol_sys.size"),
		checkNonNegative(compute.CPULimit).withPathPrefix("box.resources.cpu_limit"),
		checkNonNegative(compute.MemLimit).withPathPrefix("box.resources.mem_limit"),
		checkEach("box.ports", s.Box.Ports, checkBoxPort),
		checkUnique("box.ports", s.Box.Ports, "host_port", getHostPort),
		checkPodMounts(s.Mounts),
	)
}

func checkBoxPort(p pod.Port) Errors {
	return slices.Concat(
		checkPort(p.BoxPort).withPathPrefix("box_port"),
		checkIfSet(p.HostPort, checkPort).withPathPrefix("host_port"),
		checkCondition(p.Protocol == "" || p.Protocol == pod.TCP || p.Protocol == pod.UDP, Invalid, "must be one of: TCP, UDP").withPathPrefix("protocol"),
	)
}

func checkPodMounts(mounts []*pod.Mount) Errors {
	return checkKeyedList("mounts", mounts, checkPodMount, "target", func(m pod.Mount) string { return path.Clean(m.Target) })
}

func checkPodMount(m pod.Mount) Errors {
	return append(checkMountSource(m.Source).withPathPrefix("source"), checkMountTarget(m.Target).withPathPrefix("target")...)
}

// SetMount returns only its first error, so each path is paired with a valid one.
var (
	checkMountSource = patternSpec{
		func(s string) bool { return isValidMount(pod.Mount{Source: s, Target: "/a"}) },
		`have no ".." part, and ` + patternSpecs[MountPath].expected,
	}.check
	checkMountTarget = patternSpec{
		func(s string) bool { return isValidMount(pod.Mount{Source: "/a", Target: s}) },
		`be below the root directory, and ` + patternSpecs[MountPath].expected,
	}.check
)

func isValidMount(m pod.Mount) bool {
	_, err := new(pod.Spec).SetMount(m)
	return err == nil
}
