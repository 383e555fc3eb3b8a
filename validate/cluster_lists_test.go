package validate_test

import (
	"testing"

	apps "github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

func TestPodRules(t *testing.T) {
	podCase := newCaseFactory[pod.Pod](`"meta":{"id":"0123456789abcdef"}`)
	runCases(t, []testCase{
		podCase(`"apps":[{"spec":{"meta":{"id":"web"}}}],"operate":{"replica_cap":2,"replicas":[{"rep_id":0},{"rep_id":1,"node":"0123456789ab"}]},
			"spec":{"zone":"z1","box":{"ports":[{"box_port":53,"host_port":53},{"box_port":53,"host_port":53,"protocol":"UDP"}]}}`),
		podCase(`"meta":{"id":"x"},"apps":[null,{"operate":{"zone":"Z"}}]`,
			"apps[0] required", "apps[1].operate.zone invalid", "apps[1].spec.meta.id required", "meta.id invalid"),
		podCase(`"operate":{"replica_cap":33,"replicas":[{"rep_id":0},{"rep_id":0,"node":"x","res_mem":-1}]}`,
			"operate.replica_cap outOfRange", "operate.replicas[1].node invalid", "operate.replicas[1].rep_id duplicate", "operate.replicas[1].res_mem outOfRange"),
		podCase(`"spec":{"mounts":[{"source":"/a","target":"/"}],"box":{"ports":[{"box_port":1,"host_port":1},{"host_port":1,"protocol":"TCP"}]}}`,
			"spec.box.ports[1].box_port outOfRange", "spec.box.ports[1].host_port duplicate", "spec.mounts[0].target invalid"),
		newCase[pod.Replica](`{"apps":[{}],"spec":{"cell":"C"},"replica":{"node":"x"}}`, "apps[0].spec.meta.id required", "replica.node invalid", "spec.cell invalid"),
	})
}

func TestListsValidateTheirItems(t *testing.T) {
	const hostItem = `{"meta":{"id":"0123456789ab"}}`
	runCases(t, []testCase{
		newCase[pod.List](`{"items":[{"spec":{"zone":"Z"},"apps":[{}]},null],"user_transfers":[{}]}`,
			"items[0].apps[0].spec.meta.id required", "items[0].spec.zone invalid", "items[1] required", "user_transfers[0].id required"),
		newCase[pod.SpecList](`{"items":[{},{"zone":"Z"}]}`, "items[1].zone invalid"),
		newCase[pod.PlanList](`{"items":[{"meta":{"id":"g1"}},{"meta":{"id":"g1"}},null]}`, "items[1].meta.id duplicate", "items[2] required"),
		newCase[host.List](`{"items":[`+hostItem+`,{},`+hostItem+`]}`, "items[1].meta.id required", "items[2].meta.id duplicate"),
		newCase[apps.SpecList](`{"items":[{"meta":{"id":"web"}},{"meta":{"id":"web"}},{}]}`, "items[2].meta.id required"),
		newCase[apps.InstanceList](`{"items":[{"meta":{"id":"x"}}]}`, "items[0].meta.id invalid", "items[0].spec.meta.id required"),
		newCase[apps.ExecutorList](`{"items":[{"name":"a"},{"name":"a"}]}`, "items[1].name duplicate"),
		newCase[apps.SpecExecutorList](`{"items":[{}]}`, "items[0].executor.name required"),
	})
}
