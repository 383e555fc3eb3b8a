package jsonpatch_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/diff/jsonpatch"
)

func TestCreateJSON(t *testing.T) {
	for _, c := range []struct{ from, to, expected string }{
		{`{"a":1}`, `{"a":1.0}`, `[]`},
		{`null`, `{"":null}`, `[{"op":"add","path":"/","value":null}]`},
		{`{"a/~":[1,2,3]}`, `{"a/~":[1]}`, `[{"op":"remove","path":"/a~1~0/2"},{"op":"remove","path":"/a~1~0/1"}]`},
		{`{"n":9007199254740992}`, `{"n":9007199254740993}`, `[{"op":"replace","path":"/n","value":9007199254740993}]`},
	} {
		actual, err := jsonpatch.CreateJSON([]byte(c.from), []byte(c.to))
		require.NoError(t, err)
		assert.Equal(t, c.expected, string(actual))
	}
}

func TestFromChangesCopiesAndChecks(t *testing.T) {
	list := []any{"a"}
	patch, err := jsonpatch.FromChanges([]diff.Change{{Op: diff.Add, Path: "/list", New: list}})
	require.NoError(t, err)
	list[0] = "changed"
	assert.Equal(t, jsonpatch.Patch{{Op: jsonpatch.Add, Path: "/list", Value: []any{"a"}}}, patch)

	_, err = jsonpatch.FromChanges([]diff.Change{{}})
	assert.ErrorIs(t, err, jsonpatch.ErrMalformed)
}

func TestPatchUnderEncodingJSON(t *testing.T) {
	const first = `{"op":"copy","from":"","path":"/a"}`
	const text = `[` + first + `,{"op":"test","path":"/n","value":9007199254740993}]`
	var patch jsonpatch.Patch
	require.NoError(t, json.Unmarshal([]byte(text), &patch))
	require.ErrorIs(t, json.Unmarshal([]byte(`[{}]`), &patch), jsonpatch.ErrMalformed)
	actual, err := json.Marshal(patch)
	require.NoError(t, err)
	assert.Equal(t, text, string(actual))
	actual, err = json.Marshal(patch[0])
	require.NoError(t, err)
	assert.Equal(t, `{"op":"copy","path":"/a","from":"","value":null}`, string(actual))
}
