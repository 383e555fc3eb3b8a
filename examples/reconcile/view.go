package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/types"
)

var readiness = map[int]string{
	types.NodeUninstall: "never seen", types.NodeOnline: "online", types.NodeOffline: "offline",
}

// printView prints the node's view at the time of its report.
func printView(w io.Writer, report types.Report) error {
	reported, _ := types.Get[time.Time](report, "time") // ViewAt reports an invalid time
	view, err := (&types.Node{Report: report}).ViewAt(reported, time.Minute)
	if err != nil {
		// Any two documents can be reconciled; only an edge report has a view.
		_, err = fmt.Fprintf(w, "\nNo view: %v\n", err)
		return err
	}
	fmt.Fprintf(w, "\nView when it reported: %s\n", readiness[view.Ready])
	if view.Report == nil {
		return nil
	}
	for _, host := range slices.Sorted(maps.Keys(view.Report.NodeStats)) {
		stats := view.Report.NodeStats[host]
		fmt.Fprintf(w, "  host %q: %s of %s cores, %s of %s bytes\n", host,
			stats.Usage["cpu"], stats.Capacity["cpu"], stats.Usage["memory"], stats.Capacity["memory"])
	}
	for _, app := range slices.Concat(view.Report.AppStats, view.Report.SysAppStats) {
		fmt.Fprintf(w, "  app %q: %s\n", app.Name, app.Status)
	}
	return nil
}
