package prometheus

import "github.com/prometheus/client_golang/prometheus"

const namespace = "fleetspec"

// collector is a prometheus.Collector whose metric families are defined before it is registered.
type collector struct {
	subsystem string
	descs     []*prometheus.Desc
	collect   func(chan<- prometheus.Metric)
}

func (c *collector) Describe(descs chan<- *prometheus.Desc) {
	for _, desc := range c.descs {
		descs <- desc
	}
}

func (c *collector) Collect(metrics chan<- prometheus.Metric) { c.collect(metrics) }

func (c *collector) defineFamily(valueType prometheus.ValueType, name, help string, labelNames ...string) family {
	desc := prometheus.NewDesc(prometheus.BuildFQName(namespace, c.subsystem, name), help, labelNames, nil)
	c.descs = append(c.descs, desc)
	return family{desc, valueType}
}

func (c *collector) defineGauge(name, help string, labelNames ...string) family {
	return c.defineFamily(prometheus.GaugeValue, name, help, labelNames...)
}

// family is the metrics that share a name.
type family struct {
	desc      *prometheus.Desc
	valueType prometheus.ValueType
}

// newMetric takes label values of any length and encoding.
func (f family) newMetric(value float64, labelValues ...string) prometheus.Metric {
	encoded := make([]string, len(labelValues))
	for i, labelValue := range labelValues {
		encoded[i] = encodeLabelValue(labelValue)
	}
	return prometheus.MustNewConstMetric(f.desc, f.valueType, value, encoded...)
}

func boolToFloat(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
