package peers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"

	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const (
	syncNode    = "default.node"
	syncAddress = "http://127.0.0.1" // never dialed: syncServer is the transport
	// syncLimit admits scaled workloads, which exceed the default limit.
	syncLimit = 1 << 30
)

var identifyByHeader = httpsync.FromHeader("Common-Name")

// syncCases time the handler, with no network, on each kind of request that it gets. The
// baseline gets the whole report each time, because Baetyl's protocol has no other form.
func syncCases(in input) []Case {
	next := deriveChangedReport(in)
	newClientCase := func(operation string, kind httpsync.ReportKind, report document) Case {
		desire := deriveSyncedDesire(in, report)
		server := newSyncServer(desire)
		client := server.newClient()
		ack := must(client.Report(context.Background(), in.report.decoded, httpsync.Ack{})).Ack(nil)
		must(client.Report(context.Background(), in.report.decoded, ack))
		if kind == httpsync.ReportFull {
			client = server.newClient() // a restarted agent has no base for a delta
		}
		must(client.Report(context.Background(), report.decoded, ack))
		return newSyncCase(operation, kind, server, report, desire)
	}
	newBaetylAgentCase := func(operation string, desire document) Case {
		server := newSyncServer(desire)
		for _, report := range []document{in.report, next} {
			must(server.recordRequest(newBaetylRequest(report)))
		}
		return newSyncCase(operation, httpsync.ReportFull, server, next, desire)
	}
	return []Case{
		newClientCase("Serve an unchanged report", httpsync.ReportUnchanged, in.report),
		newClientCase("Serve a report delta", httpsync.ReportDelta, next),
		newClientCase("Serve a whole report", httpsync.ReportFull, next),
		newBaetylAgentCase("Serve Baetyl's agent, in sync", deriveSyncedDesire(in, next)),
		newBaetylAgentCase("Serve Baetyl's agent, with a pending desire", in.desire),
	}
}

// deriveChangedReport adds a member to the next report, which may otherwise differ only
// in its time, which the handler ignores.
func deriveChangedReport(in input) document {
	report := in.next.clone()
	report["restarts"] = 1.0
	return document{must(json.Marshal(report)), report}
}

// deriveSyncedDesire returns the desire that report satisfies.
func deriveSyncedDesire(in input, report document) document {
	desire := maps.Clone(report.decoded)
	maps.DeleteFunc(desire, func(key string, _ any) bool { return in.desire.decoded[key] == nil })
	return document{must(json.Marshal(desire)), desire}
}

// newSyncCase replays the last request of server. Restoring the shadow that the request
// found is included in the subject's time.
func newSyncCase(operation string, kind httpsync.ReportKind, server *syncServer, report, desire document) Case {
	ctx := context.Background()
	theirs := &baetylHandler{identify: identifyByHeader, nodes: map[string]*baetyl.Node{syncNode: {Desire: desire.clone()}}}
	theirRequest := newBaetylRequest(report)
	return Case{
		Operation: operation,
		Subject: newSyncImplementation(subjectName, func() ([]byte, error) {
			server.store.Set(syncNode, server.before)
			return server.last.serve(&server.handler)
		}, func() (stored object) {
			if server.observed.Report != kind {
				panic(fmt.Sprintf("%s: the report kind is %v, expected %v", operation, server.observed.Report, kind))
			}
			return document{raw: must(server.store.Get(ctx, syncNode)).Reported.JSON()}.clone()
		}),
		Peers: []Implementation{newSyncImplementation(baseline+"handler on Baetyl's types",
			func() ([]byte, error) { return theirRequest.serve(theirs) },
			func() object { return maps.Clone(theirs.nodes[syncNode].Report) })},
	}
}

// newSyncImplementation has the reply and the stored report, less its time, as its result.
func newSyncImplementation(name string, serve func() ([]byte, error), getStored func() object) Implementation {
	implementation := newImplementation(name, serve)
	implementation.Result = func() ([]byte, error) {
		reply, err := serve()
		if err != nil {
			return nil, err
		}
		if len(reply) == 0 {
			reply = []byte("{}")
		}
		stored := getStored()
		delete(stored, "time")
		return json.Marshal(object{"reply": json.RawMessage(reply), "stored": stored})
	}
	return implementation
}

// A recordedRequest is a report call that can be served repeatedly.
type recordedRequest struct {
	request  *http.Request
	body     []byte
	reader   bytes.Reader
	reply    bytes.Buffer
	recorder httptest.ResponseRecorder
}

func newRecordedRequest(header http.Header, body []byte) *recordedRequest {
	r := &recordedRequest{body: body}
	r.request = httptest.NewRequest(http.MethodPost, httpsync.ReportPath, io.NopCloser(&r.reader))
	r.request.Header, r.request.ContentLength = header, int64(len(body))
	return r
}

func newBaetylRequest(report document) *recordedRequest {
	return newRecordedRequest(http.Header{"Kind": {"report"}, "Source": {types.BaetylCore}, "Common-Name": {syncNode}}, report.raw)
}

// serve returns the body of the reply, which is valid until the next call.
func (r *recordedRequest) serve(handler http.Handler) ([]byte, error) {
	r.reader.Reset(r.body)
	r.reply.Reset()
	r.recorder = httptest.ResponseRecorder{Body: &r.reply}
	if handler.ServeHTTP(&r.recorder, r.request); r.recorder.Code >= http.StatusMultipleChoices {
		return nil, fmt.Errorf("status %d: %s", r.recorder.Code, &r.reply)
	}
	return r.reply.Bytes(), nil
}

// A syncServer is a handler with one node. It keeps its last request, and the shadow before it.
type syncServer struct {
	store    shadow.MemoryStore
	handler  httpsync.Handler
	last     *recordedRequest
	before   shadow.Shadow
	observed httpsync.Observation
}

func newSyncServer(desire document) *syncServer {
	s := new(syncServer)
	s.handler = httpsync.Handler{
		Store: &s.store, Identify: identifyByHeader, MaxBodyBytes: syncLimit,
		Observe: func(o httpsync.Observation) { s.observed = o },
	}
	must(s.store.Update(context.Background(), syncNode, func(s *shadow.Shadow) error {
		_, err := s.Desired.Replace(desire.raw, shadow.MaxBytes(syncLimit))
		return err
	}))
	return s
}

func (s *syncServer) newClient() *httpsync.Client {
	return must(httpsync.NewClient(httpsync.ClientConfig{
		Addresses: []string{syncAddress}, AllowHTTP: true,
		HTTPClient: &http.Client{Transport: s}, Header: http.Header{"Common-Name": {syncNode}},
	}))
}

func (s *syncServer) recordRequest(request *recordedRequest) ([]byte, error) {
	s.last, s.before = request, must(s.store.Get(context.Background(), syncNode))
	return request.serve(&s.handler)
}

// RoundTrip serves a client's request in process.
func (s *syncServer) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		var err error
		body, err = io.ReadAll(r.Body)
		if err = errors.Join(err, r.Body.Close()); err != nil {
			return nil, err
		}
	}
	if _, err := s.recordRequest(newRecordedRequest(r.Header.Clone(), body)); err != nil {
		return nil, err
	}
	return s.last.recorder.Result(), nil
}

// newClientTiming includes the client's encoding and delta, and the handler. Two reports alternate.
func newClientTiming(in input) comparison {
	client, report, other := newSyncServer(deriveSyncedDesire(in, in.report)).newClient(), in.report.decoded, deriveChangedReport(in).decoded
	ack := must(client.Report(context.Background(), report, httpsync.Ack{})).Ack(nil)
	return newTiming(func() (httpsync.Reply, error) {
		report, other = other, report
		return client.Report(context.Background(), report, ack)
	})
}
