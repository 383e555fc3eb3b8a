package prometheus_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fleetprom "github.com/fleetspec/fleetspec/adapters/prometheus"
	"github.com/fleetspec/fleetspec/types/rollout"
)

func TestNodeRolloutCollector(t *testing.T) {
	progress := map[string]rollout.NodeProgress{
		"web":    {Version: "v2", Phase: rollout.RollingOut, Batch: 2, BatchCount: 4, Total: 15, Running: 1, Updating: 2, Failed: 3, Waiting: 4, Offline: 5},
		"worker": {Version: "v1", Phase: rollout.Active},
	}
	getProgress := func() map[string]rollout.NodeProgress { return progress }
	assert.Equal(t, samples{
		"node_rollout_info{application=web,version=v2}":         1,
		"node_rollout_phase{application=web,phase=rolling-out}": 1,
		"node_rollout_phase{application=web,phase=active}":      0,
		"node_rollout_phase{application=web,phase=aborted}":     0,
		"node_rollout_phase{application=web,phase=deleting}":    0,
		"node_rollout_nodes{application=web,state=running}":     1,
		"node_rollout_nodes{application=web,state=updating}":    2,
		"node_rollout_nodes{application=web,state=failed}":      3,
		"node_rollout_nodes{application=web,state=waiting}":     4,
		"node_rollout_nodes{application=web,state=offline}":     5,
		"node_rollout_batch{application=web}":                   2,
		"node_rollout_batches{application=web}":                 4,
		"node_rollout_omitted_applications":                     1,
	}, scrapeCollector(t, fleetprom.NewNodeRolloutCollector(getProgress, fleetprom.Options{MaxValues: 1})))

	for _, value := range unusualValues {
		progress[value] = rollout.NodeProgress{Version: value}
	}
	scraped := scrapeCollector(t, fleetprom.NewNodeRolloutCollector(getProgress, fleetprom.Options{MaxValues: -1}))
	assert.Len(t, scraped.filterByPrefix("node_rollout_info"), len(progress))
}

func TestTrafficRolloutCollector(t *testing.T) {
	var controller rollout.Controller
	collector := fleetprom.NewTrafficRolloutCollector(func() rollout.Controller { return controller }, fleetprom.Options{})
	assert.Equal(t, samples{"traffic_rollout_omitted_applications": 0}, scrapeCollector(t, collector))

	setController := func(next rollout.Controller, err error) {
		require.NoError(t, err)
		controller = next
	}
	for _, version := range []string{"v1", "v2"} {
		setController(controller.Submit(rollout.Config{AppName: "web", VersionID: version, RolloutDuration: rollout.Duration(time.Hour)}, "east"))
	}
	setController(controller.Pause("v2"))
	expected := samples{
		"traffic_rollout_info{application=web,version=v2}":         1,
		"traffic_rollout_paused{application=web}":                  1,
		"traffic_rollout_phase{application=web,phase=rolling-out}": 1,
		"traffic_rollout_phase{application=web,phase=active}":      0,
		"traffic_rollout_phase{application=web,phase=aborted}":     0,
		"traffic_rollout_phase{application=web,phase=deleting}":    0,
		"traffic_rollout_omitted_applications":                     0,
	}
	assert.Equal(t, expected, scrapeCollector(t, collector))

	// An aborted rollout stays visible after it has moved to the history.
	setController(controller.Abort("v2", "test"))
	setController(controller.RemoveLocation("east"))
	controller, _ = controller.Step(time.Now(), rollout.ControllerInput{})
	require.Empty(t, controller.Rollouts)
	expected["traffic_rollout_paused{application=web}"] = 0
	expected["traffic_rollout_phase{application=web,phase=rolling-out}"] = 0
	expected["traffic_rollout_phase{application=web,phase=aborted}"] = 1
	assert.Equal(t, expected, scrapeCollector(t, collector))
}
