package main

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	fleetprom "github.com/fleetspec/fleetspec/adapters/prometheus"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/rollout"
)

// newMetricsHandler denies nodes, since the metrics name the applications of the whole fleet.
func (s *server) newMetricsHandler(syncCollector *fleetprom.SyncCollector) http.HandlerFunc {
	registry, options := prometheus.NewRegistry(), fleetprom.Options{Logger: s.logger}
	registry.MustRegister(
		syncCollector,
		fleetprom.NewFleetCollector(func(ctx context.Context) fleet.Entries { return s.store.List(ctx, nodePrefix) }, s.offlineAfter, options),
		fleetprom.NewNodeRolloutCollector(func() map[string]rollout.NodeProgress { return s.controller.Load().GetProgress() }, options),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	handler := promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorLog: slog.NewLogLogger(s.logger.Handler(), slog.LevelWarn)})
	return func(w http.ResponseWriter, r *http.Request) {
		if !hasRole(r, monitorPrefix) && !hasRole(r, operatorPrefix) {
			http.Error(w, "a monitor's or an operator's certificate is required", http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, r)
	}
}
