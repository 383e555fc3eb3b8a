package prometheus

import (
	"maps"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/fleetspec/fleetspec/types/rollout"
)

var phases = []rollout.Phase{rollout.RollingOut, rollout.Active, rollout.Aborted, rollout.Deleting}

// NewNodeRolloutCollector exports each application's latest node rollout, as
// fleetspec_node_rollout_*. getProgress returns what fleet.Controller.GetProgress does. It is
// called concurrently and must not block.
func NewNodeRolloutCollector(getProgress func() map[string]rollout.NodeProgress, options Options) prometheus.Collector {
	c := &collector{subsystem: "node_rollout"}
	var (
		nodes      = c.defineGauge("nodes", "The application's nodes by their state on the target version.", "application", "state")
		batch      = c.defineGauge("batch", "The current batch, from 1; 0 unless rolling out.", "application")
		batchCount = c.defineGauge("batches", "Batches of the current rollout; 0 unless rolling out.", "application")
	)
	collectRollouts(c, options, getProgress, func(metrics chan<- prometheus.Metric, application string, p rollout.NodeProgress) (string, rollout.Phase) {
		for state, nodeCount := range map[string]int{"running": p.Running, "updating": p.Updating, "failed": p.Failed, "waiting": p.Waiting, "offline": p.Offline} {
			metrics <- nodes.newMetric(float64(nodeCount), application, state)
		}
		metrics <- batch.newMetric(float64(p.Batch), application)
		metrics <- batchCount.newMetric(float64(p.BatchCount), application)
		return p.Version, p.Phase
	})
	return c
}

// NewTrafficRolloutCollector exports each application's latest traffic rollout, also from the
// history, as fleetspec_traffic_rollout_*. getController returns the latest state. It is called
// concurrently and must not block.
func NewTrafficRolloutCollector(getController func() rollout.Controller, options Options) prometheus.Collector {
	c := &collector{subsystem: "traffic_rollout"}
	paused := c.defineGauge("paused", "Whether the application's latest rollout is under way and paused.", "application")
	getLatest := func() map[string]rollout.Rollout {
		controller, latest := getController(), map[string]rollout.Rollout{}
		for _, r := range slices.Concat(controller.History, controller.Rollouts) {
			if r.SubmissionID >= latest[r.Config.AppName].SubmissionID {
				latest[r.Config.AppName] = r
			}
		}
		return latest
	}
	collectRollouts(c, options, getLatest, func(metrics chan<- prometheus.Metric, application string, r rollout.Rollout) (string, rollout.Phase) {
		metrics <- paused.newMetric(boolToFloat(r.Paused && r.Phase == rollout.RollingOut), application)
		return r.Config.VersionID, r.Phase
	})
	return c
}

// collectRollouts makes c export what both kinds of rollout have, for the first applications
// by name. export sends the other metrics of one application.
func collectRollouts[T any](c *collector, options Options, getRollouts func() map[string]T,
	export func(metrics chan<- prometheus.Metric, application string, latest T) (version string, phase rollout.Phase),
) {
	var (
		info    = c.defineGauge("info", "The version of the application's latest rollout.", "application", "version")
		inPhase = c.defineGauge("phase", "Whether the application's latest rollout is in this phase.", "application", "phase")
		omitted = c.defineGauge("omitted_applications", "Applications that exceed the limit.")
	)
	c.collect = func(metrics chan<- prometheus.Metric) {
		rollouts := getRollouts()
		exportedCount := min(len(rollouts), options.getMaxValues())
		for _, application := range slices.Sorted(maps.Keys(rollouts))[:exportedCount] {
			version, current := export(metrics, application, rollouts[application])
			metrics <- info.newMetric(1, application, version)
			for _, phase := range phases {
				metrics <- inPhase.newMetric(boolToFloat(phase == current), application, string(phase))
			}
		}
		metrics <- omitted.newMetric(float64(len(rollouts) - exportedCount))
	}
}
