package prometheus_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fleetprom "github.com/fleetspec/fleetspec/adapters/prometheus"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/shadow"
)

type testNode struct {
	desired, reported []types.AppInfo
	ack               shadow.Ack
	age               time.Duration
}

func writeNode(tb testing.TB, store shadow.Store, key string, node testNode) {
	desire, desireErr := json.Marshal(types.Desire{types.KeyApps: node.desired})
	report, reportErr := json.Marshal(types.Report{types.KeyApps: node.reported})
	_, err := store.Update(tb.Context(), key, func(s *shadow.Shadow) error {
		_, desireErr := s.Desired.Replace(desire)
		_, reportErr := s.Reported.Replace(report)
		s.Touch(time.Now().Add(-node.age))
		s.Ack = node.ack
		return errors.Join(desireErr, reportErr)
	})
	require.NoError(tb, errors.Join(desireErr, reportErr, err))
}

func newFleetCollector(store shadow.Store, options fleetprom.Options) prometheus.Collector {
	return fleetprom.NewFleetCollector(func(ctx context.Context) fleet.Entries { return store.List(ctx, "") }, time.Hour, options)
}

func newAppInfos(prefix string, count int) (infos []types.AppInfo) {
	for i := range count {
		infos = append(infos, types.AppInfo{Name: fmt.Sprint(prefix, i), Version: "v1"})
	}
	return infos
}

func TestFleetCollector(t *testing.T) {
	store := new(shadow.MemoryStore)
	v1, v2 := []types.AppInfo{{Name: "web", Version: "v1"}}, []types.AppInfo{{Name: "web", Version: "v2"}}
	writeNode(t, store, "applied", testNode{v2, v2, shadow.Ack{Revision: 1}, 10 * time.Minute})
	writeNode(t, store, "offline", testNode{v2, v2, shadow.Ack{Revision: 1}, 2 * time.Hour})
	writeNode(t, store, "diverged", testNode{v2, v1, shadow.Ack{Revision: 1}, 0})
	writeNode(t, store, "failed", testNode{v2, nil, shadow.Ack{Revision: 1, Failure: "disk full"}, 0})
	assert.Equal(t, samples{
		"fleet_up":                                            1,
		"fleet_nodes{status=applied}":                         2,
		"fleet_nodes{status=diverged}":                        1,
		"fleet_nodes{status=failed}":                          1,
		"fleet_nodes{status=unacknowledged}":                  0,
		"fleet_offline_nodes":                                 1,
		"fleet_problem_nodes":                                 3,
		"fleet_application_nodes{application=web,version=v1}": 1,
		"fleet_application_nodes{application=web,version=v2}": 2,
		"fleet_omitted_versions":                              0,
	}, scrapeCollector(t, newFleetCollector(store, fleetprom.Options{})))
}

func TestFleetCollectorExportsNoPartialCounts(t *testing.T) {
	list := func(context.Context) fleet.Entries {
		return func(yield func(shadow.Entry, error) bool) {
			_ = yield(shadow.Entry{Key: "a"}, nil) && yield(shadow.Entry{}, errors.New("store closed"))
		}
	}
	assert.Equal(t, samples{"fleet_up": 0}, scrapeCollector(t, fleetprom.NewFleetCollector(list, 0, fleetprom.Options{Logger: discardLogger})))
}

func TestFleetCollectorAcceptsAnyVersion(t *testing.T) {
	store := new(shadow.MemoryStore)
	var reported []types.AppInfo
	distinct := map[string]bool{}
	for _, value := range unusualValues {
		reported = append(reported, types.AppInfo{Name: value, Version: value})
		distinct[string([]rune(value))] = true // JSON replaces invalid bytes
	}
	writeNode(t, store, "node", testNode{reported: reported})
	assert.Len(t, scrapeCollector(t, newFleetCollector(store, fleetprom.Options{})).filterByPrefix("fleet_application_nodes"), len(distinct))
}

func TestReportedVersionsCannotDisplaceDesiredOnes(t *testing.T) {
	store := new(shadow.MemoryStore)
	collector := newFleetCollector(store, fleetprom.Options{})
	writeNode(t, store, "faulty", testNode{reported: newAppInfos("a", 5000)})
	for _, key := range []string{"old1", "old2"} {
		writeNode(t, store, key, testNode{reported: newAppInfos("old", 1)})
	}
	scrapeCollector(t, collector)
	writeNode(t, store, "canary", testNode{desired: newAppInfos("web", 1), reported: newAppInfos("web", 1)})
	scraped := scrapeCollector(t, collector)
	assert.Len(t, scraped.filterByPrefix("fleet_application_nodes"), fleetprom.DefaultMaxValues)
	assert.EqualValues(t, 5002-fleetprom.DefaultMaxValues, scraped["fleet_omitted_versions"])
	assert.Equal(t, 1.0, scraped["fleet_application_nodes{application=web0,version=v1}"])
	assert.Equal(t, 2.0, scraped["fleet_application_nodes{application=old0,version=v1}"])
}

func TestChangingVersionsAreBoundedAcrossScrapes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(shadow.MemoryStore)
		handler := newMetricsHandler(newFleetCollector(store, fleetprom.Options{MaxValues: 10}))
		seen := map[string]bool{}
		for minute := range 120 {
			writeNode(t, store, "faulty", testNode{reported: newAppInfos(fmt.Sprint(minute, "-"), 20)})
			recorder := httptest.NewRecorder()
			handler.ServeHTTP(recorder, httptest.NewRequest(http.MethodGet, "/", nil))
			for key := range parseScrape(t, recorder.Body.Bytes()).filterByPrefix("fleet_application_nodes") {
				seen[key] = true
			}
			require.Len(t, seen, 10*(1+minute/60))
			time.Sleep(time.Minute)
		}
	})
}

// BenchmarkFleetScrape scrapes over loopback. Each node has 5 applications, and a tenth of the nodes have diverged.
func BenchmarkFleetScrape(b *testing.B) {
	for _, nodeCount := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(nodeCount), func(b *testing.B) {
			store := new(shadow.MemoryStore)
			for i := range nodeCount {
				group := fmt.Sprintf("group%d-", i%20)
				node := testNode{desired: newAppInfos(group, 5), reported: newAppInfos(group, 5), ack: shadow.Ack{Revision: 1}}
				if i%10 == 0 {
					node.reported[0].Version = "v0"
				}
				writeNode(b, store, fmt.Sprint("node.", i), node)
			}
			server := httptest.NewServer(newMetricsHandler(newFleetCollector(store, fleetprom.Options{})))
			defer server.Close()
			b.ReportAllocs()
			var body []byte
			for b.Loop() {
				body = readBody(b, server)
			}
			require.Contains(b, string(body), fmt.Sprintf("fleetspec_fleet_nodes{status=\"diverged\"} %d\n", nodeCount/10))
			b.ReportMetric(float64(len(body)), "body-bytes")
		})
	}
}
