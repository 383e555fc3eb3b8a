package gpu

import "math"

// Memory returns the device's memory in bytes: its own metrics or, if a partitioned card does not
// report them, the sum of its instances'. Either both results are valid and total is positive, or
// neither is valid.
func (d Device) Memory() (used, total Metric) {
	if d.MemoryUsed.Valid && d.MemoryUsed.Value >= 0 && d.MemoryTotal.Valid && d.MemoryTotal.Value > 0 {
		return d.MemoryUsed, d.MemoryTotal
	}
	return sumMemory(d.Instances)
}

// Memory sums [Device.Memory] over the devices that report it. The results are
// not valid if none does.
func (r Reading) Memory() (used, total Metric) { return sumMemory(r.Devices) }

func sumMemory(devices []Device) (used, total Metric) {
	for _, d := range devices {
		if u, t := d.Memory(); t.Valid {
			used, total = used.addSaturating(u), total.addSaturating(t)
		}
	}
	return used, total
}

// addSaturating adds two values that are not negative, and saturates at MaxInt64.
func (m Metric) addSaturating(o Metric) Metric {
	return Known(m.Value + min(o.Value, math.MaxInt64-m.Value))
}

// ListProcesses returns the processes of a card or, if it lists none, those of its
// MIG instances; never both.
func (d Device) ListProcesses() []Process {
	processes := append([]Process(nil), d.Processes...)
	if len(processes) == 0 {
		for _, instance := range d.Instances {
			processes = append(processes, instance.Processes...)
		}
	}
	return processes
}

// SumMemoryByProcess returns the bytes that each PID uses on all devices together.
// It omits a process whose memory the driver does not report.
func (r Reading) SumMemoryByProcess() map[int]int64 {
	sums := map[int]int64{}
	for _, d := range r.Devices {
		for _, process := range d.ListProcesses() {
			if process.MemoryUsed.Valid {
				sums[process.PID] += process.MemoryUsed.Value
			}
		}
	}
	return sums
}
