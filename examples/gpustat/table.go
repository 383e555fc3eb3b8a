package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"text/tabwriter"

	"github.com/fleetspec/fleetspec/stats/gpu"
)

func printTable(w io.Writer, devices []gpu.Device) error {
	if len(devices) == 0 {
		_, err := fmt.Fprintln(w, "the NVIDIA driver reports no GPUs")
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "GPU\tUUID\tNAME\tUSED\tTOTAL\tUTIL\tTEMP\tPOWER\tSTATE")
	printRows(table, "", devices)
	header := "\nGPU\tPID\tUSED\n"
	for _, d := range devices {
		for _, process := range d.ListProcesses() {
			fmt.Fprintf(table, "%s%d\t%d\t%s\n", header, d.Index, process.PID, formatMetric(process.MemoryUsed, 1<<20, "%.0f MiB"))
			header = ""
		}
	}
	return table.Flush()
}

// printRows numbers a MIG instance after its card, as in 0/2.
func printRows(table io.Writer, prefix string, devices []gpu.Device) {
	for _, d := range devices {
		number, state := prefix+strconv.Itoa(d.Index), "ok"
		if d.Err != nil {
			state = "failed"
		}
		used, total := d.Memory()
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", number, cmp.Or(d.UUID, "n/a"), cmp.Or(d.Name, "n/a"),
			formatMetric(used, 1<<20, "%.0f MiB"), formatMetric(total, 1<<20, "%.0f MiB"), formatMetric(d.Utilization, 1, "%.0f%%"),
			formatMetric(d.Temperature, 1, "%.0f C"), formatMetric(d.Power, 1000, "%.1f W"), state)
		printRows(table, number+"/", d.Instances)
	}
}

func formatMetric(m gpu.Metric, unit float64, format string) string {
	if !m.Valid {
		return m.String()
	}
	return fmt.Sprintf(format, float64(m.Value)/unit)
}
