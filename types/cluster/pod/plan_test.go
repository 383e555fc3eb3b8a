package pod_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

const planJSON = `{"meta":{"id":"g1"},"zones":[null,{"name":"east","cells":["a"]}],
"images":[null,{"ref_id":"acme/a:1","driver":"pouch","sort_order":2},{"ref_id":"sysinner/a:1"}],"image_default":"sysinner/a:1",
"res_computes":[null,{"ref_id":"c2","cpu_limit":1,"mem_limit":64},{"ref_id":"c0"}],"res_compute_charge":{"cpu":5},
"res_volumes":[null,{"ref_id":"ssd","request":5,"limit":100,"step":10,"charge_value":2},{"ref_id":"nvme","limit":100}]}`

func TestRequestCheck(t *testing.T) {
	plan := vectors.Decode[pod.Plan](t, planJSON)
	request := func(override string) *pod.Request {
		return vectors.Decode[pod.Request](t, `{"name":"web","zone":"east","cell":"a","res_volume":"ssd","res_volume_size":20,
"box":{"res_compute":"c2"},`+override+`}`)
	}
	for _, override := range []string{`"plan":"g1"`, `"res_volume_size":5`, `"res_volume_size":100`, `"mounts":[null]`, `"res_volume":"nvme"`} {
		r := request(override)
		require.NoError(t, r.Check(plan), override)
		assert.Equal(t, pod.RequestBox{Image: "sysinner/a:1", ResCompute: "c2", ResComputeCPULimit: 1, ResComputeMemLimit: 64}, r.Box)
	}
	for override, field := range map[string]string{
		`"name":""`:                      "name",
		`"plan":"g2"`:                    "plan",
		`"zone":"west"`:                  "zone",
		`"cell":"b"`:                     "cell",
		`"res_volume":"hdd"`:             "res_volume",
		`"res_volume_size":0`:            "res_volume_size",
		`"res_volume_size":15`:           "res_volume_size",
		`"res_volume_size":110`:          "res_volume_size",
		`"box":{"res_compute":"c9"}`:     "box.res_compute",
		`"box":{"res_compute":"c0"}`:     "box.res_compute",
		`"box":{"image":"sysinner/b:1"}`: "box.image",
		`"mounts":[{"target":"/a"}]`:     "mounts[0].source",
	} {
		r := request(override)
		err := r.Check(plan)
		require.Error(t, err, override)
		assert.True(t, strings.HasPrefix(err.Error(), field+": "), err)
		assert.Equal(t, request(override), r)
	}
}

func TestPlanImage(t *testing.T) {
	plan := vectors.Decode[pod.Plan](t, planJSON)
	listed, _ := plan.Image("acme/a:1")
	assert.Same(t, plan.Images[1], listed)
	for _, name := range []string{"sysinnerx/a", "reg.example.test:5000/a", "redis"} {
		id := name + ":1"
		image, _ := plan.Image(id)
		assert.Equal(t, &pod.PlanImage{
			RefID: id, RefName: name, RefTag: "1", RefTitle: id, Driver: "docker", OSDist: "linux", Arch: "x64", SortOrder: 20,
		}, image)
	}
	for _, id := range []string{"", "redis", "sysinner/b:1", "a:b:c", "a:1:", "a/b:1:2", "reg:5000/a", "reg:x/a:1", "a b:1"} {
		_, found := plan.Image(id)
		assert.False(t, found, id)
	}
}

func TestChargesAndOrder(t *testing.T) {
	plan := vectors.Decode[pod.Plan](t, planJSON)
	plan.FillCharges()
	assert.Equal(t, pod.ComputeCharge{CPU: 5, Mem: 0.0001}, plan.ResComputeCharge)
	assert.EqualValues(t, 3600, plan.ResourceCharge.Cycle)
	assert.Equal(t, []float64{2, 0.0005, 0.0005}, []float64{plan.VolumePrice("ssd"), plan.VolumePrice("nvme"), plan.VolumePrice("hdd")})

	plan.SortImages()
	plan.ResComputes.Sort()
	assert.Equal(t, "sysinner/a:1", plan.Images[0].RefID)
	assert.Equal(t, "c0", plan.ResComputes[0].RefID)
	sizes := pod.Computes{{CPULimit: 2}, nil, {CPULimit: 1, MemLimit: 9}, {CPULimit: 1}}
	sizes.Sort()
	assert.Equal(t, pod.Computes{{CPULimit: 1}, {CPULimit: 1, MemLimit: 9}, {CPULimit: 2}, nil}, sizes)
}

func TestDrivers(t *testing.T) {
	for number, name := range []string{"", "docker", "rkt", "pouch"} {
		assert.EqualValues(t, number, pod.DriverNamed(name))
		assert.Equal(t, name, pod.ImageDriver(number).String())
	}
	assert.Equal(t, pod.DriverUnknown, pod.DriverNamed("lxc"))
	assert.Empty(t, pod.ImageDriver(-1).String()+pod.ImageDriver(4).String())
}
