package prometheus

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/fleetspec/fleetspec/stats/gpu"
)

// NewGPUCollector exports each card of source, and the memory of its MIG instances, as
// fleetspec_gpu_*. A metric that a device does not report is absent.
func NewGPUCollector(source gpu.Source, options Options) prometheus.Collector {
	c := &collector{subsystem: "gpu"}
	var (
		devices     = c.defineGauge("devices", "Cards that the driver lists.")
		omitted     = c.defineGauge("omitted_devices", "Cards and MIG instances that exceed the limit or repeat an ID.")
		info        = c.defineGauge("device_info", "The model and the driver's index of a card.", "device", "index", "model")
		failed      = c.defineGauge("device_failed", "Whether a query of the card or of a MIG instance failed.", "device")
		lost        = c.defineGauge("device_lost", "Whether the card is disconnected from the bus or unresponsive.", "device")
		memoryUsed  = c.defineGauge("memory_used_bytes", "Memory in use on the card.", "device")
		memoryTotal = c.defineGauge("memory_capacity_bytes", "Memory of the card.", "device")
		utilization = c.defineGauge("utilization_ratio", "Fraction of recent time in which a kernel ran.", "device")
		temperature = c.defineGauge("temperature_celsius", "Temperature of the card.", "device")
		power       = c.defineGauge("power_watts", "Power draw of the card.", "device")
		migUsed     = c.defineGauge("mig_memory_used_bytes", "Memory in use on a MIG instance, which is part of its card's.", "device", "mig_device")
		migTotal    = c.defineGauge("mig_memory_capacity_bytes", "Memory of a MIG instance, which is part of its card's.", "device", "mig_device")
	)
	collectWithTimeout(c, options, source.Read, func(metrics chan<- prometheus.Metric, reading gpu.Reading) {
		sendIfValid := func(f family, metric gpu.Metric, divisor float64, labelValues ...string) {
			if metric.Valid {
				metrics <- f.newMetric(float64(metric.Value)/divisor, labelValues...)
			}
		}
		exported, omittedCount := map[[2]string]bool{}, 0
		admitDevice := func(cardID, instanceID string) bool {
			key := [2]string{cardID, instanceID}
			if exported[key] || len(exported) == options.getMaxValues() {
				omittedCount++
				return false
			}
			exported[key] = true
			return true
		}
		for _, card := range reading.Devices {
			id := getDeviceID(card)
			if !admitDevice(id, "") {
				omittedCount += len(card.Instances)
				continue
			}
			err := gpu.Reading{Devices: gpu.DeviceList{card}}.Err()
			metrics <- info.newMetric(1, id, strconv.Itoa(card.Index), card.Name)
			metrics <- failed.newMetric(boolToFloat(err != nil), id)
			metrics <- lost.newMetric(boolToFloat(errors.Is(err, gpu.ErrLost)), id)
			used, total := card.Memory()
			sendIfValid(memoryUsed, cmp.Or(used, card.MemoryUsed), 1, id)
			sendIfValid(memoryTotal, cmp.Or(total, card.MemoryTotal), 1, id)
			sendIfValid(utilization, card.Utilization, 100, id)
			sendIfValid(temperature, card.Temperature, 1, id)
			sendIfValid(power, card.Power, 1000, id)
			for _, instance := range card.Instances {
				if instanceID := getDeviceID(instance); admitDevice(id, instanceID) {
					sendIfValid(migUsed, instance.MemoryUsed, 1, id, instanceID)
					sendIfValid(migTotal, instance.MemoryTotal, 1, id, instanceID)
				}
			}
		}
		metrics <- devices.newMetric(float64(len(reading.Devices)))
		metrics <- omitted.newMetric(float64(omittedCount))
	})
	return c
}

// getDeviceID falls back on the index, since the UUID of a lost card cannot be read.
func getDeviceID(device gpu.Device) string {
	return cmp.Or(device.UUID, "index:"+strconv.Itoa(device.Index))
}
