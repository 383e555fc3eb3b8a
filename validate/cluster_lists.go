package validate

import (
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

// go-playground does not enter the slices of cluster types, so the checks of their
// elements include the nested structs that it would otherwise reach.

func checkPodList(l pod.List) Errors {
	check := func(p pod.Pod) Errors {
		return append(checkPod(p), skipNil(checkPodSpec)(p.Spec).withPathPrefix("spec")...)
	}
	checkTransfer := func(t pod.Transfer) Errors { return PodID.check(t.ID).withPathPrefix("id") }
	return append(
		checkKeyedList("items", l.Items, check, "meta.id", func(p pod.Pod) string { return p.Meta.ID }),
		checkKeyedList("user_transfers", l.UserTransfers, checkTransfer, "id", func(t pod.Transfer) string { return t.ID })...)
}

func checkPodSpecList(l pod.SpecList) Errors { return checkEach("items", l.Items, checkPodSpec) }

func checkPlanList(l pod.PlanList) Errors {
	noRules := func(pod.Plan) Errors { return nil }
	return checkKeyedList("items", l.Items, noRules, "meta.id", func(p pod.Plan) string { return p.Meta.ID })
}

func checkHostList(l host.List) Errors {
	return checkKeyedList("items", l.Items, checkHost, "meta.id", func(h host.Host) string { return getMetaID(h.Meta) })
}

// checkAppSpecList allows a repeated id, as each version of a spec has the same one.
func checkAppSpecList(l app.SpecList) Errors {
	return checkEach("items", l.Items, rejectNull(checkAppSpec))
}

func checkInstanceList(l app.InstanceList) Errors { return checkInstances("items", l.Items) }

func checkInstances(path string, instances app.Instances) Errors {
	check := func(a app.Instance) Errors {
		return append(checkAppInstance(a), checkAppSpec(a.Spec).withPathPrefix("spec")...)
	}
	return checkKeyedList(path, instances, check, "meta.id", func(a app.Instance) string { return a.Meta.ID })
}

func checkExecutorList(l app.ExecutorList) Errors { return checkExecutors("items", l.Items) }

func checkExecutors(path string, executors app.Executors) Errors {
	return append(
		checkEach(path, executors, checkExecutor),
		checkUnique(path, executors, "name", func(e app.Executor) cluster.Name { return e.Name.Clean() })...)
}

func checkSpecExecutorList(l app.SpecExecutorList) Errors {
	return checkEach("items", l.Items, func(e app.SpecExecutor) Errors { return checkExecutor(e.Executor).withPathPrefix("executor") })
}
