package prometheus_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/require"
)

var discardLogger = slog.New(slog.DiscardHandler)

// unusualValues are distinct, and some would be equal after truncation or replacement of invalid bytes.
var unusualValues = []string{
	"a\"b\\c\n{d}=,# e", "\x00\r", "温度", "\xff", "\xfe", "\uFFFD", "?",
	strings.Repeat("é", 5000) + "1", strings.Repeat("é", 5000) + "2",
}

// samples maps `name{label=value,...}`, without the prefix "fleetspec_", to its value.
type samples map[string]float64

func (s samples) filterByPrefix(prefix string) samples {
	filtered := samples{}
	for key, value := range s {
		if strings.HasPrefix(key, prefix) {
			filtered[key] = value
		}
	}
	return filtered
}

func newMetricsHandler(collector prometheus.Collector) http.Handler {
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(collector)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

func readBody(tb testing.TB, server *httptest.Server) []byte {
	tb.Helper()
	response, err := server.Client().Get(server.URL)
	require.NoError(tb, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(tb, err)
	require.Equal(tb, http.StatusOK, response.StatusCode, "%s", body)
	return body
}

// scrapeCollector serves collector on loopback, and lints and parses one scrape.
func scrapeCollector(t *testing.T, collector prometheus.Collector) samples {
	t.Helper()
	server := httptest.NewServer(newMetricsHandler(collector))
	defer server.Close()
	return parseScrape(t, readBody(t, server))
}

func parseScrape(t *testing.T, body []byte) samples {
	t.Helper()
	problems, err := promlint.New(bytes.NewReader(body)).Lint()
	require.NoError(t, err)
	require.Empty(t, problems)

	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(body))
	require.NoError(t, err)
	result := samples{}
	for _, family := range families {
		vector, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)
		require.NoError(t, err)
		for _, sample := range vector {
			key, found := strings.CutPrefix(string(sample.Metric[model.MetricNameLabel]), "fleetspec_")
			require.True(t, found, sample)
			var pairs []string
			for name, value := range sample.Metric {
				if name != model.MetricNameLabel {
					pairs = append(pairs, fmt.Sprintf("%s=%s", name, value))
				}
			}
			if slices.Sort(pairs); pairs != nil {
				key += "{" + strings.Join(pairs, ",") + "}"
			}
			require.NotContains(t, result, key)
			result[key] = float64(sample.Value)
		}
	}
	return result
}
