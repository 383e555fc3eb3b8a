package gpu

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fleetspec/fleetspec/stats"
)

// Samples returns the valid metrics by series name, in the units of [Device].
//
// The sums over all cards are "gpu/memory/used" and "gpu/memory/total". Each card
// has "gpu/UUID/" followed by "memory/used", "memory/total", "utilization",
// "temperature" and "power". A card without a UUID counts only in the sums, as
// its index could name another card after a reboot.
func (r Reading) Samples() map[string]int64 {
	samples := map[string]int64{}
	add := func(name string, m Metric) {
		if m.Valid {
			samples[name] = m.Value
		}
	}
	addMemory := func(prefix string, used, total Metric) {
		add(prefix+"memory/used", used)
		add(prefix+"memory/total", total)
	}
	used, total := r.Memory()
	addMemory("gpu/", used, total)
	for _, d := range r.Devices {
		if d.UUID == "" {
			continue
		}
		prefix := "gpu/" + d.UUID + "/"
		used, total := d.Memory()
		addMemory(prefix, used, total)
		add(prefix+"utilization", d.Utilization)
		add(prefix+"temperature", d.Temperature)
		add(prefix+"power", d.Power)
	}
	return samples
}

// Record sets each of [Reading.Samples] in feed at the reading's time. A sample
// that the feed rejects, such as a temperature below zero, is in the error and
// does not prevent recording the others.
func (r Reading) Record(feed *stats.Feed) error {
	if feed == nil {
		return errors.New("cannot record a GPU reading into a nil feed")
	}
	var errs []error
	samples := r.Samples()
	for _, name := range slices.Sorted(maps.Keys(samples)) {
		errs = append(errs, feed.Set(name, r.Time, samples[name]))
	}
	return errors.Join(errs...)
}

// Poll adapts source to a stats.Sampler. Each poll records the samples of a
// fresh reading, and reports the errors of any devices that failed.
func Poll(source Source) stats.Source {
	return stats.Values(func(ctx context.Context) (map[string]int64, error) {
		reading, err := source.Read(ctx)
		if err != nil {
			return nil, err
		}
		return reading.Samples(), reading.Err()
	})
}

// Err joins the errors of the devices and their instances, naming each.
func (r Reading) Err() error { return errors.Join(collectDeviceErrors("GPU", r.Devices)...) }

func collectDeviceErrors(kind string, devices []Device) (errs []error) {
	for _, d := range devices {
		label := fmt.Sprintf("%s %d", kind, d.Index)
		if d.Err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", label, d.Err))
		}
		errs = append(errs, collectDeviceErrors(label+" instance", d.Instances)...)
	}
	return errs
}
