package httpsync_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
)

// replyDroppingTransport delivers every request, and drops the replies of the hosts in the set.
type replyDroppingTransport struct {
	next  http.RoundTripper
	hosts map[string]bool
}

func (d replyDroppingTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := d.next.RoundTrip(r)
	if err == nil && d.hosts[r.URL.Host] {
		_ = response.Body.Close()
		return nil, errInjected
	}
	return response, err
}

func TestBadReportAfterFailoverRestoresNoOlderReport(t *testing.T) {
	f, hosts := newFixture(t, `{"apps":[]}`), map[string]bool{}
	client, err := httpsync.NewClient(httpsync.ClientConfig{
		Addresses: simulatedAddresses, AllowHTTP: true, Header: http.Header{"common-name": {node}},
		HTTPClient: &http.Client{Transport: replyDroppingTransport{inProcessTransport{f}, hosts}},
	})
	require.NoError(t, err)
	requireReport(t, client, types.Report{"n": 1}, httpsync.Ack{})
	hosts["0.invalid"], hosts["1.invalid"] = true, true
	_, err = client.Report(t.Context(), types.Report{"n": 2}, httpsync.Ack{})
	require.ErrorIs(t, err, errInjected)

	hosts["1.invalid"] = false
	_, err = client.Report(t.Context(), types.Report{"n": "\xe9"}, httpsync.Ack{})
	require.ErrorIs(t, err, httpsync.ErrReportNotStored)
	assert.JSONEq(t, `{"n":2}`, f.getShadow().Reported.Content().String())
	assert.Contains(t, f.getShadow().ReportError, "invalid UTF-8")
}
