package diff_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
)

type app struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Extra   any    `json:"extra,omitempty"`
}

func TestDecodeNumbers(t *testing.T) {
	assert.Equal(t, object{
		"edge": float64(1 << 53), "past": json.Number("9007199254740993"), "low": json.Number("-9007199254740993"),
		"spelled": float64(1 << 53), "huge": json.Number("1e400"), "tiny": 0.0,
	}, decode(t, `{"edge":9007199254740992,"past":9007199254740993,"low":-9007199254740993,
		"spelled":9007199254740993.0,"huge":1e400,"tiny":1e-400}`))
}

func TestDecodeStrings(t *testing.T) {
	expected := object{}
	for size := range 200 { // of many lengths, that end alike, and that recur
		text := strings.Repeat("é", size/2) + strings.Repeat(`"`, size%2)
		expected["k"+text] = []any{text, fmt.Sprint(size) + " with the same end", text}
	}
	data, err := json.Marshal(expected)
	require.NoError(t, err)
	actual := decode(t, data)
	clear(data)
	decode(t, `{"reuses":["the","same","buffers\n"]}`)
	assert.Equal(t, expected, actual)
}

func TestInvalidUTF8IsFoundAnywhere(t *testing.T) {
	for size := 1; size < 30; size++ {
		for at := range size {
			text := []byte(strings.Repeat("x", size))
			text[at] = 0xff
			for _, v := range []any{string(text), []any{object{"name": string(text), "version": "1"}}, []any{object{"name": "a", "version": string(text)}}} {
				_, err := diff.Patch(object{"v": v}, nil)
				require.ErrorContains(t, err, "UTF-8", "%q", v)
			}
		}
	}
}

func TestTypedValuesEqualTheirJSON(t *testing.T) {
	type named map[string]any
	for text, typed := range map[string]any{
		`[{"name":"a"}]`:                 []app{{Name: "a"}},
		`{"name":"a","extra":{"1":2}}`:   &app{Name: "a", Extra: map[any]any{1: 2}},
		`{"k":"v"}`:                      map[string]string{"k": "v"},
		`{"k":{"true":[1]}}`:             named{"k": map[any]any{true: []int{1}}},
		`18446744073709551615`:           uint64(math.MaxUint64),
		`0.1`:                            float32(0.1),
		`5`:                              json.Number("5.0"),
		`"2020-01-02T03:04:05Z"`:         time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC),
		`"aGk="`:                         []byte("hi"),
		`{"id":9007199254740993,"a":[]}`: json.RawMessage(`{"a":[],"id":9007199254740993}`),
		`null`:                           []app(nil),
	} {
		doc, plain := object{"v": typed}, decode(t, `{"v":`+text+`}`)
		delta, err := diff.Between(doc, plain)
		require.NoError(t, err)
		assert.Empty(t, delta, text)
		delta, err = diff.Between(nil, doc)
		require.NoError(t, err)
		assert.Equal(t, plain, delta)
	}
}

func TestMergeSeesTypedObjects(t *testing.T) {
	type named map[string]any
	for _, old := range []any{map[string]string{"name": "a"}, named{"name": "a"}, app{Name: "a"}, &app{Name: "a"}} {
		dst := object{"v": old}
		require.NoError(t, diff.Merge(dst, object{"v": map[string]int{"n": 1}}))
		assert.Equal(t, object{"v": object{"name": "a", "n": 1.0}}, dst)
		assert.Equal(t, object{"name": "a"}, reparse(t, old))
	}
	dst := object{"v": object(nil)}
	require.NoError(t, diff.Merge(dst, object{"v": object{"n": 1}}))
	assert.Equal(t, object{"v": object{"n": 1.0}}, dst)
	assert.Error(t, diff.Merge(nil, dst))
}

func TestMergeLeavesSharedMapsAlone(t *testing.T) {
	defaults := object{"x": 0.0}
	dst := object{"a": defaults, "b": defaults, "c": defaults}
	require.NoError(t, diff.Merge(dst, decode(t, `{"a":{"x":1},"b":{"x":2}}`)))
	assert.Equal(t, decode(t, `{"a":{"x":1},"b":{"x":2},"c":{"x":0}}`), dst)
}

func TestBadValuesNameTheirPath(t *testing.T) {
	cycle, list := object{}, []any{nil}
	cycle["self"], list[0] = cycle, list
	var pointer any
	pointer = &pointer
	for name, bad := range map[string]any{
		"NaN": math.NaN(), "Inf": math.Inf(1), "Inf32": float32(math.Inf(-1)), "channel": make(chan int),
		"text": "s3cret\xff", "key": object{"\xff": 1}, "field": app{Name: "s3cret\xff"}, "number": json.Number("s3cret"),
		"map cycle": cycle, "list cycle": list, "pointer cycle": pointer, "key clash": map[any]any{1: 1, "1": 2},
		"raw": json.RawMessage(`s3cret`),
	} {
		doc := object{"a": 2, "net": object{"dns": []any{1, bad}}, "z": 2}
		before := `{"a":1,"net":{"dns":[1,2]},"z":1}`
		errs := map[string]error{}
		for _, op := range operations {
			dst := decode(t, before)
			_, errs[op.name] = op.maps(dst, doc)
			assert.Equal(t, decode(t, before), dst, "%s with %s", op.name, name)
		}
		_, errs["Patch of it"] = diff.Patch(doc, nil)
		_, errs["Changes"] = diff.Changes(decode(t, before), doc)
		for op, err := range errs {
			var bad *diff.ValueError
			require.ErrorAs(t, err, &bad, "%s with %s", op, name)
			assert.True(t, strings.HasPrefix(bad.Path(), "net.dns[1]"), "%s with %s: %v", op, name, err)
			assert.NotContains(t, err.Error(), "s3cret")
		}
	}
}

func TestBadValuesCanBeReplaced(t *testing.T) {
	for _, op := range operations {
		actual, err := op.maps(object{"a": math.NaN(), "b": []any{math.Inf(1)}, "c": math.NaN()}, object{"c": object{}, "a": 1, "b": []any{2}})
		require.NoError(t, err, op.name)
		assert.Equal(t, object{"a": 1.0, "b": []any{2.0}, "c": object{}}, actual, op.name)
	}
}

func TestSyntaxErrors(t *testing.T) {
	for text, expected := range map[string]string{
		``:                         "line 1, column 1 (offset 0): unexpected end of input",
		`[]`:                       "line 1, column 1 (offset 0): expected an object",
		"\ufeff{\"é\":s3cret}":     "line 1, column 6 (offset 9): expected a value",
		"{\r\n \"a\":[1,]}":        "line 2, column 9 (offset 11): expected a value",
		`{"a":["s3cret",01]}`:      "line 1, column 17 (offset 16): expected ',' or ']'",
		"{\"a\":[\"s3cret\xff\"]}": "line 1, column 14 (offset 13): invalid UTF-8",
		"{}\x00":                   "line 1, column 3 (offset 2): text after the end of the document",
	} {
		_, err := diff.Decode([]byte(text))
		assert.EqualError(t, err, expected)
		_, err = diff.BetweenJSON([]byte(`{"a":[1]}`), []byte(text))
		assert.EqualError(t, err, "to: "+expected)
		_, err = diff.MergeJSON([]byte(text), []byte(text))
		assert.EqualError(t, err, "dst: "+expected)
	}
}

func TestByKey(t *testing.T) {
	const from = `{"apps":[{"name":"a","v":1},{"name":"b"}],"dns":[{"name":"x"},{"name":"y"}],"in":{"apps":[{"name":"a"},{"name":"b"}]}}`
	byName := diff.ByKey("name", "apps")
	for change, same := range map[string]bool{
		`{"apps":[{"name":"\u0062"},{"v":1.0,"name":"a"}]}`:       true,
		`{"apps":[{"name":"b"},{"name":"a","v":2}]}`:              false,
		`{"apps":[{"name":"b"},{"name":"a","v":1},{"name":"b"}]}`: false,
		`{"apps":[{"name":"b"},{"name":"a","v":1},null]}`:         false,
		`{"apps":[]}`:                                 false,
		`{"dns":[{"name":"y"},{"name":"x"}]}`:         false,
		`{"in":{"apps":[{"name":"b"},{"name":"a"}]}}`: false,
	} {
		to, err := diff.PatchJSON([]byte(from), []byte(change))
		require.NoError(t, err)
		if same {
			change = `{}`
		}
		text, err := diff.PendingJSON([]byte(from), to, byName)
		require.NoError(t, err)
		assert.JSONEq(t, change, string(text))
		delta, err := diff.Between(decode(t, from), decode(t, to), byName)
		require.NoError(t, err)
		assert.Equal(t, decode(t, change), delta)
		onText, _ := diff.EqualJSON([]byte(from), to, byName)
		onMaps, _ := diff.Equal(decode(t, from), decode(t, to), byName)
		assert.Equal(t, [2]bool{same, same}, [2]bool{onText, onMaps}, change)
	}
}

func TestChanges(t *testing.T) {
	from := decode(t, `{"a/b":{"~":1},"gone":null,"list":[1,2,3],"more":[],"same":1.0,"new\nline":1}`)
	to := decode(t, `{"a/b":{"~":null},"list":[4],"more":["<",{}],"same":1}`)
	changes, err := diff.Changes(from, to)
	require.NoError(t, err)
	var lines []string
	for _, c := range changes {
		lines = append(lines, c.String())
	}
	assert.Equal(t, []string{
		`~ /a~1b/~0: 1 -> null`, `- /gone: null`, `~ /list/0: 1 -> 4`, `- /list/2: 3`, `- /list/1: 2`,
		`+ /more/0: "<"`, `+ /more/1: {}`, `- "/new\nline": 1`,
	}, lines)
}
