package shadow_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// format1Cases is the content of testdata/format1/NAME.json. Release 0.1.0 wrote
// the files, and they must never be edited.
var format1Cases = map[string]struct {
	desired, reported                 string
	desiredRevision, reportedRevision uint64
	ack                               shadow.Ack
}{
	"empty":        {`{}`, `{}`, 0, 0, shadow.Ack{}},
	"desired-only": {`{"apps":[],"sysapps":null}`, `{}`, 1, 0, shadow.Ack{}},
	"acked":        {`{"apps":[{"name":"camera","version":"12"}]}`, `{"apps":[{"name":"camera","version":"12"}],"time":"2026-01-02T03:04:05Z"}`, 3, 41, shadow.Ack{Revision: 3}},
	"failed":       {`{"fan":"on"}`, `{"fan":"off"}`, 7, 2, shadow.Ack{Revision: 7, Failure: "disk <full> & \"süd\"\n\u2028"}},
	"big-integers": {`{"id":9007199254740993,"max":18446744073709551615}`, `{"n":[-9223372036854775809,123456789012345678901234567890]}`, 1, 1, shadow.Ack{}},
	"spelling":     {"{ \"z\" : 1.0,\r\n\t\"a\":[1E+2, -0, 0.10] }", `{"\u0061":"<&>\/\ud83d\ude00 ü","format":2,"doc":{"":null}}`, 2, 1, shadow.Ack{Revision: 1}},
	"lenient":      {`{"a":1,"a":2}`, "{\"surrogate\":\"\\ud800\"}", 1, 1, shadow.Ack{}},
	"max-depth":    {strings.Repeat(`{"a":`, 128) + "1" + strings.Repeat("}", 128), `{}`, 1, 0, shadow.Ack{}},
}

func TestFormat1Opens(t *testing.T) {
	for name, expected := range format1Cases {
		t.Run(name, func(t *testing.T) {
			stored, err := os.ReadFile("testdata/format1/" + name + ".json")
			require.NoError(t, err)
			var s shadow.Shadow
			require.NoError(t, json.Unmarshal(stored, &s))
			assert.Equal(t, expected.desired, string(s.Desired.JSON()))
			assert.Equal(t, expected.reported, string(s.Reported.JSON()))
			assert.Equal(t, expected.desiredRevision, s.Desired.Revision())
			assert.Equal(t, expected.reportedRevision, s.Reported.Revision())
			assert.Equal(t, expected.ack, s.Ack)
			_, err = s.Delta()
			require.NoError(t, err)

			decoded, err := shadow.Unmarshal(stored)
			require.NoError(t, err)
			assert.True(t, s.Equal(decoded))

			rewritten := shadow.Marshal(s)
			decoded, err = shadow.Unmarshal(rewritten)
			require.NoError(t, err)
			assert.True(t, s.Equal(decoded))
			written, err := json.Marshal(s)
			require.NoError(t, err)
			assert.JSONEq(t, string(rewritten), string(written))
		})
	}
}

func TestInvalidStoredFormIsRejected(t *testing.T) {
	for stored, expected := range map[string]string{
		`{"format":3}`: "has format 3, and this release reads only formats 1 to 2",
		`{"format":1,"reported":{"format":3,"doc":{}}}`: "has format 3",
		`{"format":1,"desired":{"doc":{}}}`:             "has format 0",
		`{"format":1,"desired":{"format":1,"doc":[]}}`:  "stored document",
	} {
		_, err := shadow.Unmarshal([]byte(stored))
		assert.ErrorContains(t, err, expected)
		assert.ErrorContains(t, json.Unmarshal([]byte(stored), new(shadow.Shadow)), expected)
	}
	_, err := shadow.Unmarshal([]byte(`{}`))
	assert.ErrorContains(t, err, "has format 0")
}

func FuzzStoredForm(f *testing.F) {
	f.Add([]byte(`{"format":1,"desired":{"format":1,"revision":1,"doc":{"apps":[{"name":"a"}]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := shadow.Unmarshal(data)
		if err != nil {
			return
		}
		_, err = s.Delta()
		require.NoError(t, err)
		decoded, err := shadow.Unmarshal(shadow.Marshal(s))
		require.NoError(t, err)
		require.True(t, s.Equal(decoded))
	})
}
