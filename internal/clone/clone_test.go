package clone_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/internal/clone"
)

func TestDocumentKeepsTypesAndSharesNothing(t *testing.T) {
	document := func() map[string]any {
		return map[string]any{
			"nil map": map[string]any(nil), "nil list": []any(nil), "empty": []any{}, "int": 1,
			"list": []any{map[string]any{"a": "b"}, []string{"c"}},
		}
	}
	original := document()
	copied := clone.Of(original)
	assert.Equal(t, original, copied)
	list := copied["list"].([]any)
	clear(list[0].(map[string]any))
	clear(list[1].([]string))
	clear(list)
	assert.Equal(t, document(), original)
}

func TestEmbeddedUnexportedStruct(t *testing.T) {
	type inner struct{ List []int }
	type outer struct{ inner }
	original := outer{inner{[]int{1}}}
	clone.Of(original).List[0] = 2
	assert.Equal(t, []int{1}, original.List)
}

func TestDeepSubslicesKeepTheirLengths(t *testing.T) {
	list := []int{1, 2}
	var v any = [][]int{list[:1], list}
	for range 50 { // past the depth at which references are tracked
		v = []any{v}
	}
	assert.Equal(t, v, clone.Of(v))
}

func TestCycles(t *testing.T) {
	object := map[string]any{}
	object["self"], object["list"] = object, []any{object}
	copied := clone.Of(object)
	clear(object)
	for range 100 {
		copied = copied["self"].(map[string]any)
	}
	assert.Len(t, copied, 2)

	type ring struct{ Next [1]*ring }
	first := new(ring)
	first.Next[0] = first
	r := clone.Of(first)
	for range 100 {
		r = r.Next[0]
		assert.NotSame(t, first, r)
	}
}
