package httpsync_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const simulatedMaxBodyBytes = 2000

var (
	simulatedAddresses = []string{"http://0.invalid", "http://1.invalid"} // never dialed
	errInjected        = errors.New("injected fault")
)

type simulatedServer struct {
	handler *httpsync.Handler
	ctx     context.Context // ends when the server stops
	stop    context.CancelFunc
}

func (sim *simulation) restartServer(ctx context.Context, index int) {
	sim.addTrace("server %d starts", index)
	ctx, cancel := context.WithCancel(ctx)
	sim.runLocked(func() {
		if old := sim.servers[index]; old != nil {
			old.stop()
		}
		sim.servers[index] = &simulatedServer{&httpsync.Handler{
			Store: sim.store, Identify: httpsync.FromHeader("common-name"),
			MaxBodyBytes: simulatedMaxBodyBytes, Logger: slog.New(slog.DiscardHandler),
		}, ctx, cancel}
	})
}

// simulatedRequest is a copy of a request, which can be delivered at any later time.
type simulatedRequest struct {
	node        *simulatedNode
	index       int // in the order of sending
	serverIndex int
	header      http.Header
	body        []byte
	collectedAt time.Time // for Baetyl's agents
}

type (
	requestKey     struct{}
	collectedAtKey struct{}
)

// RoundTrip loses, delays and repeats requests, and loses and delays replies.
func (n *simulatedNode) RoundTrip(r *http.Request) (*http.Response, error) {
	sim, ctx := n.sim, r.Context()
	request := simulatedRequest{node: n, serverIndex: int(r.URL.Host[0] - '0'), header: r.Header.Clone()}
	request.header.Set("common-name", n.key)
	request.collectedAt, _ = ctx.Value(collectedAtKey{}).(time.Time)
	if r.Body != nil {
		request.body, _ = io.ReadAll(r.Body) // it is in memory
	}
	const (
		none = iota
		lostRequest
		lateRequest
		repeatedRequest
		lostReply
		lateReply
		faultCount = lateReply
	)
	fault := none
	if sim.drawFault() {
		fault = 1 + sim.drawInt(faultCount)
	}
	sim.runLocked(func() {
		if n.losesReplies {
			fault = lostReply
		}
		sim.requestCount++
		if request.index = sim.requestCount; fault == lateRequest || fault == repeatedRequest {
			sim.delayed = append(sim.delayed, request)
		}
	})
	var response *http.Response
	if sleepFor(ctx, time.Millisecond) && fault != lostRequest && fault != lateRequest {
		response = sim.deliverRequest(ctx, request)
	}
	if fault != none && fault != repeatedRequest && (fault == lateReply || sim.drawInt(2) == 0) {
		sleepFor(ctx, sim.drawDelay(time.Minute))
	}
	if response == nil || fault == lostReply || ctx.Err() != nil {
		return nil, errors.Join(errInjected, ctx.Err())
	}
	return response, nil
}

// deliverRequest returns nil if the server stopped during the request.
func (sim *simulation) deliverRequest(ctx context.Context, request simulatedRequest) *http.Response {
	var server *simulatedServer
	sim.runLocked(func() { server = sim.servers[request.serverIndex] })
	serverCtx, cancel := context.WithCancel(context.WithValue(server.ctx, requestKey{}, request))
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	r, w := httptest.NewRequestWithContext(serverCtx, http.MethodPost, httpsync.ReportPath, bytes.NewReader(request.body)), httptest.NewRecorder()
	r.Header = request.header.Clone()
	if server.handler.ServeHTTP(w, r); serverCtx.Err() != nil {
		return nil
	}
	return w.Result()
}

// deliverDelayedRequest returns false if there is none.
func (sim *simulation) deliverDelayedRequest(ctx context.Context) (found bool) {
	var request simulatedRequest
	sim.runLocked(func() {
		if found = len(sim.delayed) > 0; found {
			i := sim.random.IntN(len(sim.delayed))
			request, sim.delayed = sim.delayed[i], slices.Delete(slices.Clone(sim.delayed), i, i+1)
		}
	})
	if found {
		sim.addTrace("%s: request %d arrives late", request.node.key, request.index)
		ctx, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
		defer cancel()
		if response := sim.deliverRequest(ctx, request); response != nil {
			_ = response.Body.Close()
		}
	}
	return found
}

// checkedStore checks that no request replaces what a newer one wrote.
type checkedStore struct {
	shadow.MemoryStore
	sim *simulation

	mu      sync.Mutex // serializes writes
	records map[string]writeRecord
}

// writeRecord describes the requests that wrote a shadow.
type writeRecord struct {
	ackIndex    int
	collectedAt time.Time // of baetyl-core's stored report
	storedAt    time.Time
}

func (c *checkedStore) Delete(ctx context.Context, key string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.records, key)
	return c.MemoryStore.Delete(ctx, key)
}

func (c *checkedStore) Update(ctx context.Context, key string, change func(*shadow.Shadow) error) (shadow.Shadow, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var before shadow.Shadow
	after, err := c.MemoryStore.Update(ctx, key, func(s *shadow.Shadow) error {
		before = *s
		return change(s)
	})
	request, isRequest := ctx.Value(requestKey{}).(simulatedRequest)
	if err != nil || !isRequest || !after.ChangedParts(before).IncludesState() {
		return after, err
	}
	t, record := c.sim.t, c.records[key]
	c.sim.runLocked(func() { request.node.stateWriteCount++ })
	c.sim.addTrace("%s: request %d stores %+v, change %d, error %q", key, request.index, after.Ack, getChangeCount(after), after.ReportError)
	if after.Ack != before.Ack {
		assert.Greater(t, request.index, record.ackIndex, "%s: an older ack replaced a newer one", key)
		record.ackIndex = request.index
		isApplied := after.Ack == shadow.Ack{Revision: after.Desired.Revision()}
		assert.False(t, isApplied && bytes.Contains(after.Desired.JSON(), []byte(versionFailing)), "%s: the ack is for another shadow", key)
	}
	isOlder := getChangeCount(after) < getChangeCount(before)
	switch {
	case !request.node.isBaetyl:
		assert.False(t, isOlder, "%s: request %d replaced a newer report", key, request.index)
	case request.header.Get("source") == types.BaetylInit:
		_, hadSysApps := before.Reported.Get("/sysapps/0")
		_, hasSysApps := after.Reported.Get("/sysapps/0")
		assert.True(t, hasSysApps || !hadSysApps, "request %d erased sysapps", request.index)
	case after.Reported.Revision() != before.Reported.Revision():
		// Only the agent's time can show the order, and only for a minute, since its clock may be reset.
		isOrderKnown := !request.collectedAt.IsZero() && request.collectedAt.Before(record.collectedAt) && time.Since(record.storedAt).Abs() < time.Minute
		assert.False(t, isOlder && isOrderKnown, "%s: request %d replaced a newer report", key, request.index)
		record.collectedAt, record.storedAt = request.collectedAt, time.Now()
	}
	c.records[key] = record
	return after, nil
}

func getChangeCount(s shadow.Shadow) int {
	text, _ := s.Reported.Get("/" + keyChangeCount)
	count, _ := strconv.Atoi(string(text)) // 0 if it is absent
	return count
}
