package prometheus

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// NewFleetCollector exports the [fleet.Summary] of the entries that list returns, as
// fleetspec_fleet_*. offlineAfter is as for [fleet.Inspect].
//
// Agents choose the names and versions that they report, so a version that some node's desire
// names has priority under Options.MaxValues. The others are admitted by descending node count,
// and each holds one of MaxValues slots until it has been absent for an hour.
func NewFleetCollector(list func(context.Context) fleet.Entries, offlineAfter time.Duration, options Options) prometheus.Collector {
	c := &collector{subsystem: "fleet"}
	var (
		nodes    = c.defineGauge("nodes", "Nodes by their status on the desired revision, offline ones included.", "status")
		offline  = c.defineGauge("offline_nodes", "Nodes without recent contact.")
		problems = c.defineGauge("problem_nodes", "Nodes that are offline, failed or diverged, or whose report is missing.")
		versions = c.defineGauge("application_nodes", "Nodes that report a version of an application.", "application", "version")
		omitted  = c.defineGauge("omitted_versions", "Reported versions that exceed the limit.")
	)
	type result struct {
		summary  fleet.Summary
		exported []fleet.VersionCount
	}
	slots := newLimiter(options.getMaxValues())
	collectWithTimeout(c, options, func(ctx context.Context) (result, error) {
		desired, now := newDesiredVersions(), time.Now()
		summary, err := fleet.Summarize(func(yield func(shadow.Entry, error) bool) {
			for entry, err := range list(ctx) {
				desired.addDesire(&entry.Shadow.Desired)
				if !yield(entry, err) {
					return
				}
			}
		}, now, offlineAfter)
		return result{summary, selectVersions(summary.Versions, desired.versions, slots, now)}, err
	}, func(metrics chan<- prometheus.Metric, r result) {
		for _, status := range []shadow.Status{shadow.Unacknowledged, shadow.Applied, shadow.Failed, shadow.Diverged} {
			metrics <- nodes.newMetric(float64(r.summary.Statuses[status]), string(status))
		}
		metrics <- offline.newMetric(float64(r.summary.OfflineCount))
		metrics <- problems.newMetric(float64(len(r.summary.Problems)))
		for _, version := range r.exported {
			metrics <- versions.newMetric(float64(version.NodeCount), version.Name, version.Version)
		}
		metrics <- omitted.newMetric(float64(len(r.summary.Versions) - len(r.exported)))
	})
	return c
}

// selectVersions returns the reported versions that get labels. It reorders reported.
func selectVersions(reported []fleet.VersionCount, desired map[types.AppInfo]bool, slots *limiter, now time.Time) []fleet.VersionCount {
	slices.SortStableFunc(reported, func(a, b fleet.VersionCount) int { return cmp.Compare(b.NodeCount, a.NodeCount) })
	slots.releaseExpiredSlots(now)
	var prioritized, others []fleet.VersionCount
	for _, version := range reported {
		if desired[types.AppInfo{Name: version.Name, Version: version.Version}] {
			prioritized = append(prioritized, version)
		} else if slots.acquireSlot(version.Name, version.Version, now) {
			others = append(others, version)
		}
	}
	selected := append(prioritized, others...)
	return selected[:min(len(selected), slots.slotCount)]
}

// desiredVersions is the set of versions that any desire names.
type desiredVersions struct {
	versions     map[types.AppInfo]bool
	decodedLists map[string]bool // most nodes share their list with others
}

func newDesiredVersions() desiredVersions {
	return desiredVersions{map[types.AppInfo]bool{}, map[string]bool{}}
}

func (d desiredVersions) addDesire(desire *shadow.State) {
	for _, pointer := range []string{"/" + types.KeyApps, "/" + types.KeySysApps} {
		text, found := desire.Get(pointer)
		if !found || d.decodedLists[string(text)] {
			continue
		}
		d.decodedLists[string(text)] = true
		var infos []types.AppInfo
		_ = types.Unmarshal(text, &infos) // an invalid list only forfeits its priority
		for _, info := range infos {
			d.versions[info] = true
		}
	}
}
