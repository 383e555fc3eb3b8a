package shadow_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/fuzz/storetest"
	"github.com/fleetspec/fleetspec/fuzz/workload"
	"github.com/fleetspec/fleetspec/types/shadow"
)

type write = func([]byte, ...shadow.Option) (bool, error)

func mustWrite(t *testing.T, write write, doc string, opts ...shadow.Option) bool {
	t.Helper()
	changed, err := write([]byte(doc), opts...)
	require.NoError(t, err)
	return changed
}

func TestMemoryStore(t *testing.T) {
	storetest.Run(t, func(*testing.T) shadow.Store { return new(shadow.MemoryStore) })
}

func TestOnlySemanticChangesIncrementRevision(t *testing.T) {
	var s shadow.State
	assert.False(t, mustWrite(t, s.Replace, `null`))
	assert.True(t, mustWrite(t, s.Merge, `{"apps":[{"name":"a"},{"name":"b"}],"n":1}`))
	for _, write := range []write{s.Merge, s.Patch, s.Replace} {
		assert.False(t, mustWrite(t, write, "\ufeff{ \"n\": 1.0,\r\n\"apps\":[{\"name\":\"b\"},{\"name\":\"a\"}]}"))
	}
	assert.False(t, mustWrite(t, s.Patch, `{}`))
	assert.True(t, mustWrite(t, s.Merge, `{"apps":[{"name":"b"},{"name":"a"}]}`, shadow.Compare()))
	assert.True(t, mustWrite(t, s.Patch, `{"apps":null}`, shadow.IfRevision(2)))
	assert.Equal(t, `{"n":1}`, string(s.JSON()))
	assert.EqualValues(t, 3, s.Revision())
	var sameText shadow.State
	mustWrite(t, sameText.Replace, `{"n":1}`)
	assert.False(t, s.Equal(sameText), "the revisions differ")
}

func TestFailedWritesChangeNothing(t *testing.T) {
	var s shadow.State
	mustWrite(t, s.Replace, `{ "a":   1 }`, shadow.MaxBytes(7))
	before := s
	for _, write := range []write{s.Merge, s.Patch, s.Replace} {
		for _, invalid := range []string{``, `[]`, `"a"`, `{"a":2} x`} {
			_, err := write([]byte(invalid))
			assert.ErrorAs(t, err, new(*diff.SyntaxError), invalid)
		}
		_, err := write([]byte(`{"a":2}`), shadow.IfRevision(0))
		assert.Equal(t, &shadow.ConflictError{Expected: 0, Actual: 1}, err)
		_, err = write([]byte(`{"a":"` + strings.Repeat("x", 1<<20) + `"}`))
		assert.EqualError(t, err, "the state would have 1048584 bytes, and the limit is 1048576")
	}
	assert.True(t, before.Equal(s))
}

func TestStatesShareNoMemoryWithCallers(t *testing.T) {
	var s shadow.State
	doc := []byte(`{"a":1}`)
	_, err := s.Replace(doc)
	require.NoError(t, err)
	clear(doc)
	clear(s.JSON())
	assert.Equal(t, `{"a":1}`, string(s.JSON()))
}

func TestDocumentsAreNotLogged(t *testing.T) {
	var s shadow.Shadow
	mustWrite(t, s.Desired.Merge, `{"password":"x"}`)
	for _, value := range []any{s, &s, s.Desired, shadow.Event{Entry: shadow.Entry{Shadow: s}}, []shadow.Shadow{s}} {
		var out strings.Builder
		slog.New(slog.NewMultiHandler(slog.NewJSONHandler(&out, nil), slog.NewTextHandler(&out, nil))).Info("", "value", value)
		assert.Equal(t, 2, strings.Count(out.String(), "revision 1 (16 bytes)"), out.String())
		assert.NotContains(t, out.String(), "password")
	}
}

func TestAcknowledge(t *testing.T) {
	var s shadow.Shadow
	mustWrite(t, s.Desired.Merge, `{"a":1}`)
	mustWrite(t, s.Desired.Merge, `{"a":2}`)
	mustWrite(t, s.Reported.Merge, `{"a":2}`)
	for _, step := range []struct {
		ack      shadow.Ack
		expected shadow.Status
	}{
		{shadow.Ack{Revision: 1}, shadow.Unacknowledged},
		{shadow.Ack{Revision: 2, Failure: "disk full"}, shadow.Failed},
		{shadow.Ack{Revision: 1}, shadow.Failed},
		{shadow.Ack{Revision: 2}, shadow.Applied},
		{shadow.Ack{Revision: 2}, shadow.Applied},
	} {
		before := s
		changed, err := s.Acknowledge(step.ack)
		require.NoError(t, err)
		assert.Equal(t, before.Ack != s.Ack, changed)
		assert.Equal(t, !changed, before.Equal(s))
		assert.Equal(t, step.expected, s.Status())
	}
	for _, invalid := range []shadow.Ack{{}, {Revision: 3}, {Revision: 2, Failure: "\xff"}, {Revision: 2, Failure: strings.Repeat("x", 5000)}} {
		_, err := s.Acknowledge(invalid)
		assert.ErrorIs(t, err, shadow.ErrBadAck)
	}
}

func TestStoppedWatchRecordsNoKeys(t *testing.T) {
	var store shadow.MemoryStore
	for _, err := range store.Watch(t.Context(), "") {
		require.NoError(t, err)
		break
	}
	assert.Zero(t, reflect.ValueOf(&store).Elem().FieldByName("watchers").Len())
}

func TestMemoryForTenThousandNodes(t *testing.T) {
	readHeapSize := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	const nodes = 10_000
	for _, w := range workload.Standard(1, 1)[:2] {
		store, before := new(shadow.MemoryStore), readHeapSize()
		for n := range nodes {
			_, err := store.Update(t.Context(), fmt.Sprint("plant.node-", n), func(s *shadow.Shadow) error {
				mustWrite(t, s.Desired.Replace, string(w.Desire))
				mustWrite(t, s.Reported.Replace, string(w.Report))
				return nil
			})
			require.NoError(t, err)
		}
		ratio := (readHeapSize() - before) / float64(nodes*(len(w.Desire)+len(w.Report)))
		t.Logf("%s: %.2f times the JSON", w.Name, ratio)
		assert.Less(t, ratio, 2.0)
		runtime.KeepAlive(store)
	}
}

func Example() {
	var store shadow.MemoryStore
	s, err := store.Update(context.Background(), "plant.gw1", func(s *shadow.Shadow) error {
		if _, err := s.Desired.Merge([]byte(`{"apps":[{"name":"a"},{"name":"b"}],"fan":"on"}`)); err != nil {
			return err
		}
		_, err := s.Reported.Replace([]byte(`{"apps":[{"name":"b"},{"name":"a"}],"fan":"off"}`))
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	delta, err := s.Delta()
	fmt.Println(string(delta), s.Status(), err)
	// Output: {"fan":"on"} unacknowledged <nil>
}
