package prometheus_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	fleetprom "github.com/fleetspec/fleetspec/adapters/prometheus"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func TestSyncCollectorCountsRealRequests(t *testing.T) {
	collector := fleetprom.NewSyncCollector()
	server := httptest.NewServer(&httpsync.Handler{
		Store: new(shadow.MemoryStore), AutoRegister: true, Observe: collector.Observe,
		Identify: func(r *http.Request) (httpsync.Node, error) {
			if name := r.URL.Query().Get("node"); name != "" {
				return httpsync.Node{Namespace: "default", Name: name}, nil
			}
			return httpsync.Node{}, errors.New("no node name")
		},
	})
	defer server.Close()
	const report = `{"fan":"on"}`
	postReport := func(path string) (replyBytes int64) {
		response, err := server.Client().Post(server.URL+path, "application/json", strings.NewReader(report))
		require.NoError(t, err)
		defer response.Body.Close()
		replyBytes, err = io.Copy(io.Discard, response.Body)
		require.NoError(t, err)
		return replyBytes
	}
	replyBytes := postReport(httpsync.ReportPath+"?node=a") + postReport(httpsync.ReportPath+"?node=b") + postReport(httpsync.ReportPath)
	postReport("/unknown1?node=a")
	postReport("/unknown2?node=a")
	server.Close() // waits for the handlers, which observe after they reply

	scraped := scrapeCollector(t, collector)
	assert.Equal(t, samples{
		"sync_requests_total{call=report,code=200}": 2,
		"sync_requests_total{call=report,code=401}": 1,
		"sync_requests_total{call=report,code=500}": 0,
		"sync_requests_total{call=desire,code=200}": 0,
		"sync_requests_total{call=desire,code=500}": 0,
		"sync_requests_total{call=other,code=404}":  2,
	}, scraped.filterByPrefix("sync_requests_total"))
	assert.Equal(t, samples{
		"sync_reports_total{kind=full}": 2, "sync_reports_total{kind=delta}": 0,
		"sync_reports_total{kind=unchanged}": 0, "sync_reports_total{kind=missing}": 0,
	}, scraped.filterByPrefix("sync_reports_total"))
	assert.EqualValues(t, 2*len(report), scraped["sync_request_bytes_total{call=report}"])
	assert.EqualValues(t, replyBytes, scraped["sync_reply_bytes_total{call=report}"])
	assert.Equal(t, 3.0, scraped["sync_request_duration_seconds_count{call=report}"])
}

func TestSyncDurationIsInSeconds(t *testing.T) {
	collector := fleetprom.NewSyncCollector()
	collector.Observe(httpsync.Observation{Call: types.MessageDesire, Status: http.StatusOK, Duration: 250 * time.Millisecond})
	assert.Equal(t, 0.25, scrapeCollector(t, collector)["sync_request_duration_seconds_sum{call=desire}"])
}

func BenchmarkSyncObserve(b *testing.B) {
	collector := fleetprom.NewSyncCollector()
	b.ReportAllocs()
	for b.Loop() {
		collector.Observe(httpsync.Observation{Call: types.MessageReport, Status: http.StatusOK, Report: httpsync.ReportDelta, RequestBytes: 80, Duration: time.Millisecond})
	}
}
