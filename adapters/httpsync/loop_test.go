package httpsync_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

var discardLogger = slog.New(slog.DiscardHandler)

func startLoop(t *testing.T, client *httpsync.Client, loop httpsync.Loop) (stop func()) {
	if loop.OnError == nil {
		loop.OnError = func(err error) { t.Error(err) }
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- client.Run(ctx, loop) }()
	return func() {
		cancel()
		assert.ErrorIs(t, <-done, context.Canceled)
	}
}

func returnReport(report types.Report) func(context.Context) (types.Report, error) {
	return func(context.Context) (types.Report, error) { return report, nil }
}

func acceptDesire(context.Context, types.Desire) error { return nil }

// newEchoLoop returns a loop that reports the last desire, which it shares without a lock.
func newEchoLoop(state types.Report) (httpsync.Loop, chan types.Desire) {
	applied := make(chan types.Desire, 100)
	return httpsync.Loop{
		Report: func(context.Context) (types.Report, error) { return state, nil },
		Apply: func(_ context.Context, desire types.Desire) error {
			state = types.Report(desire)
			applied <- desire
			return nil
		},
	}, applied
}

func advanceTime(duration time.Duration) {
	time.Sleep(duration)
	synctest.Wait()
}

// watchCountingStore counts watches, and fails the first failureCount of them.
type watchCountingStore struct {
	shadow.Store
	activeCount, startCount, failureCount atomic.Int32
}

func (s *watchCountingStore) Watch(ctx context.Context, prefix string) iter.Seq2[shadow.Event, error] {
	return func(yield func(shadow.Event, error) bool) {
		s.activeCount.Add(1)
		defer s.activeCount.Add(-1)
		if s.startCount.Add(1) <= s.failureCount.Load() {
			yield(shadow.Event{}, errors.New("connection lost"))
			return
		}
		s.Store.Watch(ctx, prefix)(yield)
	}
}

func TestPushThroughASecondHandler(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, `{"k":1}`)
		store := &watchCountingStore{Store: f.Store}
		second := &httpsync.Handler{Store: store, Identify: f.Identify, AutoRegister: true}
		loop, applied := newEchoLoop(nil)
		loop.Interval = time.Hour
		stops := []func(){startLoop(t, newInProcessClient(t, second), loop)}
		for i := range 50 {
			config := httpsync.ClientConfig{HTTPClient: &http.Client{Transport: inProcessTransport{second}}, Header: http.Header{"common-name": {fmt.Sprint("plant.", i)}}}
			stops = append(stops, startLoop(t, newClient(t, config, "https://127.0.0.1"), httpsync.Loop{Report: returnReport(nil), Apply: acceptDesire}))
		}
		<-applied
		for i, idleTime := range []time.Duration{0, time.Millisecond, 7 * time.Second, 10 * time.Minute} {
			advanceTime(idleTime)
			f.setDesired(fmt.Sprintf(`{"k":%d}`, i+2))
			synctest.Wait() // no time passes
			require.Len(t, applied, 1)
			assert.Equal(t, types.Desire{"k": float64(i + 2)}, <-applied)
			assert.Equal(t, shadow.Applied, f.getShadow().Status())
		}
		assert.EqualValues(t, 1, store.startCount.Load())
		for _, stop := range stops {
			stop()
		}
		synctest.Wait()
		assert.Zero(t, store.activeCount.Load())
	})
}

func TestWatchRecoversAndDeletionEndsTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, `{"k":1}`)
		store := &watchCountingStore{Store: f.Store}
		store.failureCount.Store(3)
		f.Store, f.Logger = store, discardLogger
		loop, applied := newEchoLoop(nil)
		errs := make(chan error, 10)
		loop.OnError = func(err error) { errs <- err }
		defer startLoop(t, newInProcessClient(t, f), loop)()
		synctest.Wait()
		f.setDesired(`{"k":2}`)
		advanceTime(time.Second)
		assert.Len(t, applied, 2)

		require.NoError(t, store.Delete(t.Context(), node))
		synctest.Wait()
		require.Len(t, errs, 1)
		assert.Equal(t, 404, getStatusCode(<-errs))
		advanceTime(3 * time.Second)
		assert.Zero(t, store.activeCount.Load())
	})
}

func TestHeldRequestsRespectTheServer(t *testing.T) {
	for _, writeTimeout := range []time.Duration{0, 4 * time.Second, time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t, `{"k":1}`)
			var longest atomic.Int64
			f.Observe = func(o httpsync.Observation) { longest.Store(max(longest.Load(), int64(o.Duration))) }
			server := httptest.NewTestServer(t, f)
			server.Config.ReadTimeout, server.Config.WriteTimeout = writeTimeout, writeTimeout
			config := httpsync.ClientConfig{HTTPClient: server.Client(), AllowHTTP: true, Header: http.Header{"common-name": {node}}}
			loop, applied := newEchoLoop(nil)
			var errorCount atomic.Int32
			loop.OnError = func(error) { errorCount.Add(1) }
			defer startLoop(t, newClient(t, config, server.URL), loop)()
			advanceTime(5 * time.Minute)
			f.setDesired(`{"k":2}`)
			advanceTime(time.Second)
			assert.Len(t, applied, 2)
			assert.Zero(t, errorCount.Load())
			assert.Zero(t, longest.Load(), "Duration excludes the wait")

			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			assert.NoError(t, server.Config.Shutdown(ctx))
		})
	}
}

func TestReconnectsSoonAfterAHeldRequestFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, `{"k":1}`)
		server := httptest.NewTestServer(t, f)
		config := httpsync.ClientConfig{HTTPClient: server.Client(), AllowHTTP: true, Header: http.Header{"common-name": {node}}}
		loop, applied := newEchoLoop(nil)
		loop.Interval, loop.OnError = time.Hour, func(error) {}
		defer startLoop(t, newClient(t, config, server.URL), loop)()
		advanceTime(time.Minute)
		server.CloseClientConnections()
		f.setDesired(`{"k":2}`)
		advanceTime(6 * time.Second)
		assert.Len(t, applied, 2)
	})
}

func TestMemoryOfHeldRequests(t *testing.T) {
	const nodeCount = 300
	f := newFixture(t, `{"k":1}`)
	f.AutoRegister = true
	server := httptest.NewServer(f)
	defer server.Close()
	// Requests in the first second of a server are held only briefly.
	requireReport(t, newClient(t, httpsync.ClientConfig{AllowHTTP: true, Header: http.Header{"common-name": {node}}}, server.URL), nil, httpsync.Ack{})
	time.Sleep(time.Second)
	measureMemory := func() int64 {
		var stats runtime.MemStats
		for range 3 { // empties pools and shrinks stacks
			runtime.GC()
		}
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc + stats.StackInuse)
	}
	before, body := measureMemory(), `{"a":1}`+strings.Repeat(" ", 100_000)
	for i := range nodeCount {
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		require.NoError(t, err)
		defer func() { _ = conn.Close() }()
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: h\r\nCommon-Name: held.%d\r\nFleetspec-Ack: 0\r\nFleetspec-Sync: 1.1.0.zzzz.0.0\r\nContent-Length: %d\r\n\r\n%s", httpsync.ReportPath, i, len(body), body)
		require.NoError(t, err)
	}
	require.Eventually(t, func() bool {
		count := 0
		for _, err := range f.Store.List(t.Context(), "held.") {
			assert.NoError(t, err)
			count++
		}
		return count == nodeCount
	}, time.Minute, 10*time.Millisecond)
	assert.Less(t, (measureMemory()-before)/nodeCount, int64(40_000))
}

func TestRetriesBackOff(t *testing.T) {
	for status, applyErr := range map[shadow.Status]error{shadow.Failed: errors.New("disk full"), shadow.Diverged: nil} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t, `{"k":1}`)
			f.Now = nil
			var applyCount, desireCount atomic.Int32
			f.Observe = func(o httpsync.Observation) { desireCount.Add(int32(min(o.ReplyBytes, 1))) }
			defer startLoop(t, newInProcessClient(t, f), httpsync.Loop{
				Report: returnReport(types.Report{"k": 0}), OnError: func(error) {},
				Apply: func(context.Context, types.Desire) error { applyCount.Add(1); return applyErr },
			})()
			advanceTime(25 * time.Second)
			assert.EqualValues(t, 2, applyCount.Load())
			advanceTime(time.Hour) // 180 intervals
			assert.InDelta(t, 24, applyCount.Load(), 8)
			assert.Equal(t, applyCount.Load(), desireCount.Load())
			assert.Equal(t, status, f.getShadow().Status())
			assert.WithinDuration(t, time.Now(), f.getShadow().LastSeen(), 22*time.Second)

			before := applyCount.Load()
			f.setDesired(`{"k":2}`)
			synctest.Wait()
			assert.Equal(t, before+1, applyCount.Load(), "a new revision goes at once")
		})
	}
}

func TestReportsContinueDuringApply(t *testing.T) {
	for _, isConcurrent := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t, `{"k":1}`)
			f.Now = nil
			var reportCount atomic.Int32
			defer startLoop(t, newInProcessClient(t, f), httpsync.Loop{
				ConcurrentReport: isConcurrent,
				Report:           func(context.Context) (types.Report, error) { return types.Report{"k": 1, "n": reportCount.Add(1)}, nil },
				Apply:            func(context.Context, types.Desire) error { time.Sleep(time.Hour); return nil },
			})()
			advanceTime(59 * time.Minute)
			assert.WithinDuration(t, time.Now(), f.getShadow().LastSeen(), 22*time.Second)
			assert.Equal(t, isConcurrent, reportCount.Load() > 1)
			assert.EqualValues(t, reportCount.Load(), f.getShadow().Reported.Revision())
			advanceTime(time.Minute)
			assert.Equal(t, shadow.Applied, f.getShadow().Status())
		})
	}
}

func TestFailingReportCallback(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, `{"k":1}`)
		loop, applied := newEchoLoop(nil)
		loop.Report = func(context.Context) (types.Report, error) { return nil, errors.New("hunter2") }
		loop.OnError = func(err error) { assert.ErrorContains(t, err, "hunter2") }
		defer startLoop(t, newInProcessClient(t, f), loop)()
		advanceTime(time.Hour)
		f.setDesired(`{"k":2}`)
		synctest.Wait()
		assert.Len(t, applied, 2)
		assert.Equal(t, shadow.Ack{Revision: 2}, f.getShadow().Ack)
		assert.Equal(t, "building the report: the agent's Report callback failed", f.getShadow().ReportError)
	})
}

func TestStateFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, path := newFixture(t, `{"k":1}`), filepath.Join(t.TempDir(), "agent", "state.json")
		unavailable := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
		runAgent := func(handler http.Handler, state types.Report) (applyCount int, err error) {
			loop, applied := newEchoLoop(state)
			loop.StateFile, loop.OnError = path, func(next error) { err = errors.Join(err, next) }
			stop := startLoop(t, newInProcessClient(t, handler), loop)
			advanceTime(10 * time.Minute)
			stop()
			return len(applied), err
		}
		applyCount, err := runAgent(f, nil)
		require.NoError(t, err)
		assert.Equal(t, 1, applyCount)
		info, err := os.Stat(path)
		require.NoError(t, err)
		assert.Equal(t, os.FileMode(0o600), info.Mode())
		reply, ack, err := httpsync.ReadStateFile(path)
		require.NoError(t, err)
		assert.Equal(t, types.Desire{"k": 1.0}, reply.Desire)
		assert.Equal(t, reply.Ack(nil), ack)

		for _, handler := range []http.Handler{f, unavailable} {
			applyCount, _ = runAgent(handler, types.Report{"k": 1})
			assert.Zero(t, applyCount, "an applied revision is not repeated")
			applyCount, _ = runAgent(handler, nil)
			assert.Equal(t, 1, applyCount, "a node that lost its state gets the desire, also with no server")
		}

		require.NoError(t, os.Truncate(path, info.Size()/2))
		applyCount, err = runAgent(f, types.Report{"k": 1})
		assert.ErrorContains(t, err, path+": it is damaged")
		assert.Equal(t, 1, applyCount)
		_, restored, err := httpsync.ReadStateFile(path)
		require.NoError(t, err)
		assert.Equal(t, ack, restored)
	})
}
