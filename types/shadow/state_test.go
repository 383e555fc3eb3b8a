package shadow_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func FuzzReplaceDetectsChanges(f *testing.F) {
	docs := []string{
		`{"a":1,"time":"1"}`, `{"a":1,"time":"2"}`, `{"a":1.0,"time":"1"}`, `{"a":1,"time":"\u0031"}`, `{"a":,"time":"3"}`,
		`{"time":"1","a":1}`, `{"time":"2","a":1,"time":"1"}`, `{"a":"` + strings.Repeat("x", 64) + `","time":"4"}`, `null`, ``,
	}
	for _, before := range docs {
		for _, after := range docs {
			f.Add(before, after)
		}
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		var s shadow.State
		_, _ = s.Replace([]byte(before))
		old := s.JSON()
		changed, err := s.Replace([]byte(after), shadow.Compare())
		if err != nil {
			require.Equal(t, old, s.JSON())
			return
		}
		same, err := diff.Equal(decodeDocument(t, old), decodeDocument(t, []byte(after)))
		require.NoError(t, err)
		require.Equal(t, !same, changed)

		var text strings.Builder
		_, err = s.WriteTo(&text)
		require.NoError(t, err)
		require.Equal(t, string(s.JSON()), text.String())
	})
}

func decodeDocument(t *testing.T, text []byte) map[string]any {
	doc, err := diff.Decode(text)
	require.NoError(t, err)
	return doc
}

func TestPatchRefusesNull(t *testing.T) {
	var s shadow.State
	_, err := s.Patch([]byte(`null`))
	require.ErrorContains(t, err, "must be an object")
}
