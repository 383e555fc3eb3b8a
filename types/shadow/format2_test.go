package shadow_test

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// The files in testdata/format2 hold one shadow, whole and in parts. They must never be edited.
func TestFormat2Opens(t *testing.T) {
	readFile := func(name string) []byte {
		data, err := os.ReadFile("testdata/format2/" + name + ".json")
		require.NoError(t, err)
		return data
	}
	whole, err := shadow.Unmarshal(readFile("whole"))
	require.NoError(t, err)
	var viaJSON, fromParts shadow.Shadow
	require.NoError(t, json.Unmarshal(readFile("whole"), &viaJSON))
	for name, part := range map[string]shadow.Parts{"head": shadow.HeadPart, "desired": shadow.DesiredPart, "reported": shadow.ReportedPart, "liveness": shadow.LivenessPart} {
		require.NoError(t, fromParts.DecodePart(part, readFile(name)))
	}
	for _, s := range []shadow.Shadow{whole, viaJSON, fromParts} {
		assert.Equal(t, map[string]string{"role": "web", "example.com/zone": "east"}, s.Labels.Map())
		assert.Equal(t, shadow.Ack{Revision: 2, Failure: "disk <full>"}, s.Ack)
		assert.Equal(t, "too large", s.ReportError)
		assert.Equal(t, shadow.Order{Epoch: 11, Sequence: 12}, s.Order)
		assert.Equal(t, shadow.Delivery{SentRevision: 2, InitSentRevision: 1}, s.Delivery)
		assert.Equal(t, shadow.Contacts{
			Core: shadow.Contact{ReportTime: 1, StaleSince: 2, SentAt: 3, RepeatRevision: 4, RepeatCount: 5}, Init: shadow.Contact{SentAt: 6},
		}, s.Contacts)
		assert.Equal(t, time.Date(2027, 1, 2, 3, 4, 5, 6, time.UTC), s.LastSeen())
		assert.Equal(t, `{ "id": 18446744073709551615 }`, s.Reported.Content().String())
		assert.Equal(t, `{"apps":[{"name":"web","version":"3"}]}`, string(s.Desired.JSON()))
		assert.Equal(t, []uint64{3, 1}, []uint64{s.Desired.Revision(), s.Reported.Revision()})
		history, err := s.History()
		require.NoError(t, err)
		require.Len(t, history, 2)
		assert.Equal(t, []uint64{2, 1}, []uint64{history[0].Revision, history[1].Revision})
		assert.JSONEq(t, `{"apps":[{"name":"web","version":"2"}]}`, history[0].Document.String())
		assert.JSONEq(t, `{"apps":null}`, history[1].Document.String())
	}
}
