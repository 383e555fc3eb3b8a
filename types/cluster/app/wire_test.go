package app_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster/app"
)

var wireTypes = map[string]any{
	"AppConfigDepend":               app.ConfigDependency{},
	"AppConfigField":                app.ConfigField{},
	"AppConfigSet":                  app.ConfigSet{},
	"AppConfigSetAppSpecRemoteBind": app.RemoteBind{},
	"AppConfigurator":               app.Configurator{},
	"AppInstance":                   app.Instance{},
	"AppInstanceList":               app.InstanceList{},
	"AppOperate":                    app.Operate{},
	"AppOption":                     app.Option{},
	"AppOptionField":                app.OptionField{},
	"AppOptionRef":                  app.OptionRef{},
	"AppServicePod":                 app.ServicePod{},
	"AppServicePort":                app.Service{},
	"AppServicePortPodBind":         app.ServiceBinding{},
	"AppServiceReplica":             app.ServiceReplica{},
	"AppSpec":                       app.Spec{},
	"AppSpecDepend":                 app.Dependency{},
	"AppSpecExpDeployRequirements":  app.DeployRequirements{},
	"AppSpecList":                   app.SpecList{},
	"AppSpecResRequirements":        app.ResourceRequirements{},
	"AppSpecTagEntry":               app.Tag{},
	"AppSpecUrlEntry":               app.Link{},
	"AppSpecVersionEntry":           app.VersionEntry{},
	"AppSpecVersionList":            app.VersionList{},
	"AppStatus":                     app.Status{},
	"AppVolumeMount":                app.Mount{},
	"ExecPlanOnFailed":              app.RetryPlan{},
	"ExecPlanner":                   app.Plan{},
	"Executor":                      app.Executor{},
	"ExecutorList":                  app.ExecutorList{},
	"ExecutorSetup":                 app.ExecutorSetup{},
	"ExecutorStatus":                app.ExecutorStatus{},
	"ExecutorStatusPlanner":         app.PlanStatus{},
	"ServicePort":                   app.ServicePort{},
	"SpecExecutor":                  app.SpecExecutor{},
	"SpecExecutorList":              app.SpecExecutorList{},
	"SysConfigGroup":                app.SystemConfig{},
	"SysConfigGroupList":            app.SystemConfigList{},
	"SysConfigWizard":               app.SystemWizard{},
	"SysConfigWizardList":           app.SystemWizardList{},
	"SysConfigurator":               app.SystemConfigurator{},
	"SysConfiguratorList":           app.SystemConfiguratorList{},
	"VcsRepoItem":                   app.Repo{},
	"VolumePackage":                 app.Package{},
}

type row struct {
	Name, Type  string
	Input, JSON json.RawMessage
}

func (r row) newTarget() any { return reflect.New(reflect.TypeOf(wireTypes[r.Type])).Interface() }

func TestWireAndUpgrade(t *testing.T) {
	for _, r := range append(vectors.Read[row](t, "wire.jsonl"), vectors.Read[row](t, "upgrade.jsonl")...) {
		if r.Input == nil {
			r.Input = r.JSON
		}
		for _, decode := range []func([]byte, any) error{json.Unmarshal, types.Unmarshal} {
			v := r.newTarget()
			require.NoError(t, decode(r.Input, v), r.Name)
			if spec, ok := v.(*app.Spec); ok {
				require.NoError(t, spec.Normalize())
			}
			assert.Equal(t, string(r.JSON), vectors.Encode(t, v), r.Name)
		}
	}
}

func TestZero(t *testing.T) {
	for _, r := range vectors.Read[row](t, "zero.jsonl") {
		assert.Equal(t, string(r.JSON), vectors.Encode(t, r.newTarget()), r.Type)
	}
}
