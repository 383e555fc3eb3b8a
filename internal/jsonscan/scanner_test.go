package jsonscan_test

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"math"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

var sampleTexts = []string{
	`{"a":[1,-0.5e+3,true,false,null,{}],"long key with \"escapes\" \u00e9\ud83d\ude00":"é世😀", "b" : [ ] }`,
	"\ufeff\r\n[\t12345678901234567890 , \"\\ud800\\/\\b\"\n]",
	`0`, `""`,
}

// isValid is the reference implementation of the grammar.
func isValid(data []byte) bool {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	decoder := jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for decoder.StackDepth() <= jsonscan.MaxDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return json.Valid(data) && utf8.Valid(data)
		}
	}
	return false
}

func checkScanner(t *testing.T, data []byte) {
	value, err := jsonscan.Check(data)
	require.Equal(t, isValid(data), err == nil, "%q: %v", data, err)
	if err != nil {
		return
	}
	require.Equal(t, bytes.TrimSpace(jsonscan.TrimBOM(data)), value)
	if value[0] == '"' {
		var expected string
		require.NoError(t, json.Unmarshal(value, &expected))
		require.Equal(t, expected, string(jsonscan.AppendUnquoted(nil, value)))
	}
	if jsonscan.IsNumber(string(value)) {
		expected, err := strconv.ParseFloat(string(value), 64)
		integer, _ := strconv.ParseInt(string(value), 10, 64)
		isLargeInteger := !bytes.ContainsAny(value, ".eE") && (integer > 1<<53 || integer < -1<<53)
		if number := jsonscan.ParseNumber(value); err != nil || isLargeInteger {
			require.Equal(t, value, number.Text)
		} else {
			require.Nil(t, number.Text)
			require.Equal(t, math.Float64bits(expected), math.Float64bits(number.Float), "%s", value)
		}
	}
}

// forEachMutation calls check with every truncation of text, and every deletion,
// insertion and replacement of one significant byte.
func forEachMutation(text string, check func([]byte)) {
	for i := range len(text) + 1 {
		rest := text[min(i+1, len(text)):]
		check([]byte(text[:i]))
		check([]byte(text[:i] + rest))
		for _, c := range []byte("\"\\{}[],: \x00\x1f\x7f\x80\xc3\xff/019-+.eEgtu") {
			check([]byte(text[:i] + string([]byte{c}) + rest))
			check([]byte(text[:i] + string([]byte{c}) + text[i:]))
		}
	}
}

func TestGrammar(t *testing.T) {
	scalars := []string{`9007199254740992`, `-9007199254740993`, `0.12345678901234`, `1e308`, `"\ud83d\ude00\ud83d\u0041\n\r\t\f"`}
	for _, text := range append(scalars, sampleTexts...) {
		forEachMutation(text, func(data []byte) { checkScanner(t, data) })
	}
}

func FuzzScanner(f *testing.F) {
	for _, text := range sampleTexts {
		f.Add([]byte(text))
	}
	f.Fuzz(checkScanner)
}

func TestDepthLimit(t *testing.T) {
	deepest := strings.Repeat("[", jsonscan.MaxDepth) + strings.Repeat("]", jsonscan.MaxDepth)
	_, err := jsonscan.Check([]byte(deepest))
	require.NoError(t, err)
	_, err = jsonscan.Check([]byte("[" + deepest + "]"))
	assert.ErrorIs(t, err, jsonscan.ErrTooDeep)
}

func TestErrorLocation(t *testing.T) {
	_, err := jsonscan.Check([]byte("\ufeff{\r\n\"é\":?}"))
	assert.EqualError(t, err, "line 2, column 5 (offset 11): expected a value")
}

func TestNumberEqual(t *testing.T) {
	classes := [][]string{
		{`1`, `1.0`, `10e-1`}, {`0`, `-0`}, {`9007199254740993`}, {`-9007199254740993`}, {`9007199254740992`, `9007199254740993.0`},
		{`100000000000000000000`, `1e20`}, {`1e400`, `10.0e399`}, {`1e401`},
	}
	for i, left := range classes {
		for j, right := range classes {
			for _, a := range left {
				for _, b := range right {
					assert.Equal(t, i == j, jsonscan.ParseNumber([]byte(a)).Equal(jsonscan.ParseNumber([]byte(b))), "%s and %s", a, b)
				}
			}
		}
	}
}

func TestValidUTF8(t *testing.T) {
	for size := range 140 {
		ascii := strings.Repeat("x", size)
		require.True(t, jsonscan.ValidUTF8(ascii+"é"))
		for i := range size {
			require.False(t, jsonscan.ValidUTF8(ascii[:i]+"\x80"+ascii[i+1:]), "offset %d of %d", i, size)
		}
	}
}
