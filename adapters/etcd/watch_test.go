package etcd_test

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/etcd"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// startWatch returns a function that requires the next events, in any order. The
// watch advances only during its calls.
func startWatch(t *testing.T, store shadow.Store) (expect func(...string)) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	next, stop := iter.Pull2(store.Watch(ctx, ""))
	t.Cleanup(func() { cancel(); stop() })
	return func(expected ...string) {
		t.Helper()
		var actual []string
		for range expected {
			event, err, _ := next()
			require.NoError(t, err)
			actual = append(actual, fmt.Sprintf("%s %s@%d", event.Type, event.Key, event.Shadow.Desired.Revision()))
		}
		require.ElementsMatch(t, expected, actual)
	}
}

func TestWatchSurvivesCompaction(t *testing.T) {
	s := startServer(t)
	store := s.newStore(etcd.Config{PageSize: 2})
	for _, key := range []string{"changed", "gone", "same"} {
		setValue(t, store, key, 1)
	}
	expect := startWatch(t, store)
	expect("put changed@1", "put gone@1", "put same@1", "synced @0")

	// The stream opens on the next read, by when its history is gone.
	setValue(t, store, "changed", 2)
	setValue(t, store, "new", 1)
	require.NoError(t, store.Delete(t.Context(), "gone"))
	s.compact()
	expect("put changed@2", "put new@1", "deleted gone@0")
	setValue(t, store, "same", 2)
	expect("put same@2")
}

func TestWatchSurvivesRestart(t *testing.T) {
	s := startServer(t)
	store := s.newStore(etcd.Config{})
	expect := startWatch(t, store)
	expect("synced @0")
	setValue(t, store, "a", 1)
	expect("put a@1")

	s.stop()
	s.start(s.addr)
	setValue(t, store, "b", 1)
	expect("put b@1")

	// On another port etcd moves on, and compacts, where the watch cannot see it.
	originalAddr := s.addr
	s.stop()
	s.start("127.0.0.1:0")
	other := s.newStore(etcd.Config{})
	require.NoError(t, other.Delete(t.Context(), "a"))
	setValue(t, other, "b", 2)
	s.compact()
	s.stop()
	s.start(originalAddr)
	expect("deleted a@0", "put b@2")
	setValue(t, store, "c", 1)
	expect("put c@1")
}

func TestWatchEndsWithItsClient(t *testing.T) {
	client := startServer(t).newClient()
	store, err := etcd.New(client, etcd.Config{Timeout: 2 * time.Second})
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	var event shadow.Event
	for event, err = range store.Watch(ctx, "") {
		switch event.Type {
		case shadow.Synced:
			setValue(t, store, "n", 1)
		case shadow.Put:
			_ = client.Close()
		default:
		}
	}
	assert.Error(t, err)
	assert.NoError(t, ctx.Err())
}

func TestChangedDesireOvertakesReports(t *testing.T) {
	const reportCount = 300
	store := startServer(t).newStore(etcd.Config{})
	next, stop := iter.Pull2(store.Watch(t.Context(), ""))
	defer stop()
	_, _, _ = next() // Synced
	for i := range reportCount {
		updateShadow(t, store, getNodeKey(i), replaceReport(i, 10))
	}
	setValue(t, store, "urgent", 1)
	var keys []string
	for range reportCount + 1 {
		event, err, _ := next()
		require.NoError(t, err)
		keys = append(keys, event.Key)
	}
	assert.Contains(t, keys[:reportCount/2], "urgent")
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(keys))), reportCount+1)
}
