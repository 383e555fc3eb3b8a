package pod_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

func newValue[T any]() any { return new(T) }

var wireTypes = map[string]func() any{
	"EnvVar":                     newValue[pod.EnvVar],
	"HealthStatus":               newValue[pod.Health],
	"MailPodStatus":              newValue[pod.Mail],
	"MailPodStatus_Pod":          newValue[pod.MailPod],
	"MailPodStatus_PodReplica":   newValue[pod.MailReplica],
	"PbPodBoxStatus":             newValue[pod.BoxStatus],
	"PbPodBoxStatusExecutor":     newValue[pod.BoxExecutor],
	"PbPodRepStatus":             newValue[pod.ReplicaStatus],
	"PbServicePort":              newValue[pod.BoxPort],
	"PbVolumeMount":              newValue[pod.BoxMount],
	"PbVolumeStatus":             newValue[pod.VolumeStatus],
	"Pod":                        newValue[pod.Pod],
	"PodBoxBlockLimit":           newValue[pod.BlockLimit],
	"PodCreate":                  newValue[pod.Request],
	"PodCreateBox":               newValue[pod.RequestBox],
	"PodEstimateEntry":           newValue[pod.Estimate],
	"PodEstimateList":            newValue[pod.EstimateList],
	"PodExecutorStatus":          newValue[pod.ExecutorStatusList],
	"PodList":                    newValue[pod.List],
	"PodOperate":                 newValue[pod.Operate],
	"PodOperateAccess":           newValue[pod.Access],
	"PodOperateDeploy":           newValue[pod.Deploy],
	"PodOperateFailover":         newValue[pod.Failover],
	"PodOperateFailoverReplica":  newValue[pod.FailoverReplica],
	"PodOperateReplica":          newValue[pod.Placement],
	"PodPayment":                 newValue[pod.Payment],
	"PodRep":                     newValue[pod.Replica],
	"PodSpecBound":               newValue[pod.Spec],
	"PodSpecBoundList":           newValue[pod.SpecList],
	"PodSpecBoundMount":          newValue[pod.Mount],
	"PodSpecBoxBound":            newValue[pod.Box],
	"PodSpecBoxImage":            newValue[pod.Image],
	"PodSpecBoxImageBound":       newValue[pod.BoxImage],
	"PodSpecBoxImageList":        newValue[pod.ImageList],
	"PodSpecBoxResComputeBound":  newValue[pod.BoxCompute],
	"PodSpecPlan":                newValue[pod.Plan],
	"PodSpecPlanBoxImageBound":   newValue[pod.PlanImage],
	"PodSpecPlanList":            newValue[pod.PlanList],
	"PodSpecPlanResComputeBound": newValue[pod.PlanCompute],
	"PodSpecPlanResVolumeBound":  newValue[pod.PlanVolume],
	"PodSpecPlanResourceCharge":  newValue[pod.Charge],
	"PodSpecPlanZoneBound":       newValue[pod.PlanZone],
	"PodSpecResCompute":          newValue[pod.Compute],
	"PodSpecResComputeCharge":    newValue[pod.ComputeCharge],
	"PodSpecResComputeList":      newValue[pod.ComputeList],
	"PodSpecResVolume":           newValue[pod.Volume],
	"PodSpecResVolumeBound":      newValue[pod.BoundVolume],
	"PodSpecResVolumeCharge":     newValue[pod.VolumeCharge],
	"PodSpecResVolumeList":       newValue[pod.VolumeList],
	"PodSpecResourceNetwork":     newValue[pod.Network],
	"PodSpecResourceNetworkList": newValue[pod.NetworkList],
	"PodStatus":                  newValue[pod.Status],
	"PodStatusList":              newValue[pod.StatusList],
	"PodUserTransfer":            newValue[pod.Transfer],
	"Port":                       newValue[pod.Port],
	"ResVolBound":                newValue[pod.SystemVolume],
	"VolumeGitRepo":              newValue[pod.GitVolume],
	"VolumeHostDir":              newValue[pod.HostVolume],
	"VolumeMount":                newValue[pod.VolumeMount],
}

type row struct {
	Name, Type  string
	Input, JSON json.RawMessage
}

func TestEncodings(t *testing.T) {
	for _, r := range vectors.Read[row](t, "wire.jsonl") {
		v := wireTypes[r.Type]()
		require.NoError(t, json.Unmarshal(r.JSON, v), r.Name)
		assert.Equal(t, string(r.JSON), vectors.Encode(t, v), r.Name)
	}
	for _, r := range vectors.Read[row](t, "zero.jsonl") {
		assert.Equal(t, string(r.JSON), vectors.Encode(t, wireTypes[r.Type]()), r.Type)
	}
}

func TestLegacyVolumes(t *testing.T) {
	for _, r := range vectors.Read[row](t, "upgrade.jsonl") {
		spec := vectors.Decode[pod.Spec](t, string(r.Input))
		assert.Equal(t, vectors.Decode[pod.Spec](t, string(r.JSON)).VolSys, spec.SystemVolume(), r.Name)
		spec.Normalize()
		assert.Equal(t, string(r.JSON), vectors.Encode(t, spec), r.Name)
	}
}

func FuzzSpec(f *testing.F) {
	f.Add([]byte(`{"volumes":[{"size_limit":3}],"mounts":[null],"box":{"updated":20180304050607089}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var spec pod.Spec
		if json.Unmarshal(data, &spec) != nil {
			return
		}
		encoded := vectors.Encode(t, spec)
		assert.Equal(t, encoded, vectors.Encode(t, vectors.Decode[pod.Spec](t, encoded)))
	})
}
