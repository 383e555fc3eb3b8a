package validate

import (
	"fmt"
	"reflect"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

// newStructRules returns the rules across fields, by the type that has the fields.
func newStructRules() map[reflect.Type]rule {
	return map[reflect.Type]rule{
		reflect.TypeFor[types.Application]():    newRule(checkApplication),
		reflect.TypeFor[types.Service]():        newRule(checkService),
		reflect.TypeFor[types.Resources]():      newRule(checkResources),
		reflect.TypeFor[types.AutoScaleCfg]():   newRule(checkAutoScale),
		reflect.TypeFor[types.ResourceMetric](): newRule(checkResourceMetric),
		reflect.TypeFor[types.VolumeSource]():   newRule(checkVolumeSource),
		reflect.TypeFor[types.ProbeHandler]():   newRule(checkProbeHandler),
		reflect.TypeFor[types.ResourceValue]():  newRule(checkResourceValue),

		// The cluster types have no tags: these rules check their fields too.
		reflect.TypeFor[app.Spec]():           newRule(checkAppSpec),
		reflect.TypeFor[app.Instance]():       newRule(checkAppInstance),
		reflect.TypeFor[pod.Request]():        newRule(checkPodRequest),
		reflect.TypeFor[pod.Pod]():            newRule(checkPod),
		reflect.TypeFor[pod.Replica]():        newRule(checkPodReplica),
		reflect.TypeFor[pod.Spec]():           newRule(checkPodSpec),
		reflect.TypeFor[host.Host]():          newRule(checkHost),
		reflect.TypeFor[host.Zone]():          newRule(checkZone),
		reflect.TypeFor[host.Cell]():          newRule(checkCell),
		reflect.TypeFor[host.JoinRequest]():   newRule(checkJoinRequest),
		reflect.TypeFor[host.ConfigRequest](): newRule(checkConfigRequest),

		reflect.TypeFor[app.SpecList]():         newRule(checkAppSpecList),
		reflect.TypeFor[app.InstanceList]():     newRule(checkInstanceList),
		reflect.TypeFor[app.ExecutorList]():     newRule(checkExecutorList),
		reflect.TypeFor[app.SpecExecutorList](): newRule(checkSpecExecutorList),
		reflect.TypeFor[pod.List]():             newRule(checkPodList),
		reflect.TypeFor[pod.SpecList]():         newRule(checkPodSpecList),
		reflect.TypeFor[pod.PlanList]():         newRule(checkPlanList),
		reflect.TypeFor[host.List]():            newRule(checkHostList),
	}
}

// A listElement identifies an element by list path and index.
type listElement struct {
	list  string
	index int
}

func (e listElement) String() string { return fmt.Sprintf("%s[%d]", e.list, e.index) }

// recordUniqueKey records e as the first element whose field has the value key, or reports
// a duplicate. It ignores the zero key, which the field's own rule reports.
func recordUniqueKey[K comparable](firstByKey map[K]listElement, field string, key K, e listElement) Errors {
	if first, exists := firstByKey[key]; exists {
		return Errors{{Duplicate, e.String() + "." + field, "must be unique, but " + first.String() + " has the same " + field}}
	}
	if key != *new(K) {
		firstByKey[key] = e
	}
	return nil
}

func checkVolumeSource(s types.VolumeSource) Errors {
	return checkExactlyOne("source (hostPath, config, secret or emptyDir)", s.HostPath != nil, s.Config != nil, s.Secret != nil, s.EmptyDir != nil)
}

func checkExactlyOne(description string, set ...bool) Errors {
	count := 0
	for _, isSet := range set {
		if isSet {
			count++
		}
	}
	switch count {
	case 0:
		return newErrors(Required, "must have a "+description)
	case 1:
		return nil
	}
	return newErrors(Conflict, "must have only one "+description)
}

func checkResourceValue(r types.ResourceValue) (errs Errors) {
	switch r.Kind {
	case types.KindApp, types.KindApplication:
		errs = checkContent(r.Value, r.App())
	case types.KindConfig, types.KindConfiguration:
		errs = checkContent(r.Value, r.Config())
	case types.KindSecret:
		errs = checkContent(r.Value, r.Secret())
	case types.KindNode:
		errs = checkContent[types.Node](r.Value, nil)
	}
	return errs.withPathPrefix("value")
}

// checkContent validates value or, if value is nil, content decoded as the struct type T.
func checkContent[T any](content types.LazyValue, value *T) Errors {
	var err error
	if value == nil {
		value, err = types.As[*T](content)
	}
	if err == nil && value != nil {
		return getEngine().check(value)
	}
	expected := "must hold JSON for the type " + reflect.TypeFor[T]().Name()
	if err == nil {
		return newErrors(Required, expected)
	}
	return newErrors(Invalid, expected+": "+err.Error())
}
