package prometheus

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

func FuzzEncodeLabelValue(f *testing.F) {
	f.Add("web", "web\n")
	f.Add("\xff", "\xfe")
	f.Add(strings.Repeat("é", 64), strings.Repeat("é", 65))
	f.Add(strings.Repeat("a\xff", 100), strings.Repeat("a\xff", 101))
	f.Fuzz(func(t *testing.T, a, b string) {
		encoded := encodeLabelValue(a)
		assert.True(t, utf8.ValidString(encoded))
		assert.LessOrEqual(t, len(encoded), MaxLabelBytes)
		assert.Equal(t, a == b, encoded == encodeLabelValue(b))
		isPlain := len(a) <= MaxLabelBytes && utf8.ValidString(a) && !strings.Contains(a, "\uFFFD")
		assert.Equal(t, isPlain, encoded == a)
		assert.Equal(t, isPlain, encodeLabelValue(encoded) == encoded, "a value that equals another's encoding stays distinct")
	})
}
