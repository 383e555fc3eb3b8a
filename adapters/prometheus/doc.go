// Package prometheus exports fleetspec's state as client_golang collectors: a fleet's
// summary, its rollouts, the sync handler's requests, GPU readings and a sampler's series.
//
// Register the collectors with your own registry. They are safe for concurrent use, read
// their source at each scrape, and have no label for a node or a process. A source that
// fails or blocks does not fail the scrape. docs/prometheus.md lists the metrics.
package prometheus
