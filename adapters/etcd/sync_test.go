package etcd_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/etcd"
	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// startHandler serves store, and returns a client for the node of key.
func startHandler(t testing.TB, store shadow.Store, key string) *httpsync.Client {
	server := httptest.NewServer(&httpsync.Handler{Store: store, Identify: httpsync.FromHeader("Name")})
	t.Cleanup(func() {
		assert.NoError(t, server.Config.Shutdown(context.WithoutCancel(t.Context()))) // ends the handler's watch
		server.Close()
	})
	client, err := httpsync.NewClient(httpsync.ClientConfig{
		Addresses: []string{server.URL}, AllowHTTP: true, HTTPClient: server.Client(), Header: http.Header{"Name": {key}},
	})
	require.NoError(t, err)
	return client
}

// startAgent runs an agent on a server of its own, whose intervals are so long that
// only a push reaches Apply. pushDesire writes through another server's store once
// the agent is idle, and returns the time until Apply got that desire.
func startAgent(t testing.TB, s *server) (pushDesire func(version int) time.Duration) {
	const key = "default.target"
	writer := s.newStore(etcd.Config{})
	setVersion := func(version int) {
		updateShadow(t, writer, key, mergeDesired(`{"apps":[{"name":"web","version":"%d"}]}`, version))
	}
	setVersion(0)
	client := startHandler(t, s.newStore(etcd.Config{}), key)
	applied, report := make(chan types.Desire, 1), types.Report{}
	var group sync.WaitGroup
	t.Cleanup(group.Wait)
	group.Go(func() {
		_ = client.Run(t.Context(), httpsync.Loop{
			Interval: time.Hour,
			MaxWait:  time.Hour,
			Report:   func(context.Context) (types.Report, error) { return report, nil },
			Apply: func(_ context.Context, desire types.Desire) error {
				report = types.Report(desire)
				applied <- desire
				return nil
			},
			OnError: func(err error) { assert.Error(t, t.Context().Err(), "Run: %v", err) },
		})
	})
	expectVersion := func(version int) {
		select {
		case desire := <-applied:
			actual, err := json.Marshal(desire["apps"])
			require.NoError(t, err)
			require.JSONEq(t, fmt.Sprintf(`[{"name":"web","version":"%d"}]`, version), string(actual))
		case <-time.After(15 * time.Second):
			t.Fatalf("version %d did not reach Apply", version)
		}
	}
	expectVersion(0)
	return func(version int) time.Duration {
		require.Eventually(t, func() bool {
			stored, err := writer.Get(t.Context(), key)
			return err == nil && stored.Status() == shadow.Applied
		}, time.Minute, 10*time.Millisecond)
		start := time.Now()
		setVersion(version)
		expectVersion(version)
		return time.Since(start)
	}
}

func TestDesireIsPushedThroughSecondServer(t *testing.T) {
	pushDesire := startAgent(t, startServer(t))
	for _, version := range []int{1, 2, 1} {
		pushDesire(version)
	}
}

func TestWritersThroughTwoHandlersLoseNothing(t *testing.T) {
	const writers, key = 64, "default.n"
	s := startServer(t)
	var stores [2]shadow.Store
	var clients [2]*httpsync.Client
	for i := range stores {
		stores[i] = s.newStore(etcd.Config{})
		clients[i] = startHandler(t, stores[i], key)
	}
	var group sync.WaitGroup
	for w := range writers {
		group.Go(func() {
			name := fmt.Sprint("w", w)
			_, err := stores[w%2].Update(t.Context(), key, mergeDesired(`{%q:true}`, name))
			assert.NoError(t, err)
			reply, err := clients[1-w%2].Report(t.Context(), types.Report{"from": w}, httpsync.Ack{})
			assert.NoError(t, err)
			assert.Contains(t, reply.Desire, name, "the other server has the write at once")
		})
	}
	group.Wait()
	actual, err := stores[0].Get(t.Context(), key)
	require.NoError(t, err)
	assert.Contains(t, string(actual.Reported.JSON()), `"from"`) // a report that a later one overtook is not stored
	assert.Equal(t, writers, strings.Count(string(actual.Desired.JSON()), "true"))
}
