package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/fuzz"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const (
	identityHeader = "Common-Name"
	nodeKey        = "plant.gate"
	maxBodyBytes   = 1 << 16
)

// A trafficChecker checks each exchange with a real handler against the OpenAPI file.
type trafficChecker struct {
	t        *testing.T
	document *openapi3.T
	handler  *httpsync.Handler

	mu           sync.Mutex
	observed     map[string]bool // "PATH NAME", for each header, status and form of body
	requestError error           // of the latest request
}

func (c *trafficChecker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	body, err := io.ReadAll(r.Body)
	assert.NoError(c.t, err)
	item := c.document.Paths.Value(r.URL.Path)
	input := &openapi3filter.RequestValidationInput{
		Request: r, Route: &routers.Route{Spec: c.document, Path: r.URL.Path, PathItem: item, Method: http.MethodPost, Operation: item.Post},
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, IncludeResponseStatus: true, SkipSettingDefaults: true},
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	c.requestError = openapi3filter.ValidateRequest(r.Context(), input)
	r.Body = io.NopCloser(bytes.NewReader(body))
	recorder := httptest.NewRecorder()
	c.handler.ServeHTTP(recorder, r)

	if recorder.Code < http.StatusBadRequest {
		assert.NoError(c.t, c.requestError)
	}
	assert.NoError(c.t, openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: recorder.Code, Header: recorder.Header(),
		Body: io.NopCloser(bytes.NewReader(recorder.Body.Bytes())), Options: input.Options,
	}))
	observe := func(name string) { c.observed[r.URL.Path+" "+name] = true }
	observe(strconv.Itoa(recorder.Code))
	observe(fmt.Sprintf("body %q", body[:min(1, len(body))]))
	for name := range r.Header {
		observe(name)
		isDeclared := item.Post.Parameters.GetByInAndName(openapi3.ParameterInHeader, name) != nil
		assert.True(c.t, isDeclared || isTransportHeader(name) || name == identityHeader, "%s lacks the header %s", r.URL.Path, name)
	}
	for name := range recorder.Header() {
		observe("response " + name)
		isDeclared := item.Post.Responses.Status(recorder.Code).Value.Headers[name] != nil
		assert.True(c.t, isDeclared || isTransportHeader(name), "status %d of %s lacks the header %s", recorder.Code, r.URL.Path, name)
	}
	maps.Copy(w.Header(), recorder.Header())
	w.WriteHeader(recorder.Code)
	_, _ = w.Write(recorder.Body.Bytes())
}

// failingStore fails the updates of one node.
type failingStore struct{ shadow.Store }

func (s failingStore) Update(ctx context.Context, key string, update func(*shadow.Shadow) error) (shadow.Shadow, error) {
	if key == "plant.failing" {
		return shadow.Shadow{}, errors.New("disk full")
	}
	return s.Store.Update(ctx, key, update)
}

func newTrafficChecker(t *testing.T) *trafficChecker {
	store := new(shadow.MemoryStore)
	_, err := store.Update(t.Context(), nodeKey, func(s *shadow.Shadow) error {
		_, err := s.Desired.Patch([]byte(`{"apps":[{"name":"camera","version":"2"}]}`))
		return err
	})
	require.NoError(t, err)
	g := fuzz.New(1, fuzz.Valid)
	return &trafficChecker{t: t, document: loadOpenAPI(t), observed: map[string]bool{}, handler: &httpsync.Handler{
		Store: failingStore{store}, Identify: httpsync.FromHeader(identityHeader), MaxBodyBytes: maxBodyBytes, Logger: slog.New(slog.DiscardHandler),
		Resource: func(_ context.Context, _ httpsync.Caller, info types.ResourceInfo) (types.ResourceValue, error) {
			content := map[types.Kind]any{
				types.KindApp: fuzz.Value[types.Application](g), types.KindConfig: fuzz.Value[types.Configuration](g), types.KindSecret: fuzz.Value[types.Secret](g),
			}[info.Kind]
			if info.Name == "failing" {
				return types.ResourceValue{}, errors.New("lookup failed")
			}
			return types.ResourceValue{Value: types.LazyValue{Value: content}}, nil
		},
	}}
}

func sendClientTraffic(t *testing.T, checker *trafficChecker) {
	server := httptest.NewServer(checker)
	defer server.Close()
	client, err := httpsync.NewClient(httpsync.ClientConfig{Addresses: []string{server.URL}, AllowHTTP: true, Header: http.Header{identityHeader: {nodeKey}}})
	require.NoError(t, err)
	report := types.Report{types.KeyApps: []types.AppInfo{{Name: "camera", Version: "2"}}}
	reply, err := client.Report(t.Context(), report, httpsync.Ack{})
	require.NoError(t, err)
	_, err = client.Report(t.Context(), report, reply.Ack(errors.New("no space: 100%")))
	require.NoError(t, err)
	for _, note := range []string{"short", "short", strings.Repeat("long ", 1000)} {
		report["note"] = note
		_, err = client.Report(t.Context(), report, reply.Ack(nil))
		require.NoError(t, err)
	}
	_, err = client.Report(t.Context(), types.Report{"note": "\xff"}, reply.Ack(nil))
	require.ErrorIs(t, err, httpsync.ErrReportNotStored)
	for range 10 {
		_, err = client.Desire(t.Context(), types.ResourceInfo{Kind: types.KindApp, Name: "a"},
			types.ResourceInfo{Kind: types.KindConfig, Name: "b"}, types.ResourceInfo{Kind: types.KindSecret, Name: "c"})
		require.NoError(t, err)
	}
}

func sendPlainTraffic(t *testing.T, checker *trafficChecker) {
	const report, desire, post = httpsync.ReportPath, httpsync.DesirePath, http.MethodPost
	tooLarge := `{"note":"` + strings.Repeat("a", maxBodyBytes) + `"}`
	type headers = map[string]string
	for _, c := range []struct {
		method, path, node, body string
		headers                  headers
		expectedStatus           int
		isDescribed              bool // the OpenAPI file accepts the request
	}{
		{post, report, nodeKey, `{"apps":[]}`, nil, 200, true},
		{post, report, nodeKey, `{}`, headers{"Fleetspec-Ack": "0"}, 200, true},
		{post, report, nodeKey, `{}`, headers{"Fleetspec-Ack": "0", "Fleetspec-Sync": "1.1.0.0.0.0.extra"}, 200, true},
		{post, report, nodeKey, `[]`, nil, 400, false},
		{post, report, nodeKey, `{}`, headers{"Kind": "deviceReport"}, 400, false},
		{post, report, nodeKey, `{}`, headers{"Fleetspec-Ack": "x"}, 400, false},
		{post, report, nodeKey, `{}`, headers{"Fleetspec-Ack": "0", "Fleetspec-Sync": "1.1"}, 400, false},
		{post, report, nodeKey, `{}`, headers{"Fleetspec-Ack": "1", "Fleetspec-Failure": "100%"}, 400, false},
		{post, report, "", `{}`, nil, 401, true},
		{post, report, "plant.unknown", `{}`, headers{"Fleetspec-Ack": "0", "Fleetspec-Sync": "1.1.0.0.0.0"}, 404, true},
		{http.MethodPut, report, nodeKey, `{}`, nil, 405, true},
		{post, report, nodeKey, tooLarge, headers{"Fleetspec-Ack": "0", "Fleetspec-Sync": "1.1.0.0.0.0"}, 413, true},
		{post, report, "plant.failing", `{}`, nil, 500, true},
		{post, desire, nodeKey, `{"infos":null,"unknown":1}`, headers{"X-Baetyl-Platform": "linux-arm64"}, 200, true},
		{post, desire, nodeKey, `{"infos":[{"kind":"pod","name":"a"}]}`, nil, 400, false},
		{post, desire, nodeKey, `{"infos":[{"kind":"app"}]}`, nil, 400, false},
		{post, desire, "", `{}`, nil, 401, true},
		{post, desire, nodeKey, `{"infos":[{"kind":"node","name":"a"}]}`, nil, 404, true},
		{http.MethodPut, desire, nodeKey, `{}`, nil, 405, true},
		{post, desire, nodeKey, tooLarge, nil, 413, true},
		{post, desire, nodeKey, `{"infos":[{"kind":"app","name":"failing"}]}`, nil, 500, true},
	} {
		request := httptest.NewRequestWithContext(t.Context(), c.method, c.path, strings.NewReader(c.body))
		request.Header.Set("Content-Type", jsonMediaType)
		request.Header.Set(identityHeader, c.node)
		for name, value := range c.headers {
			request.Header.Set(name, value)
		}
		recorder := httptest.NewRecorder()
		checker.ServeHTTP(recorder, request)
		assert.Equal(t, c.expectedStatus, recorder.Code, "%s %.60s %v", c.path, c.body, c.headers)
		assert.Equal(t, c.isDescribed, checker.requestError == nil, "%s %.60s %v: %v", c.path, c.body, c.headers, checker.requestError)
	}
}

func TestTrafficMatchesOpenAPI(t *testing.T) {
	checker := newTrafficChecker(t)
	sendClientTraffic(t, checker)
	sendPlainTraffic(t, checker)

	// The traffic must cover everything that the file declares.
	var expected []string
	for _, firstByte := range []string{"", "{", "\x01", "\x02", "\x03"} {
		expected = append(expected, fmt.Sprintf("%s body %q", httpsync.ReportPath, firstByte))
	}
	for path, item := range checker.document.Paths.Map() {
		for _, parameter := range item.Post.Parameters {
			expected = append(expected, path+" "+parameter.Value.Name)
		}
		for status, response := range item.Post.Responses.Map() {
			if status != "default" {
				expected = append(expected, path+" "+status)
			}
			for name := range response.Value.Headers {
				expected = append(expected, path+" response "+name)
			}
		}
	}
	for _, name := range expected {
		assert.True(t, checker.observed[name], "no exchange had %s", name)
	}
}
