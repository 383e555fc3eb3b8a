package peers

import (
	"fmt"

	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"
	"github.com/baetyl/baetyl-go/v2/utils"
	"github.com/go-playground/validator/v10"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/validate"
)

// validateCases check valid applications. Baetyl checks only their names.
func validateCases() []Case {
	theirs := newBaetylValidator()
	var cases []Case
	for _, services := range []int{1, 20, 200} {
		app := newSampleApplication(services)
		theirApp := must(convertViaJSON[baetyl.Application](app))
		cases = append(cases, Case{
			Operation: "Validate application", Input: fmt.Sprintf("%d-service", services), Target: 10,
			Subject: newSubject(func() (struct{}, error) { return struct{}{}, validate.Struct(app) }),
			Peers:   []Implementation{newImplementation(baetylName, func() (struct{}, error) { return struct{}{}, theirs.Struct(&theirApp) })},
		})
	}
	return cases
}

// newBaetylValidator reads `binding:` tags, as under gin. With the default tag
// name it would find no rule in Baetyl's structs.
func newBaetylValidator() *validator.Validate {
	v := validator.New()
	v.SetTagName("binding")
	utils.RegisterValidate(v)
	return v
}

// newSampleApplication gives each service a port, limits, a probe and two volumes.
func newSampleApplication(services int) *types.Application {
	app := &types.Application{
		Name: "line-inspection", Namespace: "plant-7", Type: types.AppTypeContainer, Replica: 1,
		Labels:   map[string]string{"fleet.example/team": "vision", "tier": "edge"},
		Selector: "hall=3",
	}
	for i := range services {
		name := fmt.Sprintf("camera-%d", i)
		app.Services = append(app.Services, types.Service{
			Name: name, Image: "vision/camera:2.4",
			Env:       []types.Environment{{Name: "LOG_LEVEL", Value: "info"}},
			Ports:     []types.ContainerPort{{ContainerPort: 8080, HostPort: int32(9000 + i), Protocol: "TCP"}},
			Resources: &types.Resources{Limits: map[string]string{"cpu": "500m", "memory": "256Mi"}},
			VolumeMounts: []types.VolumeMount{
				{Name: name + "-conf", MountPath: "/etc/camera", ReadOnly: true},
				{Name: name + "-data", MountPath: "/var/lib/camera"},
			},
			LivenessProbe: &types.Probe{
				ProbeHandler:  types.ProbeHandler{HTTPGet: &types.HTTPGetAction{Path: "/healthz", Port: types.FromInt32(8080)}},
				PeriodSeconds: 10,
			},
		})
		app.Volumes = append(app.Volumes,
			types.Volume{Name: name + "-conf", VolumeSource: types.VolumeSource{Config: &types.ObjectReference{Name: name, Version: "12"}}},
			types.Volume{Name: name + "-data", VolumeSource: types.VolumeSource{HostPath: &types.HostPathVolumeSource{Path: "/data/" + name}}},
		)
	}
	return app
}
