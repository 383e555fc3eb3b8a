package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/fleetspec/fleetspec/types/rollout"
)

func printStatus(output io.Writer, status statusResponse) error {
	table := tabwriter.NewWriter(output, 0, 0, 2, ' ', 0)
	printRow := func(cells ...any) {
		texts := make([]string, len(cells))
		for i, cell := range cells {
			texts[i] = removeControlCharacters(fmt.Sprint(cell))
		}
		_, _ = fmt.Fprintln(table, strings.Join(texts, "\t")) // Flush returns the error
	}
	printRow("APPLICATION", "TARGET", "RUNNING", "UPDATING", "FAILED", "WAITING", "OFFLINE", "ROLLOUT")
	for _, name := range slices.Sorted(maps.Keys(status.Applications)) {
		p := status.Applications[name]
		printRow(name, p.Target, fmt.Sprintf("%d/%d", p.Running, p.Total), p.Updating, p.Failed, p.Waiting, p.Offline, describeRollout(p))
	}
	summary := status.Summary
	counts := fmt.Sprintf("%d nodes, %d offline", summary.NodeCount, summary.OfflineCount)
	for _, name := range slices.Sorted(maps.Keys(summary.Statuses)) {
		counts += fmt.Sprintf(", %d %s", summary.Statuses[name], name)
	}
	printRow()
	printRow(counts)
	if len(summary.Versions) > 0 {
		printRow("REPORTED", "VERSION", "NODES")
	}
	for _, version := range summary.Versions {
		printRow(version.Name, version.Version, version.NodeCount)
	}
	if len(summary.Problems) > 0 {
		printRow()
		printRow("NODE", "LABELS", "DIFFERENCES", "PROBLEM")
	}
	for _, node := range summary.Problems {
		printRow(node.Key, node.Labels, cmp.Or(strings.Join(node.Differences, " "), "-"), node.Reason)
	}
	return table.Flush()
}

func describeRollout(p rollout.NodeProgress) string {
	text := p.Version + " " + string(p.Phase)
	if p.BatchCount > 0 {
		text += fmt.Sprintf(", batch %d/%d", p.Batch, p.BatchCount)
	}
	if p.Reason != "" {
		text += ": " + p.Reason
	}
	return text
}

// removeControlCharacters keeps text from a node out of the terminal's control sequences.
func removeControlCharacters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
