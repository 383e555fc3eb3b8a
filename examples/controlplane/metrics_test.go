//go:build unix

package main

import (
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (f *testFleet) scrapeMetrics(identity string) (status int, body string) {
	client, err := newOperatorClient(getIdentityPath(filepath.Join(f.directory, "certs"), identity), "https://"+f.address)
	require.NoError(f, err)
	response, err := client.httpClient.Get(client.serverURL + "/metrics")
	require.NoError(f, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(f, err)
	return response.StatusCode, string(data)
}

func TestMetrics(t *testing.T) {
	f := newTestFleet(t)
	f.requireSuccess("certs monitor.prometheus")
	f.requireSuccess("label node.a role=web")
	f.requireSuccess("label node.b role=other")
	f.startAgent("node.a")
	f.writeApplication("v1", "role=web", "exec sleep 600")
	f.requireSuccess("apply -soak 100ms v1.json")
	f.waitForStatus(`web +v1 +1/1 .* v1 active`)

	for _, identity := range []string{"monitor.prometheus", "operator.admin"} {
		status, body := f.scrapeMetrics(identity)
		require.Equal(t, http.StatusOK, status, body)
		problems, err := promlint.New(strings.NewReader(body)).Lint()
		require.NoError(t, err)
		assert.Empty(t, problems)
		assert.Subset(t, strings.Split(body, "\n"), []string{
			`fleetspec_fleet_application_nodes{application="web",version="v1"} 1`,
			`fleetspec_fleet_offline_nodes 1`,
			`fleetspec_node_rollout_phase{application="web",phase="active"} 1`,
			`fleetspec_sync_requests_total{call="desire",code="200"} 1`,
		})
		assert.NotContains(t, body, "node.a")
	}

	status, body := f.scrapeMetrics("node.a")
	assert.Equal(t, http.StatusForbidden, status)
	assert.NotContains(t, body, "fleetspec_")
	f.assertFailure("status -identity certs/monitor.prometheus.pem", "403 Forbidden")
	f.assertFailure("label monitor.prometheus role=web", "node.NAME")

	client, err := newOperatorClient(filepath.Join(f.directory, "certs/monitor.prometheus.pem"), "https://"+f.address)
	require.NoError(t, err)
	client.httpClient.Transport.(*http.Transport).TLSClientConfig.Certificates = nil
	_, err = client.httpClient.Get(client.serverURL + "/metrics") //nolint:bodyclose // the handshake fails
	require.Error(t, err)
	f.waitForLog("server.log", `didn't provide a certificate`)
}
