package httpsync_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"text/template"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/fuzz/workload"
	"github.com/fleetspec/fleetspec/internal/testutil/testca"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const (
	node       = "plant.gate.1"
	timeMember = `"time":"2026-05-01T10:00:00Z"`
)

type fixture struct {
	*httpsync.Handler
	t testing.TB
}

func newFixture(t testing.TB, desire string) fixture {
	f := fixture{&httpsync.Handler{
		Store:    new(shadow.MemoryStore),
		Identify: httpsync.FromHeader("common-name"),
		Now:      func() time.Time { return time.Date(2026, 5, 1, 12, 0, 0, 0, time.FixedZone("", 7200)) },
	}, t}
	f.setDesired(desire)
	return f
}

func (f fixture) setDesired(doc string) {
	_, err := f.Store.Update(f.t.Context(), node, func(s *shadow.Shadow) error {
		_, err := s.Desired.Replace([]byte(doc))
		return err
	})
	require.NoError(f.t, err)
}

func (f fixture) getShadow() shadow.Shadow {
	s, err := f.Store.Get(f.t.Context(), node)
	require.NoError(f.t, err)
	return s
}

// post sends a body of unknown length, with header names and values in turn.
func (f fixture) post(path, body string, headers ...string) (int, string) {
	r := httptest.NewRequest(http.MethodPost, path, io.MultiReader(strings.NewReader(body)))
	r.Header.Set("common-name", node)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	f.ServeHTTP(w, r)
	return w.Code, w.Body.String()
}

func (f fixture) report(body string, headers ...string) string {
	status, reply := f.post(httpsync.ReportPath, body, headers...)
	require.Equal(f.t, http.StatusOK, status, reply)
	return reply
}

func TestReplyIsAllOrNothing(t *testing.T) {
	const a, b = `{"name":"a","version":"1"}`, `{"name":"b","version":"1"}`
	const fullDesire = `{"apps":[` + a + `,` + b + `],"nodeprops":{"x":{"y":1}}}`
	for name, c := range map[string]struct{ desire, report, reply string }{
		"in sync":             {fullDesire, `{"apps":[` + b + `,` + a + `],"nodeprops":{"x":{"y":1.0}},"core":{}}`, `{}`},
		"app missing":         {fullDesire, `{"apps":[` + a + `],"nodeprops":{"x":{"y":1}}}`, fullDesire},
		"property removed":    {fullDesire, `{"apps":[` + a + `,` + b + `],"nodeprops":{"x":{"y":1,"z":2}}}`, fullDesire},
		"no properties":       {`{"apps":[]}`, `{"apps":[],"nodeprops":{}}`, `{}`},
		"apps left alone":     {`{"apps":null}`, `{"apps":[` + a + `]}`, `{}`},
		"BOM and duplicates":  {`{"k":2}`, "\ufeff{\"k\":1,\r\n\"\\u006b\":2}", `{}`},
		"last duplicate wins": {`{"apps":[]}`, `{"apps":[],"nodeprops":{"x":1},"nodeprops":{}}`, `{}`},
		"other keys compared": {`{"k":2}`, `{"k":1}`, `{"k":2}`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, `{"earlier":1}`)
			f.setDesired(c.desire)
			assert.JSONEq(t, c.reply, f.report(c.report))
		})
	}
}

func TestUndesiredCoreEntryIsRemoved(t *testing.T) {
	f := newFixture(t, `{"sysapps":[]}`)
	f.report(`{"sysapps":[{"name":"baetyl-core-dump"}]}`, "source", "baetyl-core")
	assert.Equal(t, `{}`, f.report(`{"sysapps":[]}`, "source", "baetyl-core"))
}

func TestInitCannotAcknowledge(t *testing.T) {
	f := newFixture(t, `{"apps":[]}`)
	f.report(`{}`, "Fleetspec-Ack", "1", "Fleetspec-Failure", "full")
	f.report(`{}`, "Fleetspec-Ack", "1", "source", "baetyl-init")
	assert.Equal(t, shadow.Failed, f.getShadow().Status())
}

func TestStoredReport(t *testing.T) {
	const core, broker = `{"name":"baetyl-core-x1"}`, `{"name":"baetyl-broker-x2"}`
	f := newFixture(t, `{"apps":[]}`)
	for _, step := range []struct{ source, sent, stored string }{
		{"", `{"time":"1999","node":{"h":{"clientIP":"claimed"},"g":{},"n":null}}`, `"node":{"h":{"clientIP":"192.0.2.1"},"g":{"clientIP":"192.0.2.1"},"n":null}`},
		{"", `{"node":{"hostname":"h","labels":{}}}`, `"node":{"hostname":"h","labels":{},"clientIP":"192.0.2.1"}`},
		{"", `{"node":{"os":"x","h":{"clientIP":"claimed"},"labels":{"clientIP":"a label"}}}`, `"node":{"os":"x","h":{},"labels":{"clientIP":"a label"},"clientIP":"192.0.2.1"}`},
		{"", `{"node":{"h":{"clientip":"claimed"}},"Node":{"g":{"clientIP":"claimed"}}}`, `"node":{"h":{"clientIP":"192.0.2.1"}},"Node":{"g":{}}`},
		{"", `{"node":{"os":"x","Labels":{"clientIP":"a label"}}}`, `"node":{"os":"x","Labels":{"clientIP":"a label"},"clientIP":"192.0.2.1"}`},
		{"", `{"node":{"h":"","h":{"clientIP":"claimed"}}}`, `"node":{"h":{"clientIP":"192.0.2.1"}}`},
		{"", `{"Node":{"clientIP":"","labels":{"clientIP":"claimed"}}}`, `"Node":{"labels":{}}`},
		{"", `{"Node":{"x":"","x":null,"labels":{"clientIP":"claimed"}}}`, `"Node":{"x":null,"labels":{}}`},
		{"baetyl-core", `{"apps":[]}`, `"apps":[]`},
		{"baetyl-init", `{"apps":[1],"sysapps":[` + core + `],"sysappstats":[` + core + `]}`, `"apps":[],"sysapps":[` + core + `],"sysappstats":[` + core + `]`},
		{"baetyl-core", `{"sysapps":[` + broker + `]}`, `"sysapps":[` + broker + `,` + core + `],"sysappstats":[` + core + `]`},
		{"baetyl-core", `{"sysapps":[{"name":"baetyl-core"}]}`, `"sysapps":[{"name":"baetyl-core"}],"sysappstats":[` + core + `]`},
	} {
		f.report(step.sent, "source", step.source)
		before := f.getShadow()
		assert.JSONEq(t, "{"+step.stored+","+timeMember+"}", string(before.Reported.JSON()))
		f.report(step.sent, "source", step.source)
		assert.True(t, before.Equal(f.getShadow()), "the same report at the same time is no change")
	}
}

func TestReportedClientIPIsRemovedWithoutRemoteAddr(t *testing.T) {
	f := newFixture(t, `{"apps":[]}`)
	for sent, stored := range map[string]string{
		`{"clientIP":"claimed","labels":{"hostname":"labels","clientIP":"claimed"}}`: `{"labels":{"hostname":"labels"}}`,
		`{"clientIP":"claimed","os":"x","labels":{"clientIP":"a label"}}`:            `{"os":"x","labels":{"clientIP":"a label"}}`,
	} {
		r := httptest.NewRequest(http.MethodPost, httpsync.ReportPath, strings.NewReader(`{"node":`+sent+`}`))
		r.Header.Set("common-name", node)
		r.RemoteAddr = "@" // as on a Unix socket
		f.ServeHTTP(httptest.NewRecorder(), r)
		assert.JSONEq(t, `{"node":`+stored+`,`+timeMember+`}`, string(f.getShadow().Reported.JSON()))
	}
}

func TestRejectedRequestsChangeNothing(t *testing.T) {
	f := newFixture(t, `{"apps":[]}`)
	f.MaxBodyBytes = 100
	before := f.getShadow()
	for _, c := range []struct {
		status        int
		body, message string
		headers       []string
	}{
		{400, `{"a":`, "the report", nil},
		{400, `null`, "object", nil},
		{400, ``, "the report", nil},
		{400, `{}`, "deviceReport", []string{"kind", "deviceReport"}},
		{400, `{}`, "Fleetspec-Ack", []string{"fleetspec-ack", "-1"}},
		{400, `{}`, "Fleetspec-Failure", []string{"fleetspec-ack", "1", "fleetspec-failure", "%ff"}},
		{401, `{}`, "NAMESPACE.NAME", []string{"common-name", "nodot"}},
		{404, `{}`, "not registered", []string{"common-name", "plant.other"}},
		{413, `{"a":"` + strings.Repeat("x", 100) + `"}`, "limit of 100", []string{"fleetspec-ack", "0"}},
		{413, `{"node":{"h":{}},"a":"` + strings.Repeat("x", 70) + `"}`, "116 bytes, and the limit is 100", []string{"fleetspec-ack", "0"}},
	} {
		status, body := f.post(httpsync.ReportPath, c.body, c.headers...)
		var statusErr httpsync.Error
		require.NoError(t, json.Unmarshal([]byte(body), &statusErr))
		assert.Equal(t, c.status, status, body)
		assert.Contains(t, statusErr.Message, c.message)
		assert.NotEmpty(t, statusErr.Code)
		assert.NotEmpty(t, statusErr.RequestID)
	}
	assert.True(t, before.Equal(f.getShadow()))
}

func TestRequestMetadata(t *testing.T) {
	for name, c := range map[string]struct {
		modify   func(*http.Request, *httpsync.Handler)
		status   int
		reported string
	}{
		"GET":                  {func(r *http.Request, _ *httpsync.Handler) { r.Method = http.MethodGet }, 405, `{}`},
		"two identity headers": {func(r *http.Request, _ *httpsync.Handler) { r.Header.Add("common-name", node) }, 401, `{}`},
		"dot in the namespace": {func(_ *http.Request, h *httpsync.Handler) {
			h.Identify = func(*http.Request) (httpsync.Node, error) {
				return httpsync.Node{Namespace: "plant.gate", Name: "1"}, nil
			}
		}, 401, `{}`},
		"IPv6 zone": {func(r *http.Request, _ *httpsync.Handler) { r.RemoteAddr = "[fe80::1%eth0]:80" }, 200, `"clientIP":"fe80::1"`},
	} {
		f, w := newFixture(t, `{"apps":[]}`), httptest.NewRecorder()
		r := httptest.NewRequest(http.MethodPost, httpsync.ReportPath, strings.NewReader(`{"node":{"h":{}}}`))
		r.Header.Set("common-name", node)
		c.modify(r, f.Handler)
		f.ServeHTTP(w, r)
		assert.Equal(t, c.status, w.Code, name)
		assert.Contains(t, string(f.getShadow().Reported.JSON()), c.reported, name)
	}
}

func TestIdentity(t *testing.T) {
	f, ca := newFixture(t, `{"secret":1}`), testca.New(t)
	f.Identify, f.AutoRegister = nil, true
	identityHeader := http.Header{"common-name": {node}}
	for commonName, auth := range map[string]tls.ClientAuthType{"": tls.VerifyClientCertIfGiven, node: tls.RequireAnyClientCert} {
		client := newClient(t, httpsync.ClientConfig{TLS: ca.Client(commonName), Header: identityHeader}, ca.Serve(f, auth))
		_, err := client.Report(t.Context(), nil, httpsync.Ack{})
		assert.Equal(t, 401, getStatusCode(err))
	}
	client := newClient(t, httpsync.ClientConfig{TLS: ca.Client("plant.other"), Header: identityHeader}, ca.Serve(f, tls.VerifyClientCertIfGiven))
	reply, err := client.Report(t.Context(), nil, httpsync.Ack{})
	require.NoError(t, err)
	assert.Nil(t, reply.Desire)
	assert.Zero(t, f.getShadow().Reported.Revision())
	_, err = f.Store.Get(t.Context(), "plant.other")
	assert.NoError(t, err)
}

func TestResources(t *testing.T) {
	f := newFixture(t, `{"apps":[]}`)
	var log bytes.Buffer
	f.Logger, f.MaxReplyBytes = slog.New(slog.NewTextHandler(&log, nil)), 200
	f.Resource = func(_ context.Context, caller httpsync.Caller, info types.ResourceInfo) (value types.ResourceValue, err error) {
		assert.Equal(t, httpsync.Caller{Node: httpsync.Node{Namespace: "plant", Name: "gate.1"}, Platform: "linux-arm"}, caller)
		value.Value.Value = info.Name
		return value, map[string]error{"gone": httpsync.ErrNoResource, "bad": errors.New("database down"), "no": &httpsync.Error{Status: 403}}[info.Name]
	}
	requestResources := func(items string, headers ...string) (int, string) {
		return f.post(httpsync.DesirePath, `{"infos":[`+items+`]}`, append(headers, "x-baetyl-platform", "linux-arm")...)
	}
	const a = `{"kind":"app","name":"a"}`
	_, body := requestResources(`{"kind":"secret","name":"b","version":"2"},` + a)
	assert.JSONEq(t, `{"values":[{"kind":"secret","name":"b","version":"2","value":"b"},{"kind":"app","name":"a","value":"a"}]}`, body)
	for item, expected := range map[string]int{
		`{"kind":"app","name":"gone"}`: 404, `{"kind":"app","name":"bad"}`: 500, `{"kind":"app","name":"no"}`: 403,
		`{"kind":"pod","name":"a"}`: 400, `{"kind":"app"}`: 400, `7`: 400, strings.Repeat(a+",", 9) + a: 413,
	} {
		status, body := requestResources(a + "," + item)
		assert.Equal(t, expected, status, body)
		assert.NotContains(t, body, "database")
	}
	assert.Contains(t, log.String(), "database down")
	_, body = requestResources(strings.Repeat(a+",", httpsync.MaxResources) + a)
	assert.Contains(t, body, "4097 resources, and the limit is 4096")
	status, _ := requestResources(a, "common-name", "plant.other")
	assert.Equal(t, 404, status)

	_, err := f.Store.Update(t.Context(), node, func(s *shadow.Shadow) error {
		*s = shadow.Shadow{}
		return nil
	})
	require.NoError(t, err)
	status, _ = requestResources(a)
	reportStatus, _ := f.post(httpsync.ReportPath, `{}`)
	assert.Equal(t, []int{404, 404}, []int{status, reportStatus}, "an emptied shadow is none")
}

func FuzzTextSurvivesTheAgentsTemplate(f *testing.F) {
	for _, text := range []string{"{{.HOME}}", "{{{{", `\{{`, "{{{.BAETYL_HOST_PATH_LIB}}}/x", "{{.BAETYL_HOST_PATH_LIB | len}}"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		desire, err := json.Marshal(map[string]string{"k": text})
		require.NoError(t, err)
		parsed, err := template.New("").Option("missingkey=error").Parse(newFixture(t, string(desire)).report(`{}`))
		require.NoError(t, err)
		var actual strings.Builder
		require.NoError(t, parsed.Execute(&actual, map[string]string{"BAETYL_HOST_PATH_LIB": "/lib"}))
		require.JSONEq(t, strings.ReplaceAll(string(desire), "{{.BAETYL_HOST_PATH_LIB}}", "/lib"), actual.String())
	})
}

func FuzzReport(f *testing.F) {
	for _, body := range []string{`{"node":{"h":{"a":[1]}},"time":1,"time":2}`, `{"sysapps":[{"name":"baetyl-core"},7]}`, `{"nodeprops":{"a":1}} x`, `{"n\u006fde":{"a":"b"}}`} {
		f.Add(body, "baetyl-core")
		f.Add(body, "baetyl-init")
	}
	f.Fuzz(func(t *testing.T, body, source string) {
		server := newFixture(t, `{"nodeprops":{"a":1}}`)
		server.report(`{"sysapps":[{"name":"baetyl-core"}]}`)
		status, _ := server.post(httpsync.ReportPath, body, "source", source)
		sent, err := diff.Decode([]byte(body))
		if err != nil || strings.HasPrefix(strings.TrimLeft(body, "\ufeff \t\r\n"), "null") {
			require.Equal(t, 400, status)
			return
		}
		require.Equal(t, 200, status)
		stored, err := diff.Decode(server.getShadow().Reported.JSON())
		require.NoError(t, err)
		require.Equal(t, "2026-05-01T10:00:00Z", stored["time"])
		for _, doc := range []map[string]any{sent, stored} {
			maps.DeleteFunc(doc, func(key string, _ any) bool {
				return key == "time" || key == "sysapps" || key == "sysappstats" || strings.EqualFold(key, "node")
			})
		}
		if source != "baetyl-init" {
			require.Equal(t, sent, stored)
		}
	})
}

func TestAllocationsDoNotGrowWithStatistics(t *testing.T) {
	measureAllocs := func(replicas int) float64 {
		shape := workload.Shapes()[1]
		shape.Replicas, shape.Props = replicas, 0
		w := shape.Generate(1)
		f, report := newFixture(t, `{"apps":[]}`), string(w.Report)
		f.Now = nil
		return testing.AllocsPerRun(50, func() { f.report(report) })
	}
	assert.Less(t, measureAllocs(20), measureAllocs(2)+30) // the race detector empties pools at random
}
