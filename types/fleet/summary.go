// Package fleet answers questions about all nodes at once: how many run which
// version, and which are stuck and why. It reads the entries that a
// [shadow.Store] lists, and decodes only the few values that it needs. A
// [Controller] derives every node's desire from the applications and their rollouts.
package fleet

import (
	"cmp"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// DefaultOfflineAfter is the default time without contact after which a node is offline.
const DefaultOfflineAfter = rollout.DefaultOfflineAfter

// Summary describes a set of nodes. An offline node counts with its last known
// status and versions.
type Summary struct {
	NodeCount    int                   `json:"nodeCount"`
	OfflineCount int                   `json:"offlineCount"`
	Statuses     map[shadow.Status]int `json:"statuses,omitempty"`
	// Versions counts the nodes that report each entry of apps or sysapps, sorted by
	// name and version.
	Versions []VersionCount `json:"versions,omitempty"`
	// Problems lists the nodes that are offline, failed or diverged, or whose report
	// is missing, in the order of the entries.
	Problems []Node `json:"problems,omitempty"`
}

// VersionCount is the number of nodes that report one version of an application.
type VersionCount struct {
	Name      string `json:"name"`
	Version   string `json:"version"`
	NodeCount int    `json:"nodeCount"`
}

// Summarize reads all entries, and returns their first error if there is one. now
// and offlineAfter are as for [Inspect].
func Summarize(entries Entries, now time.Time, offlineAfter time.Duration) (Summary, error) {
	summary := Summary{Statuses: map[shadow.Status]int{}}
	var reader listReader
	tallies := map[types.AppInfo]*versionTally{}
	for entry, err := range entries {
		if err != nil {
			return Summary{}, err
		}
		node := Inspect(entry, now, offlineAfter)
		summary.NodeCount++
		summary.Statuses[node.Status]++
		if node.Offline {
			summary.OfflineCount++
		}
		if node.Reason != "" {
			summary.Problems = append(summary.Problems, node)
		}
		for _, keys := range appListKeys {
			for element := range reader.readEntries(&entry.Shadow.Reported, keys.pointer) {
				info := reader.getAppInfo(element)
				tally := tallies[info]
				if tally == nil {
					tally = new(versionTally)
					tallies[info] = tally
				}
				if tally.lastNode != summary.NodeCount {
					tally.nodeCount, tally.lastNode = tally.nodeCount+1, summary.NodeCount
				}
			}
		}
	}
	for info, tally := range tallies {
		if info.Name != "" {
			summary.Versions = append(summary.Versions, VersionCount{info.Name, info.Version, tally.nodeCount})
		}
	}
	slices.SortFunc(summary.Versions, func(a, b VersionCount) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	return summary, nil
}

type versionTally struct {
	nodeCount int
	lastNode  int // so that a repeated entry counts once
}
