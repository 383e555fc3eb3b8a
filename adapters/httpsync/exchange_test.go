package httpsync_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/fuzz/workload"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// countingListener counts the bytes of its connections in both directions.
type countingListener struct {
	net.Listener
	byteCount atomic.Int64
}

type countingConn struct {
	net.Conn
	byteCount *atomic.Int64
}

func (l *countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return countingConn{conn, &l.byteCount}, err
}

func (c countingConn) Read(data []byte) (int, error) {
	n, err := c.Conn.Read(data)
	c.byteCount.Add(int64(n))
	return n, err
}

func (c countingConn) Write(data []byte) (int, error) {
	c.byteCount.Add(int64(len(data)))
	return c.Conn.Write(data)
}

// startCountingServer serves over TLS, and returns a client with the default transport.
func startCountingServer(t *testing.T, handler http.Handler, useHTTP2 bool) (*httpsync.Client, *atomic.Int64) {
	server := httptest.NewUnstartedServer(handler)
	listener := &countingListener{Listener: server.Listener}
	server.Listener, server.EnableHTTP2 = listener, useHTTP2
	server.StartTLS()
	t.Cleanup(server.Close)
	config := httpsync.ClientConfig{TLS: server.Client().Transport.(*http.Transport).TLSClientConfig, Header: http.Header{"common-name": {node}}}
	return newClient(t, config, server.URL), &listener.byteCount
}

func decodeReport(t testing.TB, text []byte) (report types.Report) {
	require.NoError(t, types.Unmarshal(text, &report))
	return report
}

func requireReport(t *testing.T, client *httpsync.Client, report types.Report, ack httpsync.Ack) httpsync.Reply {
	t.Helper()
	reply, err := client.Report(t.Context(), report, ack)
	require.NoError(t, err)
	return reply
}

// recordKinds returns a function that takes the kinds of report observed since its last call.
func recordKinds(f fixture) func() []httpsync.ReportKind {
	var mu sync.Mutex
	var kinds []httpsync.ReportKind
	f.Observe = func(o httpsync.Observation) {
		mu.Lock()
		defer mu.Unlock()
		kinds = append(kinds, o.Report)
	}
	return func() (taken []httpsync.ReportKind) {
		mu.Lock()
		defer mu.Unlock()
		taken, kinds = kinds, nil
		return taken
	}
}

func TestBytesOverHTTP1(t *testing.T) {
	w, f := workload.Shapes()[1].Generate(1), newFixture(t, `{"k":1}`)
	f.Now = nil
	client, byteCount := startCountingServer(t, f, false)
	report := decodeReport(t, w.Report)
	report["k"] = 1
	ack := requireReport(t, client, report, httpsync.Ack{}).Ack(nil)
	requireReport(t, client, report, ack)

	before := f.getShadow()
	byteCount.Store(0)
	report["time"] = time.Now()
	requireReport(t, client, report, ack)
	t.Logf("unchanged: %d bytes", byteCount.Load())
	assert.LessOrEqual(t, byteCount.Load(), int64(600))
	assert.Equal(t, shadow.LivenessPart, f.getShadow().ChangedParts(before))
	assert.True(t, f.getShadow().LastSeen().After(before.LastSeen()))

	byteCount.Store(0)
	report = decodeReport(t, w.NextReport)
	report["k"] = 1
	requireReport(t, client, report, ack)
	t.Logf("changed: %d bytes", byteCount.Load())
	assert.LessOrEqual(t, byteCount.Load(), int64(4000))

	whole := newFixture(t, `{"k":1}`)
	otherClient, _ := startCountingServer(t, whole, false)
	requireReport(t, otherClient, report, ack)
	assert.Equal(t, whole.getShadow().Reported.Content().String(), f.getShadow().Reported.Content().String())
}

func TestIdleBytesPerDayOverHTTP2(t *testing.T) {
	const roundCount, roundsPerDay = 300, int64(24 * time.Hour / httpsync.DefaultInterval)
	f, report := newFixture(t, `{"apps":null}`), decodeReport(t, workload.Shapes()[1].Generate(1).Report)
	client, byteCount := startCountingServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, 2, r.ProtoMajor)
		f.ServeHTTP(w, r)
	}), true)
	var requestCount, startBytes atomic.Int64
	totalBytes := make(chan int64, 1)
	f.Observe = func(httpsync.Observation) {
		switch requestCount.Add(1) {
		case 5:
			startBytes.Store(byteCount.Load())
		case 5 + roundCount:
			totalBytes <- byteCount.Load() - startBytes.Load()
		}
	}
	defer startLoop(t, client, httpsync.Loop{Report: returnReport(report), Apply: acceptDesire, Interval: 2 * time.Millisecond})()
	bytesPerDay := <-totalBytes * roundsPerDay / roundCount
	t.Logf("%d bytes a day", bytesPerDay)
	assert.LessOrEqual(t, bytesPerDay, int64(1e6))
}

func TestDeltas(t *testing.T) {
	f := newFixture(t, `{"apps":[]}`)
	takeKinds, remoteAddr := recordKinds(f), "192.0.2.1:1"
	client := newInProcessClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.RemoteAddr = remoteAddr
		f.ServeHTTP(w, r)
	}))
	send := func(value string, expected ...httpsync.ReportKind) {
		t.Helper()
		requireReport(t, client, types.Report{"a": strings.Repeat("x", 99), "node": json.RawMessage(`{"h":{}}`), "z": json.RawMessage(value)}, httpsync.Ack{})
		assert.Equal(t, expected, takeKinds())
		assert.Equal(t, fmt.Sprintf(`{"a":"%s","node":{"h":{"clientIP":"%s"}},"z":%s}`, strings.Repeat("x", 99), strings.TrimSuffix(remoteAddr, ":1"), value), f.getShadow().Reported.Content().String())
	}
	send(`1`, httpsync.ReportFull)
	send(`{"n":null,"big":18446744073709551615}`, httpsync.ReportDelta)
	send(`[null]`, httpsync.ReportDelta)
	send(`[null]`, httpsync.ReportUnchanged)
	remoteAddr = "192.0.2.200:1"
	send(`[null]`, httpsync.ReportUnchanged)
	send(`2`, httpsync.ReportDelta)

	f.report(`{"other":"writer"}`)
	takeKinds()
	send(`2`, httpsync.ReportUnchanged, httpsync.ReportFull)
	require.NoError(t, f.Store.Delete(t.Context(), node))
	f.setDesired(`{"apps":[]}`)
	send(`3`, httpsync.ReportDelta, httpsync.ReportFull)
}

// limitedStore refuses reports over 500 bytes.
type limitedStore struct{ shadow.Store }

func (l limitedStore) Update(ctx context.Context, key string, change func(*shadow.Shadow) error) (shadow.Shadow, error) {
	return l.Store.Update(ctx, key, func(s *shadow.Shadow) error {
		if err := change(s); err != nil || s.Reported.Size() <= 500 {
			return err
		}
		return errors.New("the value is too large")
	})
}

func TestBadReportStopsNothingElse(t *testing.T) {
	var deep any = "hunter2"
	for range 200 {
		deep = []any{deep}
	}
	var incompressible strings.Builder
	for i := range 500 {
		fmt.Fprint(&incompressible, "hunter2", math.Sqrt(float64(i)))
	}
	for reason, value := range map[string]any{
		"UTF-8":                        "hunter2\xff",
		"levels deep":                  deep,
		"encoding the report":          math.NaN(),
		"over the limit of 100000":     strings.Repeat("hunter2", 1e5),
		"413 (Request Entity Too Larg": incompressible.String(),
		"status 500":                   strings.Repeat("hunter2", 100),
	} {
		t.Run(reason, func(t *testing.T) {
			f := newFixture(t, `{"k":1}`)
			f.Now, f.MaxBodyBytes, f.Store, f.Logger = nil, 100_000, limitedStore{f.Store}, discardLogger
			client, _ := startCountingServer(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.ContentLength > 3000 { // a proxy's limit
					http.Error(w, "too large", http.StatusRequestEntityTooLarge)
					return
				}
				f.ServeHTTP(w, r)
			}), false)
			ack := requireReport(t, client, types.Report{"k": 1}, httpsync.Ack{}).Ack(nil)
			f.setDesired(`{"k":2}`)
			for _, expected := range []types.Desire{{"k": 2.0}, nil, nil} {
				before := f.getShadow()
				reply, err := client.Report(t.Context(), types.Report{"bad": value}, ack)
				require.ErrorIs(t, err, httpsync.ErrReportNotStored)
				assert.Equal(t, expected, reply.Desire)
				assert.True(t, f.getShadow().LastSeen().After(before.LastSeen()))
				ack = reply.Ack(nil)
			}
			s := f.getShadow()
			assert.Equal(t, shadow.Ack{Revision: 2}, s.Ack)
			assert.Equal(t, `{"k":1}`, s.Reported.Content().String())
			assert.Contains(t, s.ReportError, reason)
			assert.NotContains(t, s.ReportError, "hunter2")

			requireReport(t, client, types.Report{"k": 1}, ack)
			assert.Empty(t, f.getShadow().ReportError)
		})
	}
}

// delayingHandler keeps one request from the handler until it is released.
type delayingHandler struct {
	http.Handler
	delayNext atomic.Bool
	release   chan struct{}
}

func (d *delayingHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if d.delayNext.Swap(false) {
		<-d.release
	}
	d.Handler.ServeHTTP(w, r)
}

func TestDelayedRequestOverwritesNothing(t *testing.T) {
	for _, c := range []struct{ isFirstRequest, restarts bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t, `{"k":1}`)
			handler := &delayingHandler{Handler: f, release: make(chan struct{})}
			client := newInProcessClient(t, handler)
			reply := requireReport(t, newInProcessClient(t, f), nil, httpsync.Ack{})
			time.Sleep(time.Second)
			if !c.isFirstRequest {
				requireReport(t, client, nil, httpsync.Ack{})
			}
			handler.delayNext.Store(true)
			var delayed sync.WaitGroup
			delayed.Go(func() { _, _ = client.Report(t.Context(), types.Report{"k": 0}, reply.Ack(errors.New("old"))) })
			time.Sleep(time.Second)
			current := client
			if c.restarts {
				current = newInProcessClient(t, f)
			}
			requireReport(t, current, types.Report{"k": 1}, reply.Ack(nil))
			time.Sleep(time.Second)
			close(handler.release)
			delayed.Wait()
			assert.Equal(t, shadow.Applied, f.getShadow().Status(), "%+v", c)
			assert.Equal(t, `{"k":1}`, f.getShadow().Reported.Content().String(), "%+v", c)
		})
	}
}

// A synctest bubble's clock starts in the year 2000.
func TestRestartWithAnEarlierClock(t *testing.T) {
	f := newFixture(t, `{"k":1}`)
	var replays []func()
	old := newInProcessClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		serve := func(w http.ResponseWriter) {
			clone := r.Clone(t.Context())
			clone.Body = io.NopCloser(bytes.NewReader(body))
			f.ServeHTTP(w, clone)
		}
		replays = append(replays, func() { serve(httptest.NewRecorder()) })
		serve(w)
	}))
	for i := range 3 {
		requireReport(t, old, types.Report{"run": "old", "i": i}, httpsync.Ack{})
	}
	synctest.Test(t, func(t *testing.T) {
		requireReport(t, newInProcessClient(t, f), types.Report{"run": "new"}, httpsync.Ack{})
	})
	for _, replay := range replays {
		replay()
	}
	assert.Equal(t, `{"run":"new"}`, f.getShadow().Reported.Content().String())
}

func TestServerWithoutTheExtendedProtocol(t *testing.T) {
	f, isDowngraded := newFixture(t, `{"k":1}`), false
	client := newInProcessClient(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isDowngraded {
			r.Header.Del("Fleetspec-Sync")
		}
		f.ServeHTTP(w, r)
	}))
	ack := requireReport(t, client, types.Report{"k": 1}, httpsync.Ack{}).Ack(nil)
	isDowngraded = true
	assert.Nil(t, requireReport(t, client, types.Report{"k": 1, "n": 2}, ack).Desire)
	assert.Equal(t, shadow.Applied, f.getShadow().Status())

	f.setDesired(`{"k":2}`)
	reply, err := client.Report(t.Context(), types.Report{"k": "\xff"}, ack)
	require.ErrorIs(t, err, httpsync.ErrReportNotStored)
	assert.Equal(t, types.Desire{"k": 2.0}, reply.Desire)
	assert.Equal(t, `{"k":1,"n":2}`, f.getShadow().Reported.Content().String())
}

func TestRefusedWholeReportAfterALostBase(t *testing.T) {
	f, report := newFixture(t, `{"k":1}`), types.Report{"k": strings.Repeat("x", 500)}
	client := newInProcessClient(t, f)
	requireReport(t, client, report, httpsync.Ack{})
	f.report(`{}`)
	f.MaxBodyBytes = 200
	reply, err := client.Report(t.Context(), report, httpsync.Ack{})
	require.ErrorIs(t, err, httpsync.ErrReportNotStored)
	assert.Equal(t, 413, getStatusCode(err))
	assert.NotNil(t, reply.Desire)
}

func TestAckSurvivesJSONAndEmbedding(t *testing.T) {
	type record struct {
		httpsync.Ack
		Note string
	}
	expected := record{requireReport(t, newInProcessClient(t, newFixture(t, `{"k":1}`)), nil, httpsync.Ack{}).Ack(errors.New("full")), "note"}
	require.NotEmpty(t, expected.Digest)
	text, err := json.Marshal(expected)
	require.NoError(t, err)
	var actual record
	require.NoError(t, json.Unmarshal(text, &actual))
	assert.Equal(t, expected, actual)
}

func FuzzExtendedReport(f *testing.F) {
	f.Add("1.1.0.0.0.0", "", []byte(`{"a":1}`))
	f.Add("1.1.0.0.0.0", "1.0.5.5", []byte("\x01\x02\x00"))
	f.Add("1.1.0.0.0.0", "", []byte("\x03reason"))
	f.Fuzz(func(t *testing.T, sync, base string, body []byte) {
		server := newFixture(t, `{"k":1}`)
		before := server.getShadow()
		status, _ := server.post(httpsync.ReportPath, string(body), "Fleetspec-Ack", "0", "Fleetspec-Sync", sync, "Fleetspec-Base", base)
		require.Less(t, status, 500)
		require.True(t, status < 400 || before.Equal(server.getShadow()))
	})
}

// BenchmarkServeReport gives the time of both halves, and that of the handler alone.
func BenchmarkServeReport(b *testing.B) {
	w := workload.Shapes()[1].Generate(1)
	for name, texts := range map[string][][]byte{"unchanged": {w.Report, w.Report}, "delta": {w.Report, w.NextReport}} {
		b.Run(name, func(b *testing.B) {
			f := newFixture(b, `{"apps":null}`)
			var total time.Duration
			f.Observe = func(o httpsync.Observation) { total += o.Duration }
			client, reports := newInProcessClient(b, f), []types.Report{decodeReport(b, texts[0]), decodeReport(b, texts[1])}
			var ack httpsync.Ack
			for i := 0; b.Loop(); i++ {
				reply, err := client.Report(b.Context(), reports[i%2], ack)
				require.NoError(b, err)
				ack = reply.Ack(nil)
			}
			b.ReportMetric(float64(total.Nanoseconds())/float64(b.N), "server-ns/op")
		})
	}
}
