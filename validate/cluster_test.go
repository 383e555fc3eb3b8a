package validate_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	apps "github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
	"github.com/fleetspec/fleetspec/validate"
)

// newCaseFactory makes cases that change a valid object: a later member overrides an earlier one.
func newCaseFactory[T any](valid string) func(members string, expected ...string) testCase {
	return func(members string, expected ...string) testCase {
		return newCase[T]("{"+valid+","+members+"}", expected...)
	}
}

var (
	specCase     = newCaseFactory[apps.Spec](`"meta":{"id":"web"}`)
	instanceCase = newCaseFactory[apps.Instance](`"spec":{"meta":{"id":"web"}}`)
	requestCase  = newCaseFactory[pod.Request](`"name":"Shop","plan":"g1","zone":"z1","cell":"c1","res_volume":"lt1","res_volume_size":10,"box":{"image":"a/b:1","res_compute":"c1m64"}`)
	hostCase     = newCaseFactory[host.Host](`"meta":{"id":"0123456789ab"}`)
	zoneCase     = newCaseFactory[host.Zone](`"meta":{"id":"z1"}`)
	joinCase     = newCaseFactory[host.JoinRequest](`"zone_id":"z1","cell_id":"c1","peer_lan_addr":"[fd00::1]:9529","secret_key":"` + repeatA(20) + `"`)
)

var clusterCases = []testCase{
	specCase(`"meta":{"version":"22"},"runtime_images":["a/b:1","reg.test:5000/a:1"],"depends":[{"id":"mysql"}],
		"packages":[{"name":"p","dist":"el7","arch":"x64"}],"vcs_repos":[{"dir":"/src","url":"https://git.test:8443/a.git"}],
		"executors":[{"name":"main","priority":15,"plan":{"on_failed":{"retry_sec":"10s","retry_max":-1}}}],
		"service_ports":[{"box_port":80},{"box_port":443}],"urls":[{"name":"home","url":"https://a.test"}],
		"configurator":{"name":"cfg/web","fields":[{"name":"db","auto_fill":"hexstr_32","validates":[{"key":"^\\w+$"}]}]},
		"exp_res":{"mem_min":67108864},"exp_deploy":{"rep_min":1,"rep_max":32,"sys_state":2,"network_mode":2}`),
	newCase[apps.Spec](`{}`, "meta.id required"),
	specCase(`"runtime_images":["untagged"]`, "runtime_images[0] invalid"),
	specCase(`"depends":[null,{"id":"db"},{"id":"sql"},{"id":"sql"}],"dep_remotes":[null]`,
		"dep_remotes[0] required", "depends[0] required", "depends[1].id invalid", "depends[3].id duplicate"),
	specCase(`"packages":[{"dist":"install","arch":"rsrc!"},{"name":"p"},{"name":"p"}]`,
		"packages[0].arch invalid", "packages[0].dist invalid", "packages[0].name required", "packages[2].name duplicate"),
	specCase(`"vcs_repos":[null,{"dir":"a b","url":"git@a:b.git"},{"dir":"x","url":"http://a/b.git"},{"dir":"/x/","url":"http://a/c.git"}]`,
		"vcs_repos[0] required", "vcs_repos[1].dir invalid", "vcs_repos[1].url invalid", "vcs_repos[3].dir duplicate"),
	specCase(`"executors":[{"priority":16},{"name":"a","plan":{"on_failed":{"retry_sec":"1d","retry_max":-2}}},{"name":"a"}]`,
		"executors[0].name required", "executors[0].priority outOfRange", "executors[1].plan.on_failed.retry_max outOfRange",
		"executors[1].plan.on_failed.retry_sec invalid", "executors[2].name duplicate"),
	specCase(`"service_ports":[null,{},{"box_port":1,"host_port":2},{"box_port":1,"host_port":2}]`,
		"service_ports[0] required", "service_ports[1].box_port outOfRange", "service_ports[3].box_port duplicate", "service_ports[3].host_port duplicate"),
	specCase(`"configurator":{}`),
	specCase(`"exp_res":{"mem_min":-1,"vol_min":-1}`, "exp_res.mem_min outOfRange", "exp_res.vol_min outOfRange"),
	specCase(`"configurator":{"name":"mysql","fields":[null,{"name":"db-name","auto_fill":"x"},{"name":"ab","auto_fill":"defval","validates":[null,{"key":"(["}]}]}`,
		"configurator.fields[0] required", "configurator.fields[1].auto_fill invalid", "configurator.fields[1].name invalid", "configurator.fields[2].default required",
		"configurator.fields[2].validates[0] required", "configurator.fields[2].validates[1].key invalid", "configurator.name invalid"),
	specCase(`"exp_res":{"cpu_min":-1},"exp_deploy":{"rep_min":33,"rep_max":2,"sys_state":3,"failover_rate_max":101}`,
		"exp_deploy.failover_rate_max outOfRange", "exp_deploy.rep_max outOfRange", "exp_deploy.rep_min outOfRange", "exp_deploy.sys_state outOfRange", "exp_res.cpu_min outOfRange"),
	specCase(`"urls":[null,{"name":"Home"}]`, "urls[0] required", "urls[1].name invalid", "urls[1].url required"),

	instanceCase(`"operate":{"zone":"z1","options":[{"name":"cfg/web","items":[{"name":"db"}]},{"name":"cfg/web"}],"services":[{"port":80}]}`),
	newCase[apps.Instance](`{"meta":{"id":"x"},"spec":{"depends":[null]}}`, "meta.id invalid", "spec.depends[0] required", "spec.meta.id required"),
	instanceCase(`"operate":{"pod_id":"x","options":[null,{"items":[null],"ref":{"app_id":"x","ports":[null]}}],"services":[null],"bind_services":[{"port":70000}]}`,
		"operate.bind_services[0].port outOfRange", "operate.options[0] required", "operate.options[1].items[0] required", "operate.options[1].name required",
		"operate.options[1].ref.app_id invalid", "operate.options[1].ref.ports[0] required", "operate.pod_id invalid", "operate.services[0] required"),

	requestCase(`"mounts":[{"source":"/data/{{.pod}}","target":"/srv/"}]`),
	newCase[pod.Request](`{}`, "box.res_compute required", "cell required", "name required", "plan required", "res_volume required", "res_volume_size outOfRange", "zone required"),
	requestCase(`"res_volume_size":2001,"pod":"x"`, "pod invalid", "res_volume_size outOfRange"),
	requestCase(`"mounts":[null,{"source":"/../../x","target":"../../etc"},{"source":"/a\\b","target":"/"},{"source":"/a","target":"/b"},{"target":"/b/"}]`,
		"mounts[0] required", "mounts[1].source invalid", "mounts[1].target invalid", "mounts[2].source invalid", "mounts[2].target invalid",
		"mounts[4].source required", "mounts[4].target duplicate"),

	hostCase(`"operate":{"pr":3,"groups":["g1"],"port_used":[80],"network_vpc_bridge":"10.1.0.0/16"},"spec":{"peer_lan_addr":"10.0.0.1:9529"},"prs":[null]`),
	newCase[host.Host](`{}`, "meta.id required"),
	hostCase(`"operate":{"network_vpc_instance":"fd00::/64"}`, "operate.network_vpc_instance invalid"),
	hostCase(`"operate":{"pr":5,"groups":["G"],"port_used":[0],"secret_key":"short","network_vpc_bridge":"10.1.0.0"}`,
		"operate.groups[0] invalid", "operate.network_vpc_bridge invalid", "operate.port_used[0] outOfRange", "operate.pr outOfRange", "operate.secret_key invalid"),
	hostCase(`"spec":{"peer_lan_addr":"10.0.0.1:70000","capacity":{"mem":-1,"vols":[null]}}`,
		"spec.capacity.mem outOfRange", "spec.capacity.vols[0] required", "spec.peer_lan_addr invalid"),

	zoneCase(`"lan_addrs":["10.0.0.1:9529"],"wan_api":"https://z.test","cells":[{"meta":{"id":"c1"},"zone_id":"z1"}],"options":[{"name":"iam/url"}]`),
	newCase[host.Zone](`{}`, "meta.id required"),
	zoneCase(`"cells":[null,{},{"meta":{"id":"c1"},"zone_id":"z2"},{"meta":{"id":"c1"}}]`,
		"cells[0] required", "cells[1].meta.id required", "cells[2].zone_id conflict", "cells[3].meta.id duplicate"),
	zoneCase(`"groups":[null],"options":[null,{"name":"A"}],"image_services":[null],"wan_addrs":["z.test:80"],"wan_api":"z.test"`,
		"groups[0] required", "image_services[0] required", "options[0] required", "options[1].name invalid", "wan_addrs[0] invalid", "wan_api invalid"),
	newCase[host.Cell](`{"meta":{"id":"C"}}`, "meta.id invalid"),

	joinCase(`"name":"rack-1.a"`),
	joinCase(`"name":"a b","secret_key":"","zone_masters":[":9529"]`, "name invalid", "secret_key required", "zone_masters[0] invalid"),
	newCase[host.ConfigRequest](`{"id":"0123456789ab","cell_id":"c1","lan_addr":"10.0.0.1:9529","secret_key":"` + repeatA(40) + `"}`),
	newCase[host.ConfigRequest](`{}`, "cell_id required", "id required", "lan_addr required", "secret_key required"),
}

func TestClusterRules(t *testing.T) { runCases(t, clusterCases) }

func TestSpecVersionsSetInGo(t *testing.T) {
	s := apps.Spec{Depends: []*apps.Dependency{{ID: "sql", Version: "1.x"}}}
	s.Meta.ID, s.Meta.Version = "web", "junk"
	assert.Equal(t, []string{"depends[0].version invalid", "meta.version invalid"}, listErrors(t, s))
}

func TestClusterSecretsAreNotQuoted(t *testing.T) {
	const secret = "Hunter 2"
	for _, v := range []any{
		host.Host{Operate: &host.Operate{SecretKey: secret}},
		host.JoinRequest{SecretKey: secret, ZoneIamServiceURL: "https://me:" + secret + "@a.test"},
		host.ConfigRequest{SecretKey: secret},
		apps.Spec{VcsRepos: apps.Repos{{URL: "https://me:" + secret + "@a.test/b.git", AuthPass: secret}}},
	} {
		err := validate.Struct(v)
		require.Error(t, err)
		assert.NotContains(t, fmt.Sprintf("%v %#v", err, err), secret[:4])
	}
}

func TestClusterRulesOnlyRead(t *testing.T) {
	const doc = `{"meta":{"id":"web"},"configurator":{"name":"/app/db/"},"vcs_repos":[{"dir":"/a/../b","url":"http://a/b.git"}]}`
	var checked, untouched apps.Spec
	require.NoError(t, json.Unmarshal([]byte(doc), &checked))
	require.NoError(t, json.Unmarshal([]byte(doc), &untouched))
	require.NoError(t, validate.Struct(&checked))
	assert.Equal(t, untouched, checked)
}
