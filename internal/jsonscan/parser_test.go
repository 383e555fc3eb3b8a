package jsonscan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

var baseTexts = append([]string{
	`{"list":[{"cpu":"12n","ip":"::1","n":-1.5e3,"ok":true},["a,","",null,"x\\","y\":"],10],"map":{"a":{"b":1,"b":2},"c":22}}`,
	`{"a": [ "1", 2 , {"k" : false} ], "b": {"c" :1} }`,
}, sampleTexts...)

// checkParser requires that a base changes neither the error nor the index.
func checkParser(t *testing.T, baseText, data []byte) {
	for _, mode := range []jsonscan.Mode{0, jsonscan.IndexArrays} {
		var base, expected, actual jsonscan.Parser
		if base.Parse(baseText, mode, nil) != nil {
			return
		}
		_, expectedErr := jsonscan.Check(data)
		require.Equal(t, expectedErr, expected.Parse(data, mode, nil), "%q", data)
		require.Equal(t, expectedErr, actual.Parse(data, mode, &base.Index), "%q", data)
		if expectedErr == nil {
			require.Equal(t, expected.Nodes, actual.Nodes, "%q", data)
			require.True(t, actual.EscapedKeys || !expected.EscapedKeys, "%q", data)
		}
	}
}

func TestBaseDoesNotChangeTheResult(t *testing.T) {
	for _, text := range baseTexts {
		forEachMutation(text, func(data []byte) {
			checkParser(t, []byte(text), data)
			checkParser(t, data, []byte(text))
		})
	}
}

func FuzzParser(f *testing.F) {
	for _, text := range baseTexts {
		f.Add([]byte(text), 20, 2, []byte("7"), 40, []byte(`"`))
	}
	f.Fuzz(func(t *testing.T, base []byte, offset, length int, replacement []byte, secondOffset int, insertion []byte) {
		splice := func(text string, offset, length int, replacement []byte) string {
			offset = min(max(offset, 0), len(text))
			return text[:offset] + string(replacement) + text[offset+min(max(length, 0), len(text)-offset):]
		}
		checkParser(t, base, []byte(splice(splice(string(base), offset, length, replacement), secondOffset, 0, insertion)))
	})
}

func TestHasSameKeys(t *testing.T) {
	var base, parser jsonscan.Parser
	require.NoError(t, base.Parse([]byte(`{"a":{"x":1,"y":2},"b":[1]}`), 0, nil))
	for text, expected := range map[string]bool{
		`{"a":{"x":1,"y":2},"b":[1]}`:          true,
		`{"a": {"x":5,"y":null}, "b":{"z":1}}`: true,
		`{"a":7,"b":[]}`:                       true,
		`{"a":{"x":1},"b":[1]}`:                false,
		`{"a":{},"b":[1]}`:                     false,
		`{"b":[1]}`:                            false,
		`{"a":{"x":1,"y":2},"b":[1],"a":{}}`:   false,
	} {
		require.NoError(t, parser.Parse([]byte(text), 0, &base.Index))
		assert.Equal(t, expected, parser.HasSameKeys(jsonscan.Root, jsonscan.Root), text)
	}
}

func TestCommonPrefix(t *testing.T) {
	text := strings.Repeat("x", 1200)
	for i := range len(text) {
		require.Equal(t, i, jsonscan.CommonPrefix([]byte(text), []byte(text[:i]+"y"+text[i+1:])))
		require.Equal(t, i, jsonscan.CommonPrefix([]byte(text), []byte(text[:i])))
	}
}
