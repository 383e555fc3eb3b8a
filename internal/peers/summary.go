package peers

import (
	"cmp"
	"slices"
)

// A headline is an operation that a user would choose a library by, on a typical input.
type headline struct {
	label, operation, input string
	inChart                 bool
}

var headlines = []headline{
	{"Merge a report, then diff (Document)", "Document round", "medium", true},
	{"Serve a changed report", "Serve a report delta", "medium", false},
	{"Serve Baetyl's agent", "Serve Baetyl's agent, in sync", "medium", false},
	{"Diff JSON", "BetweenJSON to next report", "medium", true},
	{"Patch JSON", "PatchJSON with update delta", "medium", true},
	{"Three-way merge", "Merge3JSON", "medium", false},
	{"Create a JSON Patch", "JSON Patch, create (next report)", "medium", true},
	{"Diff maps", "DiffWithNil", "medium", true},
	{"Patch maps", "Patch with pending delta", "medium", true},
	{"Build a node's view", "View", "medium", true},
	{"Load a YAML application", "specfile.Decode, YAML", "5-service", false},
	{"Validate an application", "Validate application", "20-service", true},
	{"Place applications on a node", "DeriveDesire", "1000 applications", false},
	{"Step the fleet controller", "fleet.Controller.Step", "10000 nodes, 10 applications each", false},
	{"Report a host over gRPC", "gRPC status call", "host with 2 replicas", false},
	{"Record a sample", "Sample, same bucket", "50 series of 360", false},
}

// FormatSummary returns the headlines among rows as a Markdown table, or "" if there are none.
func FormatSummary(rows []Row) string {
	var lines string
	for _, h := range headlines {
		group := selectRows(rows, h.operation)
		index := slices.IndexFunc(group, func(r Row) bool { return r.Input == h.input })
		if index < 0 {
			continue
		}
		r := group[index]
		var speedupRange, growth string
		if bars := listSpeedups(group, func(r Row) Timing { return r.Best }); len(bars) > 0 {
			speedupRange = formatRatio(bars[0].ratio) + " to " + formatRatio(bars[len(bars)-1].ratio)
		} else {
			growth = r.formatGrowth(group)
		}
		lines += formatLine(h.label, r.Input, formatTime(r.Time), r.Best.Name, r.formatSpeedup(r.Best, 0), speedupRange, r.formatSpeedup(r.Baetyl, 0), growth)
	}
	if lines == "" {
		return ""
	}
	return `| Task | Input | fleetspec | Best peer or baseline | Speedup | On all inputs | Speedup over Baetyl | Growth at 10x input |
|---|---|--:|---|--:|--:|--:|--:|
` + lines
}

type speedup struct {
	peer  string
	ratio float64
}

// listSpeedups returns the speedups of the rows that have the peer, lowest first.
func listSpeedups(rows []Row, getPeer func(Row) Timing) (speedups []speedup) {
	for _, r := range rows {
		if peer := getPeer(r); peer.Name != "" {
			speedups = append(speedups, speedup{peer.Name, r.computeRatio(peer)})
		}
	}
	slices.SortFunc(speedups, func(a, b speedup) int { return cmp.Compare(a.ratio, b.ratio) })
	return speedups
}
