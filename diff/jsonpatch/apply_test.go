package jsonpatch_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/diff/jsonpatch"
)

var validPatches = []struct{ name, doc, patch, expected string }{
	{"empty patch", `{"b":1.0, "a":2}`, `[]`, `{"b":1.0,"a":2}`},
	{"untouched values", `{"z":30.0, "s":"\u00e9\/<", "n":[1E+2, -0],"a":1}`, `[{"op":"replace","path":"/a","value":2.50},{"op":"add","path":"/b","value":"\u0041"}]`, `{"z":30.0,"s":"\u00e9\/<","n":[1E+2,-0],"a":2.50,"b":"\u0041"}`},
	{"untouched keys", `{"\u007a":1,"\/":2,"a":3}`, `[{"op":"replace","path":"/z","value":0}]`, `{"\u007a":0,"\/":2,"a":3}`},
	{"line separator in a key", "{\"\u2028\":1,\"a\":2}", `[{"op":"remove","path":"/a"}]`, "{\"\u2028\":1}"},
	{"move to itself keeps the order", `{"a":1,"b":2}`, `[{"op":"move","from":"/a","path":"/a"},{"op":"add","path":"/c","value":3}]`, `{"a":1,"b":2,"c":3}`},
	{"null document", `null`, `[{"op":"add","path":"/a","value":1}]`, `{"a":1}`},
	{"add overwrites", `{"a":1}`, `[{"op":"add","path":"/a","value":null}]`, `{"a":null}`},
	{"insert and append", `[1]`, `[{"op":"add","path":"/0","value":0},{"op":"add","path":"/-","value":2},{"op":"add","path":"/3","value":3}]`, `[0,1,2,3]`},
	{"remove the last element", `{"a":[1]}`, `[{"op":"remove","path":"/a/0"}]`, `{"a":[]}`},
	{"move in an array", `[1,2,3]`, `[{"op":"move","from":"/0","path":"/2"}]`, `[2,3,1]`},
	{"move to the same path", `{"a":1}`, `[{"op":"move","from":"/a","path":"/a"},{"op":"move","from":"","path":""}]`, `{"a":1}`},
	{"move to the root", `{"a":[1]}`, `[{"op":"move","from":"/a","path":""}]`, `[1]`},
	{"a copy is separate", `{"a":{}}`, `[{"op":"copy","from":"/a","path":"/b"},{"op":"add","path":"/b/x","value":1}]`, `{"a":{},"b":{"x":1}}`},
	{"copy of the changed root", `{}`, `[{"op":"add","path":"/a","value":1},{"op":"copy","from":"","path":"/b"}]`, `{"a":1,"b":{"a":1}}`},
	{"scalar root", `7`, `[{"op":"test","path":"","value":7},{"op":"replace","path":"","value":null}]`, `null`},
	{"empty key", `{"":{"":1}}`, `[{"op":"test","path":"//","value":1},{"op":"move","from":"//","path":"//a"}]`, `{"":{"a":1}}`},
	{"keys like indices", `{"-":1,"01":2,"_01":3}`, `[{"op":"move","from":"/01","path":"/-1"},{"op":"remove","path":"/-"}]`, `{"_01":3,"-1":2}`},
	{"pointer escapes", `{"a/b":1,"~1":2}`, `[{"op":"remove","path":"/a~1b"},{"op":"replace","path":"/~01","value":3}]`, `{"~1":3}`},
	{"nulls in arrays", `[[null,{"a":null}]]`, `[{"op":"test","path":"/0","value":[null,{"a":null}]},{"op":"copy","from":"/0/0","path":"/-"}]`, `[[null,{"a":null}],null]`},
	{"equal numbers", `[1,0.1,1e20]`, `[{"op":"test","path":"","value":[1.0,0.10000000000000001,100000000000000000000]}]`, `[1,0.1,1e20]`},
	{"exact integers", `[9007199254740993]`, `[{"op":"add","path":"/-","value":123456789012345678901234567}]`, `[9007199254740993,123456789012345678901234567]`},
	{"test sees its own moment", `{"a":1}`, `[{"op":"test","path":"/a","value":1},{"op":"remove","path":"/a"}]`, `{}`},
	{"byte order marks", "\ufeff{\"a\":1}", "\ufeff[{\"op\":\"remove\",\"path\":\"/a\"}]", `{}`},
	{"duplicate keys", `{"a":1,"\u0061":2,"b":1,"b":2}`, `[{"op":"remove","path":"/a","note":1}]`, `{"b":2}`},
}

func TestApplyJSON(t *testing.T) {
	for _, c := range validPatches {
		t.Run(c.name, func(t *testing.T) {
			actual, err := jsonpatch.ApplyJSON([]byte(c.doc), []byte(c.patch))
			require.NoError(t, err)
			assert.Equal(t, c.expected, string(actual))
		})
	}
}

func TestFailingOperation(t *testing.T) {
	const doc = `{"list":["hunter2",{}],"null":null,"big":9007199254740993}`
	for cause, operations := range map[error][]string{
		jsonpatch.ErrNotFound: {
			`{"op":"add","path":"/list/3","value":"hunter2"}`,
			`{"op":"add","path":"/list/99999999999999999999","value":1}`,
			`{"op":"add","path":"/null/a","value":1}`,
			`{"op":"add","path":"/list/0/a","value":1}`,
			`{"op":"replace","path":"/absent","value":1}`,
			`{"op":"replace","path":"/","value":1}`,
			`{"op":"replace","path":"/list/","value":1}`,
			`{"op":"remove","path":"/list/-1"}`,
			`{"op":"remove","path":"/list/-0"}`,
			`{"op":"remove","path":"/list/+1"}`,
			`{"op":"remove","path":"/list/01"}`,
			`{"op":"remove","path":"/list/-"}`,
			`{"op":"copy","from":"/absent","path":"/a"}`,
			`{"op":"move","from":"/big","path":"/absent/a"}`,
		},
		jsonpatch.ErrTestFailed: {
			`{"op":"test","path":"/absent","value":null}`,
			`{"op":"test","path":"/null","value":"hunter2"}`,
			`{"op":"test","path":"/list","value":[null,null]}`,
			`{"op":"test","path":"/big","value":9007199254740992}`,
		},
		jsonpatch.ErrMalformed: {
			`"hunter2"`,
			`null`,
			`{"op":"test","op":"remove","path":"/big"}`,
			`{"op":"remove","\u006fp":"remove","path":"/big"}`,
			`{"op":"remove","path":"/null","path":"/big"}`,
			`{"op":"add","path":"/a","value":1,"value":"hunter2"}`,
			`{"op":"remove","path":"/big","hunter2":1,"hunter2":1}`,
			`{"op":"hunter2","path":"/a"}`,
			`{"OP":"remove","path":"/big"}`,
			`{"op":"add","value":"hunter2"}`,
			`{"op":"test","path":"/null"}`,
			`{"op":"copy","path":"/a"}`,
			`{"op":"copy","from":"big","path":"/a"}`,
			`{"op":"remove","path":"list/0"}`,
			`{"op":"remove","path":"/a~2"}`,
			`{"op":"remove","path":""}`,
			`{"op":"move","from":"/list/0","path":"/list/0/a"}`,
		},
	} {
		for _, operation := range operations {
			t.Run(operation, func(t *testing.T) {
				patch := `[{"op":"add","path":"/new","value":1},` + operation + `,{"op":"remove","path":"/gone"}]`
				actual, err := jsonpatch.ApplyJSON([]byte(doc), []byte(patch))
				assert.Nil(t, actual)
				require.ErrorIs(t, err, cause)
				assert.ErrorContains(t, err, "operation 1 (")
				assert.NotContains(t, err.Error(), "hunter2")
				if errors.Is(cause, jsonpatch.ErrMalformed) {
					assert.ErrorIs(t, json.Unmarshal([]byte(patch), new(jsonpatch.Patch)), cause)
				}
			})
		}
	}
}

func TestMalformedText(t *testing.T) {
	for _, text := range []string{``, `{"a":1} x`, "[\"\xff\"]", strings.Repeat("[", 1e6)} {
		for name, apply := range map[string]func([]byte) ([]byte, error){
			"doc: ":   func(b []byte) ([]byte, error) { return jsonpatch.ApplyJSON(b, []byte(`[]`)) },
			"patch: ": func(b []byte) ([]byte, error) { return jsonpatch.ApplyJSON([]byte(`{}`), b) },
			"from: ":  func(b []byte) ([]byte, error) { return jsonpatch.CreateJSON(b, []byte(`{}`)) },
			"to: ":    func(b []byte) ([]byte, error) { return jsonpatch.CreateJSON([]byte(`{}`), b) },
		} {
			_, err := apply([]byte(text))
			assert.ErrorAs(t, err, new(*diff.SyntaxError))
			assert.ErrorContains(t, err, name)
		}
	}
	_, err := jsonpatch.Decode([]byte(`{"op":"remove","path":"/a"}`))
	assert.ErrorIs(t, err, jsonpatch.ErrMalformed)
}

func TestApplyOnMaps(t *testing.T) {
	labels, ports := map[string]string{"zone": "a"}, []int{80}
	actual, err := jsonpatch.Apply(map[string]any{"labels": labels}, jsonpatch.Patch{
		{Op: jsonpatch.Add, Path: "/ports", Value: ports},
		{Op: jsonpatch.Add, Path: "/labels/id", Value: uint64(math.MaxUint64)},
	})
	require.NoError(t, err)
	assert.Equal(t, map[string]any{
		"labels": map[string]any{"zone": "a", "id": json.Number("18446744073709551615")},
		"ports":  []any{80.0},
	}, actual)
	assert.Len(t, labels, 1)

	actual, err = jsonpatch.Apply(nil, nil)
	require.NoError(t, err)
	assert.Equal(t, map[string]any{}, actual)

	_, err = jsonpatch.Apply(nil, jsonpatch.Patch{{Op: jsonpatch.Replace, Value: 1}})
	assert.ErrorContains(t, err, "not an object")
}

func TestBadValues(t *testing.T) {
	cycle := map[string]any{}
	cycle["next"] = cycle
	for _, bad := range []any{math.NaN(), "\xff", cycle} {
		doc := map[string]any{"load": bad}
		_, err := jsonpatch.Apply(doc, nil)
		assert.ErrorAs(t, err, new(*diff.ValueError))
		_, err = jsonpatch.Create(nil, doc)
		assert.ErrorAs(t, err, new(*diff.ValueError))
		patch := jsonpatch.Patch{{Op: jsonpatch.Add, Path: "/a", Value: doc}}
		_, err = jsonpatch.Apply(nil, patch)
		assert.ErrorContains(t, err, `operation 0 (add "/a"): load`)
		_, err = json.Marshal(patch)
		assert.ErrorContains(t, err, `operation 0 (add "/a"): load`)
	}
	_, err := jsonpatch.Apply(nil, jsonpatch.Patch{{Op: jsonpatch.Add, Path: "/\xff"}})
	assert.ErrorIs(t, err, jsonpatch.ErrMalformed)
}

func nested(levels int) map[string]any {
	doc := map[string]any{}
	for range levels - 1 {
		doc = map[string]any{"a": doc}
	}
	return doc
}

func TestDepth(t *testing.T) {
	deepest := nested(diff.MaxDepth)
	actual, err := jsonpatch.Apply(nil, jsonpatch.Patch{{Op: jsonpatch.Add, Value: deepest}, {Op: jsonpatch.Test, Value: deepest}})
	require.NoError(t, err)
	assert.Equal(t, deepest, actual)

	_, err = jsonpatch.Apply(nil, jsonpatch.Patch{{Op: jsonpatch.Add, Path: "/a", Value: deepest}})
	assert.ErrorIs(t, err, diff.ErrTooDeep)

	wrap := jsonpatch.Patch{
		{Op: jsonpatch.Add, Path: "/b", Value: map[string]any{}},
		{Op: jsonpatch.Move, From: "/a", Path: "/b/a"},
		{Op: jsonpatch.Move, From: "/b", Path: "/a"},
	}
	_, err = jsonpatch.Apply(nested(2), slices.Repeat(wrap, 3000))
	assert.ErrorIs(t, err, diff.ErrTooDeep)
	assert.ErrorContains(t, err, fmt.Sprintf("operation %d (", 3*(diff.MaxDepth-2)+1))
}

func TestManyMovesDownwards(t *testing.T) {
	doc := map[string]any{"a": true, "b": map[string]any{}}
	downAndUp := jsonpatch.Patch{{Op: jsonpatch.Move, From: "/a", Path: "/b/a"}, {Op: jsonpatch.Move, From: "/b/a", Path: "/a"}}
	patch := slices.Repeat(downAndUp, 500)
	actual, err := jsonpatch.Apply(doc, patch)
	require.NoError(t, err)
	assert.Equal(t, doc, actual)

	_, err = jsonpatch.Apply(doc, append(patch, downAndUp[1]))
	assert.EqualError(t, err, `operation 1000 (move "/b/a" to "/a"): path not found`)
}

func TestGrowthThroughCopy(t *testing.T) {
	double := jsonpatch.Patch{{Op: jsonpatch.Copy, From: "/a", Path: "/a/-"}}
	doc := map[string]any{"a": []any{strings.Repeat("x", 1000)}}
	_, err := jsonpatch.Apply(doc, slices.Repeat(double, 9))
	assert.NoError(t, err, "half a megabyte")
	_, err = jsonpatch.Apply(doc, slices.Repeat(double, 60))
	assert.ErrorIs(t, err, jsonpatch.ErrTooLarge)

	large := map[string]any{"a": []any{strings.Repeat("x", 1<<20)}}
	_, err = jsonpatch.Apply(large, slices.Repeat(double, 2))
	assert.NoError(t, err, "the bound grows with the document")
}

func TestOperationLimit(t *testing.T) {
	const operation = `{"op":"add","path":"/a","value":1}`
	text := "[" + strings.Repeat(operation+",", diff.MaxOperations-1) + operation
	patch, err := jsonpatch.Decode([]byte(text + "]"))
	require.NoError(t, err)
	_, err = jsonpatch.Apply(nil, patch)
	require.NoError(t, err)

	// The text after the first excess operation is invalid, and must not be read.
	excess := []byte(text + "," + operation + ",?")
	patch = append(patch, patch[0])
	_, decodeErr := jsonpatch.Decode(excess)
	_, applyJSONErr := jsonpatch.ApplyJSON([]byte(`{}`), excess)
	_, applyErr := jsonpatch.Apply(nil, patch)
	_, marshalErr := patch.MarshalJSON()
	_, changesErr := jsonpatch.FromChanges(make([]diff.Change, len(patch)))
	for i, err := range []error{decodeErr, applyJSONErr, applyErr, marshalErr, changesErr, patch.UnmarshalJSON(excess)} {
		assert.ErrorIs(t, err, jsonpatch.ErrTooManyOperations, "entry point %d", i)
	}
}

// newWideInput returns a container with width children, a patch that removes the
// first diff.MaxOperations of them, and the expected result.
func newWideInput(isObject bool, width int) (doc, patch, expected []byte) {
	format := "[%s]"
	children, operations := make([]string, width), make([]string, diff.MaxOperations)
	for i := range children {
		token := "0"
		if children[i] = fmt.Sprintf("%d.0", i); isObject {
			format, token = "{%s}", fmt.Sprintf("k%d", i)
			children[i] = fmt.Sprintf("%q:%s", token, children[i])
		}
		if i < len(operations) {
			operations[i] = `{"op":"remove","path":"/` + token + `"}`
		}
	}
	join := func(format string, items []string) []byte { return fmt.Appendf(nil, format, strings.Join(items, ",")) }
	return join(format, children), join("[%s]", operations), join(format, children[len(operations):])
}

func TestWideContainer(t *testing.T) {
	for _, isObject := range []bool{false, true} {
		doc, patch, expected := newWideInput(isObject, diff.MaxOperations+2)
		actual, err := jsonpatch.ApplyJSON(doc, patch)
		require.NoError(t, err)
		assert.Equal(t, string(expected), string(actual))
	}
}

func BenchmarkWideContainer(b *testing.B) {
	for _, isObject := range []bool{false, true} {
		for _, width := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("object=%t/width=%d", isObject, width), func(b *testing.B) {
				doc, patch, _ := newWideInput(isObject, width)
				for b.Loop() {
					_, err := jsonpatch.ApplyJSON(doc, patch)
					require.NoError(b, err)
				}
			})
		}
	}
}
