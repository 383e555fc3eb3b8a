package httpsync_test

import (
	"context"
	"errors"
	"iter"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// failingStore refuses reports over maxReportBytes, and fails its watches once closed is closed.
type failingStore struct {
	shadow.Store
	maxReportBytes int
	closed         chan struct{}
	watchCount     atomic.Int64
}

func (f *failingStore) Update(ctx context.Context, key string, change func(*shadow.Shadow) error) (shadow.Shadow, error) {
	return f.Store.Update(ctx, key, func(s *shadow.Shadow) error {
		if err := change(s); err != nil || s.Reported.Size() <= f.maxReportBytes {
			return err
		}
		return errors.New("row too large")
	})
}

func (f *failingStore) Watch(ctx context.Context, _ string) iter.Seq2[shadow.Event, error] {
	return func(yield func(shadow.Event, error) bool) {
		f.watchCount.Add(1)
		select {
		case <-f.closed:
		case <-ctx.Done():
		}
		yield(shadow.Event{}, errors.New("the store is closed"))
	}
}

func TestBaetylAgentGetsTheDesireIfTheStoreRefusesItsReport(t *testing.T) {
	const desire = `{"apps":[{"name":"a","version":"2"}],"nodeprops":{}}`
	var log strings.Builder
	f := newFixture(t, desire)
	store := &failingStore{Store: f.Store, maxReportBytes: 200}
	f.Store, f.Logger = store, slog.New(slog.NewTextHandler(&log, nil))

	assert.Equal(t, desire, f.report(`{"padding":"`+strings.Repeat("x", 200)+`"}`))
	assert.Equal(t, "the store refused the report; the server's log has the cause", f.getShadow().ReportError)
	assert.False(t, f.getShadow().LastSeen().IsZero())
	assert.Contains(t, log.String(), "row too large")
	f.report(desire)
	assert.Empty(t, f.getShadow().ReportError)

	store.maxReportBytes = 0
	status, _ := f.post(httpsync.ReportPath, `{}`)
	assert.Equal(t, http.StatusInternalServerError, status, "a store that refuses every write")
}

func TestWatchFailureMattersOnlyWhileARequestIsHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		f := newFixture(t, `{"apps":[]}`)
		store := &failingStore{Store: f.Store, maxReportBytes: 200, closed: make(chan struct{})}
		f.Store, f.Logger = store, slog.New(slog.NewTextHandler(&log, nil))
		holdRequest := func() { // for 1296 ms, with desired revision 1 applied
			status, _ := f.post(httpsync.ReportPath, `{"apps":[]}`, "Fleetspec-Ack", "1", "Fleetspec-Sync", "1.1.0.100.0.0")
			assert.Equal(t, http.StatusNoContent, status)
		}
		holdRequest()
		close(store.closed)
		advanceTime(time.Minute)
		assert.Empty(t, log.String())
		assert.EqualValues(t, 1, store.watchCount.Load())

		holdRequest()
		advanceTime(time.Minute)
		assert.Contains(t, log.String(), "the store is closed")
	})
}
