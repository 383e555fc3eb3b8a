package shadow_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/shadow"
)

func TestOnlyRealDifferencesDiverge(t *testing.T) {
	for _, c := range []struct {
		desired, reported, delta string
		paths                    []string
	}{
		{`{"apps":[{"name":"a","version":"2"}]}`, `{"apps":[{"name":"a","version":"2","pid":7}]}`, `{}`, nil},
		{`{"apps":[],"devices":[],"nodeprops":{"tags":[],"m":{}}}`, `{"apps":null}`, `{}`, nil},
		{`{"sysapps":[{"name":"a","version":""},{"name":"b"}]}`, `{"sysapps":[{"name":"b"},{"name":"a"}]}`, `{}`, nil},
		{
			`{"apps":[{"name":"a","version":"2"},{"name":"b/c"}],"devices":[]}`, `{"apps":[{"name":"a","version":"1"},{"name":"d"}]}`,
			`{"apps":[{"name":"a","version":"2"},{"name":"b/c"}]}`, []string{"/apps/name=a/version", "/apps/name=b~1c", "/apps/name=d"},
		},
		{`{"apps":[]}`, `{"apps":[{"name":"a"}]}`, `{"apps":[]}`, []string{"/apps/name=a"}},
		{`{"apps":[]}`, `{"apps":7}`, `{"apps":[]}`, []string{"/apps"}},
		{`{"apps":[{"name":"a"}]}`, `{"apps":[{"name":"a"},{"name":"a"}]}`, `{"apps":[{"name":"a"}]}`, []string{"/apps"}},
		{`{"nodeprops":{"a":"","l":[],"o":{}}}`, `{"nodeprops":{"o":1}}`, `{"nodeprops":{"a":"","o":{}}}`, []string{"/nodeprops/a", "/nodeprops/o"}},
		{`{"apps":[]}`, `{}`, `{"apps":[]}`, []string{"/apps"}}, // the node has never reported
	} {
		var s shadow.Shadow
		mustWrite(t, s.Desired.Replace, c.desired)
		mustWrite(t, s.Reported.Replace, c.reported)
		s.Ack.Revision = 1
		delta, err := s.Delta()
		require.NoError(t, err)
		assert.JSONEq(t, c.delta, string(delta), c.desired)
		assert.Equal(t, c.paths, s.Differences(), c.desired)
		assert.Equal(t, map[bool]shadow.Status{true: shadow.Applied, false: shadow.Diverged}[c.paths == nil], s.Status())
	}
}

func TestUnreadableDesireIsRefused(t *testing.T) {
	var store shadow.MemoryStore
	for desire, path := range map[string]string{
		`{"apps":[{"name":"a","version":2}]}`: "apps[0].version",
		`{"sysapps":{"name":"a"}}`:            "sysapps",
		`{"devices":[{"name":"a"},null]}`:     "devices[1]",
	} {
		_, err := store.Update(t.Context(), "node", func(s *shadow.Shadow) error {
			mustWrite(t, s.Desired.Replace, desire)
			return nil
		})
		assert.ErrorIs(t, err, shadow.ErrBadDesire)
		assert.ErrorContains(t, err, path)
	}
	_, err := store.Get(t.Context(), "node")
	assert.ErrorIs(t, err, shadow.ErrNotFound)
}

func TestTouchIsNotAChangeOfState(t *testing.T) {
	var s shadow.Shadow
	mustWrite(t, s.Reported.Replace, `{"a":1,"time":"2026-01-01T00:00:00Z"}`)
	assert.Equal(t, 2026, s.LastSeen().Year())
	now := time.Date(2027, 1, 2, 3, 4, 5, 6, time.UTC)
	changed, err := s.Apply(func(s *shadow.Shadow) error {
		s.Touch(now)
		s.Order = shadow.Order{Epoch: 1, Sequence: 2}
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, shadow.LivenessPart, changed)
	assert.EqualValues(t, 1, s.Reported.Revision())
	mustWrite(t, s.Reported.Merge, `{"a":2}`)
	assert.Equal(t, now, s.LastSeen())
	assert.Equal(t, `{"a":2,"time":"2027-01-02T03:04:05.000000006Z"}`, string(s.Reported.JSON()))

	s.ReportError, s.Delivery.SentRevision = "too large", 3
	s.Contacts = shadow.Contacts{Core: shadow.Contact{ReportTime: 4}, Init: shadow.Contact{SentAt: 5}}
	var joined shadow.Shadow
	for _, part := range []shadow.Parts{shadow.LivenessPart, shadow.ReportedPart, shadow.DesiredPart, shadow.HeadPart} {
		require.NoError(t, joined.DecodePart(part, s.AppendPart(nil, part)))
	}
	assert.True(t, s.Equal(joined))
	decoded, err := shadow.Unmarshal(shadow.Marshal(s))
	require.NoError(t, err)
	assert.True(t, s.Equal(decoded))

	mustWrite(t, s.Reported.Merge, `{"time":"2028-01-01T00:00:00Z"}`)
	assert.Equal(t, 2028, s.LastSeen().Year())
}
