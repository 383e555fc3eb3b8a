package prometheus_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	fleetprom "github.com/fleetspec/fleetspec/adapters/prometheus"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func Example() {
	store := new(shadow.MemoryStore)
	listNodes := func(ctx context.Context) fleet.Entries { return store.List(ctx, "") }
	syncCollector := fleetprom.NewSyncCollector()
	registry := prometheus.NewRegistry()
	registry.MustRegister(syncCollector, fleetprom.NewFleetCollector(listNodes, fleet.DefaultOfflineAfter, fleetprom.Options{}))

	mux := http.NewServeMux() // serve it over TLS, and decide who may read /metrics
	mux.Handle("/v1/sync/", &httpsync.Handler{Store: store, Observe: syncCollector.Observe})
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))

	if _, err := store.Update(context.Background(), "default.node1", func(s *shadow.Shadow) error {
		_, err := s.Reported.Replace([]byte(`{"apps":[{"name":"web","version":"v1"}]}`))
		return err
	}); err != nil {
		log.Fatal(err)
	}
	scrape := httptest.NewRecorder()
	mux.ServeHTTP(scrape, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	for line := range strings.Lines(scrape.Body.String()) {
		if strings.HasPrefix(line, "fleetspec_fleet_application_nodes") {
			fmt.Print(line)
		}
	}
	// Output: fleetspec_fleet_application_nodes{application="web",version="v1"} 1
}
