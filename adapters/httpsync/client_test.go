package httpsync_test

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/internal/testutil/testca"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func newClient(t testing.TB, config httpsync.ClientConfig, addresses ...string) *httpsync.Client {
	config.Addresses = addresses
	client, err := httpsync.NewClient(config)
	require.NoError(t, err)
	t.Cleanup(client.CloseIdleConnections)
	return client
}

func getStatusCode(err error) int {
	if statusErr, ok := errors.AsType[*httpsync.Error](err); ok {
		return statusErr.Status
	}
	return 0
}

// inProcessTransport connects a client to a handler with no network, for a fake clock.
type inProcessTransport struct{ http.Handler }

func (p inProcessTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	w, r := httptest.NewRecorder(), r.WithContext(r.Context())
	r.RemoteAddr = "127.0.0.1:1"
	p.ServeHTTP(w, r)
	return w.Result(), nil
}

func newInProcessClient(t testing.TB, handler http.Handler) *httpsync.Client {
	config := httpsync.ClientConfig{HTTPClient: &http.Client{Transport: inProcessTransport{handler}}, Header: http.Header{"common-name": {node}}}
	return newClient(t, config, "https://127.0.0.1")
}

func TestInvalidAddresses(t *testing.T) {
	for _, addresses := range [][]string{nil, {""}, {"127.0.0.1:1"}, {"http://127.0.0.1"}, {"https://127.0.0.1,"}, {"https://u:hunter2@127.0.0.1"}} {
		_, err := httpsync.NewClient(httpsync.ClientConfig{Addresses: addresses})
		require.ErrorContains(t, err, "address")
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestFailOver(t *testing.T) {
	f, ca := newFixture(t, `{"k":1}`), testca.New(t)
	f.Identify = nil
	var requestCount, redirected atomic.Int32
	serve := func(count *atomic.Int32, handle http.HandlerFunc) string {
		return ca.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			count.Add(1)
			_, _ = io.Copy(io.Discard, r.Body)
			handle(w, r)
		}), tls.RequireAndVerifyClientCert)
	}
	respondWith := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
	}
	broken := strings.Join([]string{
		serve(&requestCount, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }),
		serve(&requestCount, http.RedirectHandler(serve(&redirected, respondWith("{}")), http.StatusTemporaryRedirect).ServeHTTP),
		serve(&requestCount, respondWith("<html>")),
		serve(&requestCount, respondWith("{}"+strings.Repeat(" ", 99))),
	}, ", ")
	config := httpsync.ClientConfig{TLS: ca.Client(node), Timeout: time.Second, MaxReplyBytes: 100}

	_, err := newClient(t, config, broken).Report(t.Context(), nil, httpsync.Ack{})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, 307, getStatusCode(err))
	assert.ErrorContains(t, err, "limit of 100 bytes")

	client := newClient(t, config, broken, ca.Serve(f, tls.RequireAndVerifyClientCert)+"/")
	for range 2 {
		reply, err := client.Report(t.Context(), nil, httpsync.Ack{})
		require.NoError(t, err)
		assert.Equal(t, types.Desire{"k": 1.0}, reply.Desire)
	}
	assert.EqualValues(t, 8, requestCount.Load(), "the address that answered is tried first")
	assert.Zero(t, redirected.Load())
}

func TestDesireRejectsMissingValues(t *testing.T) {
	client := newInProcessClient(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"values":[]}`) }))
	_, err := client.Desire(t.Context(), types.ResourceInfo{Kind: types.KindApp, Name: "a"})
	assert.ErrorContains(t, err, "0 values for 1 resources")
}

func TestAcknowledgements(t *testing.T) {
	f := newFixture(t, `{"k":1}`)
	client := newInProcessClient(t, f)
	send := func(ack httpsync.Ack) httpsync.Reply {
		reply, err := client.Report(t.Context(), types.Report{"k": 1}, ack)
		require.NoError(t, err)
		return reply
	}
	first := send(httpsync.Ack{})
	require.NotNil(t, first.Desire, "it matches the report, but is unacknowledged")
	assert.Equal(t, shadow.Unacknowledged, f.getShadow().Status())

	assert.NotNil(t, send(first.Ack(errors.New("100%\r\n"+strings.Repeat("满", 2000)))).Desire)
	assert.Equal(t, shadow.Failed, f.getShadow().Status())
	assert.Equal(t, "100%\r\n"+strings.Repeat("满", 1363), f.getShadow().Ack.Failure)

	assert.Nil(t, send(first.Ack(nil)).Desire)
	assert.Equal(t, shadow.Applied, f.getShadow().Status())

	f.setDesired(`{}`)
	emptied := send(first.Ack(nil))
	assert.Equal(t, types.Desire{}, emptied.Desire)
	assert.Nil(t, send(emptied.Ack(nil)).Desire)

	require.NoError(t, f.Store.Delete(t.Context(), node))
	f.setDesired(`{"k":2}`)
	for _, stale := range []httpsync.Reply{first, emptied} {
		assert.Equal(t, types.Desire{"k": 2.0}, send(stale.Ack(nil)).Desire)
		assert.Equal(t, shadow.Unacknowledged, f.getShadow().Status())
	}
}

func TestLoop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, `{"k":1}`)
		var down, full atomic.Bool
		var reports, failures atomic.Int32
		client := newInProcessClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if reports.Add(1); down.Load() {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			f.ServeHTTP(w, r)
		}))
		ctx, cancel := context.WithCancel(t.Context())
		done := make(chan error)
		full.Store(true)
		go func() {
			var state types.Report
			done <- client.Run(ctx, httpsync.Loop{
				Report: func(context.Context) (types.Report, error) { return state, nil },
				Apply: func(_ context.Context, desire types.Desire) error {
					if full.Load() {
						return errors.New(strings.Repeat("!", int(reports.Load())))
					}
					state = types.Report(desire)
					return nil
				},
				OnError: func(error) { failures.Add(1) }, Interval: time.Second, MaxBackoff: 16 * time.Second,
			})
		}()
		countReportsDuring := func(d time.Duration) int {
			before := reports.Load()
			time.Sleep(d)
			synctest.Wait()
			return int(reports.Load() - before)
		}
		synctest.Wait()
		assert.EqualValues(t, 2, reports.Load(), "the ack follows at once, and a changing reason does not spin")
		assert.EqualValues(t, 1, failures.Load())
		assert.Equal(t, shadow.Failed, f.getShadow().Status())

		full.Store(false)
		assert.InDelta(t, 101, countReportsDuring(100*time.Second), 12)
		assert.Equal(t, shadow.Applied, f.getShadow().Status())

		down.Store(true)
		f.setDesired(`{"k":2}`)
		assert.InDelta(t, 18, countReportsDuring(160*time.Second), 6)
		down.Store(false)
		countReportsDuring(16 * time.Second)
		assert.Equal(t, shadow.Ack{Revision: 2}, f.getShadow().Ack)

		cancel()
		assert.ErrorIs(t, <-done, context.Canceled)
	})
}
