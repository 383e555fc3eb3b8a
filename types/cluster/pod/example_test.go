package pod_test

import (
	"fmt"
	"time"

	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

func ExampleRequest_Check() {
	plan := &pod.Plan{
		Zones:       []*pod.PlanZone{{Name: "east", Cells: []string{"general"}}},
		ResComputes: pod.PlanComputes{{RefID: "small", CPULimit: 5, MemLimit: 512}},
		ResVolumes:  []*pod.PlanVolume{{RefID: "ssd", Request: 10, Limit: 100, Step: 10}},
	}
	request := pod.Request{
		Name: "cache", Zone: "east", Cell: "general", ResVolume: "ssd", ResVolumeSize: 15,
		Box: pod.RequestBox{Image: "redis:7", ResCompute: "small"},
	}
	fmt.Println(request.Check(plan))

	request.ResVolumeSize = 20
	err := request.Check(plan)
	fmt.Println(err, request.Box.ResComputeMemLimit)
	// Output:
	// res_volume_size: 15 is not a multiple of 10 GiB
	// <nil> 512
}

func ExamplePod_Replica() {
	p := pod.Pod{Meta: cluster.Meta{ID: "5e1f0c9a7b3d2468"}}
	replica := p.Replica(10)
	fmt.Println(replica.KeyText())
	fmt.Println(replica.HostName())
	// Output:
	// 5e1f0c9a7b3d2468.000a <nil>
	// 5e1f0c9a7b3d2468-000a <nil>
}

func ExampleStatus_FailedReplicas() {
	var status pod.Status
	status.SyncReplica(&pod.ReplicaStatus{RepID: 0, Updated: 1700003590})
	status.SyncReplica(&pod.ReplicaStatus{RepID: 1, Updated: 1700000000})
	fmt.Println(status.FailedReplicas(time.Unix(1700003600, 0), 10*time.Minute, true, 2))
	// Output: [1]
}
