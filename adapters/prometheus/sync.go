package prometheus

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
)

// otherCall is the label of a request for a path that the handler does not serve.
const otherCall = "other"

// SyncCollector counts the requests of an [httpsync.Handler], as fleetspec_sync_*. Assign its
// Observe method to the handler's field, and register it.
type SyncCollector struct {
	requests, reports, requestBytes, replyBytes *prometheus.CounterVec
	duration                                    *prometheus.HistogramVec
}

// NewSyncCollector returns a collector whose counters are 0.
func NewSyncCollector() *SyncCollector {
	newCounter := func(name, help string, labelNames ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Subsystem: "sync", Name: name, Help: help}, labelNames)
	}
	c := &SyncCollector{
		requests:     newCounter("requests_total", "Finished requests by call and HTTP status.", "call", "code"),
		reports:      newCounter("reports_total", "Reports by the form in which they arrived.", "kind"),
		requestBytes: newCounter("request_bytes_total", "Size of the request bodies as transferred.", "call"),
		replyBytes:   newCounter("reply_bytes_total", "Size of the reply bodies as transferred.", "call"),
		duration: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Namespace: namespace, Subsystem: "sync", Name: "request_duration_seconds",
			Help:    "Time to handle a request, without the time for which it was held.",
			Buckets: append([]float64{0.0001, 0.00025, 0.0005, 0.001, 0.0025}, prometheus.DefBuckets...),
		}, []string{"call"}),
	}
	// rate() misses the first increase of a series that did not exist before it.
	for _, call := range []string{string(types.MessageReport), string(types.MessageDesire)} {
		for _, status := range []int{http.StatusOK, http.StatusInternalServerError} {
			c.requests.WithLabelValues(call, strconv.Itoa(status))
		}
		c.requestBytes.WithLabelValues(call)
		c.replyBytes.WithLabelValues(call)
		c.duration.WithLabelValues(call)
	}
	for _, kind := range []httpsync.ReportKind{httpsync.ReportFull, httpsync.ReportDelta, httpsync.ReportUnchanged, httpsync.ReportMissing} {
		c.reports.WithLabelValues(string(kind))
	}
	return c
}

// Observe records one request.
func (c *SyncCollector) Observe(o httpsync.Observation) {
	call := cmp.Or(string(o.Call), otherCall)
	c.requests.WithLabelValues(call, strconv.Itoa(o.Status)).Inc()
	c.requestBytes.WithLabelValues(call).Add(float64(o.RequestBytes))
	c.replyBytes.WithLabelValues(call).Add(float64(o.ReplyBytes))
	c.duration.WithLabelValues(call).Observe(o.Duration.Seconds())
	if o.Report != "" {
		c.reports.WithLabelValues(string(o.Report)).Inc()
	}
}

func (c *SyncCollector) listCollectors() []prometheus.Collector {
	return []prometheus.Collector{c.requests, c.reports, c.requestBytes, c.replyBytes, c.duration}
}

// Describe implements [prometheus.Collector].
func (c *SyncCollector) Describe(descs chan<- *prometheus.Desc) {
	for _, part := range c.listCollectors() {
		part.Describe(descs)
	}
}

// Collect implements [prometheus.Collector].
func (c *SyncCollector) Collect(metrics chan<- prometheus.Metric) {
	for _, part := range c.listCollectors() {
		part.Collect(metrics)
	}
}
