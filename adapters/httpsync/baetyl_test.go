package httpsync_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// baetylFixture sends each request to a new Handler, so only the store keeps state.
type baetylFixture struct {
	t     *testing.T
	store shadow.MemoryStore
	now   time.Time
}

const baetylKey = "plant.gate"

func newBaetylFixture(t *testing.T, desire string) *baetylFixture {
	f := &baetylFixture{t: t, now: time.Date(2026, 5, 1, 10, 0, 0, 0, time.UTC)}
	f.setDesired(desire)
	return f
}

func (f *baetylFixture) setDesired(doc string) {
	_, err := f.store.Update(f.t.Context(), baetylKey, func(s *shadow.Shadow) error {
		_, err := s.Desired.Replace([]byte(doc))
		return err
	})
	require.NoError(f.t, err)
}

func (f *baetylFixture) getShadow() shadow.Shadow {
	s, err := f.store.Get(f.t.Context(), baetylKey)
	require.NoError(f.t, err)
	return s
}

// sendReport advances the clock by 20 s and returns the reply.
func (f *baetylFixture) sendReport(source, body string) string {
	f.now = f.now.Add(20 * time.Second)
	r, w := httptest.NewRequest(http.MethodPost, httpsync.ReportPath, strings.NewReader(body)), httptest.NewRecorder()
	r.Header.Set("common-name", baetylKey)
	r.Header.Set("source", source)
	handler := httpsync.Handler{Store: &f.store, Identify: httpsync.FromHeader("common-name"), MaxBodyBytes: 4000, Now: func() time.Time { return f.now }}
	handler.ServeHTTP(w, r)
	require.Equal(f.t, http.StatusOK, w.Code, w.Body.String())
	return w.Body.String()
}

func TestRollbackIsRepeatedToEachAgent(t *testing.T) {
	const template = `{"%s":[{"name":"%s","version":"%d"}]}`
	for _, c := range []struct{ source, list, name string }{
		{"", "apps", "camera"}, {types.BaetylCore, "apps", "camera"}, {types.BaetylInit, "sysapps", "baetyl-core-x1"},
	} {
		v1, v2 := fmt.Sprintf(template, c.list, c.name, 1), fmt.Sprintf(template, c.list, c.name, 2)
		f := newBaetylFixture(t, v1)
		assert.Equal(t, `{}`, f.sendReport(c.source, v1))
		f.setDesired(v2)
		assert.Equal(t, v2, f.sendReport(c.source, v1))
		f.setDesired(v1)
		for range 5 {
			if c.source == types.BaetylInit {
				f.sendReport(types.BaetylCore, v1)
			}
			assert.Equal(t, v1, f.sendReport(c.source, v1), c.source)
		}
		assert.Equal(t, `{}`, f.sendReport(c.source, v1))
		f.now = f.now.Add(10 * time.Minute)
		assert.Equal(t, v1, f.sendReport(c.source, v1), "all five replies may have been lost")
		assert.Equal(t, `{}`, f.sendReport(c.source, v1))
	}
}

func TestChangeAppliedByCoreDoesNotConfirmDeliveryToInit(t *testing.T) {
	const template = `{"apps":[{"name":"a","version":"%d"}],"sysapps":[{"name":"baetyl-core","version":"%d"}]}`
	f := newBaetylFixture(t, fmt.Sprintf(template, 1, 2))
	f.sendReport(types.BaetylCore, fmt.Sprintf(template, 1, 1))
	f.sendReport(types.BaetylInit, fmt.Sprintf(template, 1, 1))
	desire := fmt.Sprintf(template, 2, 1)
	f.setDesired(desire)
	f.sendReport(types.BaetylInit, desire) // the reply is lost
	f.sendReport(types.BaetylCore, fmt.Sprintf(template, 1, 1))
	assert.Equal(t, `{}`, f.sendReport(types.BaetylCore, desire))
	assert.Equal(t, desire, f.sendReport(types.BaetylInit, desire))
}

func TestIdleBaetylNodeChangesOnlyLiveness(t *testing.T) {
	f := newBaetylFixture(t, `{"apps":[{"name":"a","version":"1"}],"sysapps":[],"devices":[],"nodeprops":{}}`)
	desireCount := 0
	sendReports := func() {
		for _, source := range []string{types.BaetylCore, types.BaetylInit} {
			body := fmt.Sprintf(`{"time":%q,"apps":[{"name":"a","version":"1","extra":1}],"sysapps":null}`, f.now.Format(time.RFC3339))
			if f.sendReport(source, body) != `{}` {
				desireCount++
			}
		}
	}
	sendReports()
	before := f.getShadow()
	for range 89 {
		sendReports()
	}
	after := f.getShadow()
	assert.Equal(t, shadow.LivenessPart, after.ChangedParts(before))
	assert.Equal(t, f.now, after.LastSeen())
	assert.Equal(t, 2*5, desireCount, "each agent gets the desire every 10 minutes")
	assert.LessOrEqual(t, len(after.AppendPart(nil, shadow.LivenessPart)), 150)
}

func TestNullFromInitKeepsSystemApps(t *testing.T) {
	const report = `{"sysapps":[{"name":"baetyl-core"}],"sysappstats":[{"name":"baetyl-core"}]}`
	f := newBaetylFixture(t, `{"apps":[]}`)
	f.sendReport(types.BaetylCore, report)
	f.sendReport(types.BaetylInit, `{"sysapps":null,"sysappstats": null}`)
	assert.JSONEq(t, report, f.getShadow().Reported.Content().String())
}

func TestDeletedNodePropertiesAreSentAsAnEmptyObject(t *testing.T) {
	for desire, expected := range map[string]string{
		`{"apps":[]}`: `{"apps":[],"nodeprops":{}}`, `{"nodeprops":null}`: `{"nodeprops":{}}`, `{}`: `{"nodeprops":{}}`,
	} {
		f := newBaetylFixture(t, `{"nodeprops":{"x":"1"}}`)
		f.setDesired(desire)
		assert.JSONEq(t, expected, f.sendReport(types.BaetylCore, `{"nodeprops":{"x":"1"}}`))
		assert.Equal(t, `{}`, f.sendReport(types.BaetylCore, `{"nodeprops":{}}`))
	}
}

func TestBaetylReportsAreOrderedByTheirTime(t *testing.T) {
	f := newBaetylFixture(t, `{"apps":[]}`)
	for i, step := range []struct {
		source, time string
		isStored     bool
	}{
		{types.BaetylCore, "10:00:20Z", true},
		{types.BaetylCore, "12:00:10+02:00", false},
		{types.BaetylCore, "10:00:20Z", true}, // the agent also changes its report between collections
		{types.BaetylInit, "10:00:15Z", true},
		{types.BaetylInit, "10:00:05Z", false},
		{types.BaetylCore, "03:00:00Z", false}, // the clock went backwards
		{types.BaetylCore, "03:00:20Z", false},
		{types.BaetylCore, "03:00:40Z", false},
		{types.BaetylCore, "03:01:00Z", true},
		{types.BaetylCore, "03:00:40Z", false},
		{types.BaetylCore, "invalid", true},
	} {
		list := fmt.Sprintf(`[{"name":"baetyl-core","version":"%d"}]`, i)
		f.sendReport(step.source, fmt.Sprintf(`{"time":"2026-05-01T%s","sysapps":%s}`, step.time, list))
		stored, _ := f.getShadow().Reported.Get("/sysapps")
		assert.Equal(t, step.isStored, string(stored) == list, "step %d", i)
		assert.Equal(t, f.now, f.getShadow().LastSeen())
	}
}

func TestUnstorableBaetylReportStillGetsTheDesire(t *testing.T) {
	const desire, reply = `{"apps":[]}`, `{"apps":[],"nodeprops":{}}` // the unread report may have properties
	for body, expected := range map[string]string{
		strings.Repeat(" ", 4001): "limit of 4000 bytes",
		"{\"a\":\"\xe9\"}":        "invalid UTF-8",
		`{"a":` + strings.Repeat("[", 1500) + strings.Repeat("]", 1500) + `}`: "levels deep",
		`{"node":{"h":{}},"a":"` + strings.Repeat("x", 3970) + `"}`:           "limit of 4000 bytes", // with clientIP
	} {
		f := newBaetylFixture(t, desire)
		f.sendReport(types.BaetylCore, desire)
		for range 5 {
			assert.Equal(t, reply, f.sendReport(types.BaetylCore, body))
		}
		before := f.getShadow()
		assert.Contains(t, before.ReportError, expected)
		assert.Equal(t, f.now, before.LastSeen())
		assert.Equal(t, desire, before.Reported.Content().String())

		f.sendReport(types.BaetylInit, `{}`)
		assert.Equal(t, reply, f.sendReport(types.BaetylCore, body))
		assert.Equal(t, shadow.LivenessPart, f.getShadow().ChangedParts(before))

		f.sendReport(types.BaetylCore, desire)
		assert.Empty(t, f.getShadow().ReportError)
	}
}
