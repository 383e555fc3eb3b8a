package jsonpatch_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/diff/jsonpatch"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// generator draws from few keys, so that documents and paths often meet.
type generator struct {
	*rand.Rand
	hasEmptyKeys bool // also allows the pointer ""; the library applies neither
}

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) optionalEmptyKey() string {
	if g.hasEmptyKeys {
		return ""
	}
	return "<é"
}

func (g generator) object(depth int) map[string]any {
	object := map[string]any{}
	for range g.IntN(6) {
		object[pick(g, "a", g.optionalEmptyKey(), "0", "1", "01", "-", "_", "/", "~1")] = g.value(depth - 1)
	}
	return object
}

func (g generator) value(depth int) any {
	switch kind := g.IntN(3); {
	case depth > 0 && kind == 0:
		return g.object(depth)
	case depth > 0 && kind == 1:
		array := make([]any, g.IntN(4))
		for i := range array {
			array[i] = g.value(depth - 1)
		}
		return array
	}
	return pick[any](g, nil, nil, true, "", "<é\n", 1.0, 0.1, 1.2345678901234567e19, json.Number("9007199254740993"), json.Number("1e999"))
}

func (g generator) pointer() (pointer string) {
	count := g.IntN(3)
	if !g.hasEmptyKeys {
		count = max(count, 1)
	}
	for range count {
		pointer += "/" + pick(g, "a", g.optionalEmptyKey(), "0", "1", "01", "-", "_", "~1", "~01")
	}
	return pointer
}

func marshal(t *testing.T, v any) []byte {
	t.Helper()
	text, err := json.Marshal(v)
	require.NoError(t, err)
	return text
}

func requireSame(t *testing.T, expected any, actual []byte) {
	t.Helper()
	same, err := diff.Equal(expected, json.RawMessage(actual))
	require.NoError(t, err)
	require.True(t, same, "expected %v, actual %s", expected, actual)
}

func TestCreatedPatchApplies(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(69, 2)), true}
	for range 1000 {
		a, b := g.object(4), g.object(4)
		aText, bText := marshal(t, a), marshal(t, b)
		patch, err := jsonpatch.Create(a, b)
		require.NoError(t, err)
		actual, err := jsonpatch.Apply(a, patch)
		require.NoError(t, err, "%s to %s", aText, bText)
		requireSame(t, b, marshal(t, actual))
		require.Equal(t, aText, marshal(t, a))

		patchText, err := jsonpatch.CreateJSON(aText, bText)
		require.NoError(t, err)
		actualText, err := jsonpatch.ApplyJSON(aText, patchText)
		require.NoError(t, err)
		requireSame(t, b, actualText)
	}
}

func TestRandomPatchesAgreeWithNaive(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(69, 2)), true}
	for round := range 2000 {
		g.hasEmptyKeys = round%2 == 0
		doc := g.object(3)
		var patch jsonpatch.Patch
		for range 30 {
			op := pick(g, jsonpatch.Add, jsonpatch.Remove, jsonpatch.Replace, jsonpatch.Move, jsonpatch.Copy, jsonpatch.Test)
			longer := append(patch, jsonpatch.Operation{Op: op, Path: g.pointer(), From: g.pointer(), Value: g.value(2)})
			_, malformed := longer.MarshalJSON()
			// Most random operations fail; keeping few of those makes for long patches.
			if _, failed := naiveApply(doc, longer); malformed == nil && (failed < 0 || g.IntN(30) == 0) {
				patch = longer
			}
		}
		checkAgainstNaive(t, marshal(t, doc), marshal(t, patch))
	}
}

func FuzzApplyJSON(f *testing.F) {
	for _, c := range validPatches {
		f.Add([]byte(c.doc), []byte(c.patch))
	}
	f.Fuzz(checkAgainstNaive)
}

func checkAgainstNaive(t *testing.T, docText, patchText []byte) {
	actual, err := jsonpatch.ApplyJSON(docText, patchText)
	doc, docErr := jsonvalue.Decode(docText, jsonvalue.PlainNumbers)
	patch, patchErr := jsonpatch.Decode(patchText)
	if naiveHasRepeatedMember(patchText) {
		require.Error(t, patchErr)
	}
	if docErr != nil || patchErr != nil {
		require.Error(t, err)
		return
	}
	if errors.Is(err, jsonpatch.ErrTooLarge) || errors.Is(err, diff.ErrTooDeep) {
		t.Skip("the naive form has no limits")
	}
	if doc == nil {
		doc = map[string]any{}
	}
	expected, failed := naiveApply(doc, patch)
	if failed < 0 {
		require.NoError(t, err, "%s on %s", patchText, docText)
		requireSame(t, expected, actual)
		// A copy of the root onto itself changes nothing, but the library does not apply it.
		if rest, ok := bytes.CutPrefix(patchText, []byte("[")); ok && len(patch) > 0 && len(patch) < diff.MaxOperations {
			withoutLibrary, err := jsonpatch.ApplyJSON(docText, append([]byte(`[{"op":"copy","from":"","path":""},`), rest...))
			require.NoError(t, err)
			require.Equal(t, string(withoutLibrary), string(actual), "%s on %s", patchText, docText)
		}
		return
	}
	o := patch[failed]
	expectedErr := &jsonpatch.Error{Index: failed, Op: o.Op, Path: o.Path, From: o.From, Err: jsonpatch.ErrNotFound}
	if o.Op == jsonpatch.Test {
		expectedErr.Err = jsonpatch.ErrTestFailed
	}
	require.Equal(t, expectedErr, err, "%s on %s", patchText, docText)
}
