package types_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

type (
	object = map[string]any
	app    struct {
		Name    string `json:"name"`
		Version string `json:"version,omitempty"`
	}
)

// beyondFloat is 2^53+1, the first integer that float64 cannot hold.
const beyondFloat = json.Number("9007199254740993")

func decoded[T any](t *testing.T, text string) (v T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &v))
	return v
}

func encoded(t *testing.T, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	require.NoError(t, err)
	return string(text)
}

func TestLargeIntegersUnderEncodingJSON(t *testing.T) {
	const text = `{"id":9007199254740993}`
	desire := decoded[types.Desire](t, text)
	assert.Equal(t, text, encoded(t, desire))
	assert.Equal(t, types.Report{"id": beyondFloat}, decoded[types.Report](t, text))
	assert.Equal(t, types.Delta{"id": beyondFloat}, decoded[types.Delta](t, text))

	delta, err := desire.Diff(decoded[types.Report](t, `{"id":9007199254740992}`))
	require.NoError(t, err)
	assert.Equal(t, desire, delta)
}

func TestDiffAndDiffWithNil(t *testing.T) {
	desire, report := types.Desire{"x": object{"a": 1}}, types.Report{"x": object{"a": 1.0, "extra": 2}}
	pending, err := desire.Diff(report)
	require.NoError(t, err)
	assert.Equal(t, types.Desire{}, pending)

	delta, err := desire.DiffWithNil(report)
	require.NoError(t, err)
	assert.Equal(t, types.Delta{"x": object{"extra": nil}}, delta)
}

func TestDiffOfYAMLMaps(t *testing.T) {
	desire := types.Desire{"x": map[any]any{"same": 1, 8080: []any{map[any]any{"on": true}}}}
	delta, err := desire.Diff(types.Report{"x": object{"same": 1.0}})
	require.NoError(t, err)
	assert.Equal(t, types.Desire{"x": object{"8080": []any{object{"on": true}}}}, delta)
}

func TestPatchCopiesArraysUnchanged(t *testing.T) {
	list := []any{nil, object{"a": nil}}
	delta := types.Delta{"list": list, "gone": nil}
	report := types.Report{"gone": 1}
	patched, err := report.Patch(delta)
	require.NoError(t, err)
	assert.Equal(t, types.Report{"list": list}, patched)
	assert.Equal(t, types.Report{"gone": 1}, report)

	desire, err := types.Desire{"gone": 1}.Patch(delta)
	require.NoError(t, err)
	assert.Equal(t, types.Desire{"list": list}, desire)
}

func TestNilDocuments(t *testing.T) {
	report, err := types.Report(nil).Patch(nil)
	require.NoError(t, err)
	assert.Equal(t, types.Report{}, report)
	desire, err := types.Desire(nil).Patch(types.Delta{"a": true})
	require.NoError(t, err)
	assert.Equal(t, types.Desire{"a": true}, desire)

	assert.NoError(t, desire.Merge(nil))
	assert.Error(t, types.Report(nil).Merge(types.Report{"a": 1}))
	assert.Error(t, types.Desire(nil).Merge(types.Desire{"a": 1}))
}

func TestMergeSharesNoMemory(t *testing.T) {
	list := []any{"a"}
	src := types.Report{"x": object{"list": list}}
	first, second := types.Report{}, types.Report{}
	require.NoError(t, first.Merge(src))
	require.NoError(t, second.Merge(src))
	require.NoError(t, first.Merge(types.Report{"x": object{"new": true}}))
	list[0] = "changed"
	assert.Equal(t, types.Report{"x": object{"list": []any{"a"}, "new": true}}, first)
	assert.Equal(t, types.Report{"x": object{"list": []any{"a"}}}, second)
}

func TestMergeOfTypedValues(t *testing.T) {
	for name, v := range map[string]any{
		"string map": map[string]string{"name": "a"},
		"Report":     types.Report{"name": "a"},
		"struct":     app{Name: "a"},
		"pointer":    &app{Name: "a"},
		"LazyValue":  types.LazyValue{Value: app{Name: "a"}},
	} {
		t.Run(name, func(t *testing.T) {
			plain := object{"kept": true}
			for _, sides := range [][2]any{{v, plain}, {plain, v}} {
				dst := types.Desire{"x": sides[0]}
				require.NoError(t, dst.Merge(types.Desire{"x": sides[1]}))
				assert.Equal(t, types.Desire{"x": object{"name": "a", "kept": true}}, dst)
			}
		})
	}
	dst := types.Report{"x": object(nil)}
	require.NoError(t, dst.Merge(types.Report{"x": object{"a": true}}))
	assert.Equal(t, types.Report{"x": object{"a": true}}, dst)
}

func nestedText(levels int) string {
	return strings.Repeat(`{"a":`, levels) + "1" + strings.Repeat("}", levels)
}

func TestSameDocumentMergesTwice(t *testing.T) {
	for _, levels := range []int{6, diff.MaxDepth} {
		src, dst := decoded[types.Report](t, nestedText(levels)), types.Report{}
		require.NoError(t, dst.Merge(src))
		require.NoError(t, dst.Merge(src))
		assert.Equal(t, src, dst)
	}
}

func TestInvalidValuesReportThePathAndKeepTheTarget(t *testing.T) {
	cycle := types.Report{}
	cycle["next"] = cycle
	for name, invalid := range map[string]any{"NaN": math.NaN(), "Inf": math.Inf(-1), "UTF-8": "\xff", "cycle": cycle} {
		t.Run(name, func(t *testing.T) {
			doc := object{"a": 2, "stats": object{"new": 1, "load": []any{invalid}}, "z": 2}
			report := types.Report{"a": 1, "stats": object{}}
			_, diffErr := types.Desire(doc).Diff(report)
			_, withNilErr := types.Desire(doc).DiffWithNil(report)
			_, patchErr := report.Patch(doc)
			_, lazyErr := json.Marshal(types.LazyValue{Value: doc})
			_, getErr := types.Get[any](doc, "stats")
			for _, err := range []error{diffErr, withNilErr, patchErr, lazyErr, getErr, report.Merge(doc)} {
				assert.ErrorAs(t, err, new(*diff.ValueError))
				assert.ErrorContains(t, err, "stats.load[0]")
			}
			assert.Equal(t, types.Report{"a": 1, "stats": object{}}, report)
		})
	}
}

func TestDeepNesting(t *testing.T) {
	text := []byte(nestedText(5000))
	assert.ErrorIs(t, json.Unmarshal(text, new(types.Desire)), types.ErrJSONLevelExceedsLimit)

	deep := decoded[object](t, string(text))
	_, err := types.Desire(deep).Diff(deep)
	assert.ErrorIs(t, err, types.ErrJSONLevelExceedsLimit)
	assert.ErrorIs(t, types.Report{}.Merge(deep), types.ErrJSONLevelExceedsLimit)
}
