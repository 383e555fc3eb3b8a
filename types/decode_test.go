package types_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

type settings struct {
	Name  string  `json:"name"`
	Ports []int32 `json:"ports"`
	Key   []byte  `json:"key"`
	Extra any     `json:"extra"`
}

func TestUnmarshal(t *testing.T) {
	var actual settings
	text := "\ufeff" + `{"name":"a","name":"b","ports":[80],"key":"aGk=","extra":[9007199254740993,1]}`
	require.NoError(t, types.Unmarshal([]byte(text), &actual))
	assert.Equal(t, settings{"b", []int32{80}, []byte("hi"), []any{beyondFloat, 1.0}}, actual)

	assert.Error(t, types.Unmarshal([]byte(`{}`), actual))
	assert.Error(t, types.Unmarshal([]byte(`{}`), nil))
}

func TestTypeMismatchReportsThePathAndKeepsTheTarget(t *testing.T) {
	for _, c := range []struct{ member, path, secret string }{
		{`"ports":[1,5000000000]`, "ports[1]", "5000000000"},
		{`"ports":"hunter2"`, "ports", "hunter2"},
		{`"key":"hunter2!"`, "key", "hunter2"},
	} {
		text := `{"name":"new",` + c.member + `}`
		target := settings{Name: "old", Ports: []int32{7}}
		unmarshalErr := types.Unmarshal([]byte(text), &target)
		assert.Equal(t, settings{Name: "old", Ports: []int32{7}}, target)
		fromLazy, asErr := types.As[settings](*lazyJSON(text))
		assert.Zero(t, fromLazy)
		fromKey, getErr := types.Get[settings](object{"x": decoded[object](t, text)}, "x")
		assert.Zero(t, fromKey)

		for err, path := range map[error]string{unmarshalErr: c.path, asErr: c.path, getErr: "x." + c.path} {
			var valueErr *diff.ValueError
			require.ErrorAs(t, err, &valueErr)
			assert.Equal(t, path, valueErr.Path())
			assert.NotContains(t, err.Error(), c.secret)
		}
	}
}

func TestGet(t *testing.T) {
	expected := []app{{Name: "a"}}
	for _, doc := range []types.Report{
		{"apps": expected},
		{"apps": []any{map[any]any{"name": "a"}}},
		decoded[types.Report](t, `{"apps":[{"name":"a"}]}`),
	} {
		actual, err := types.Get[[]app](doc, "apps")
		require.NoError(t, err)
		require.Equal(t, []app{{Name: "a"}}, actual)
		actual[0].Name = "changed"
		assert.Equal(t, "a", expected[0].Name)
	}

	id, err := types.Get[int64](types.Desire{"id": beyondFloat}, "id")
	require.NoError(t, err)
	assert.Equal(t, int64(1<<53+1), id)
}

// An empty list of apps means "uninstall all", so nothing else may read as one.
func TestGetDistinguishesEmptyNullAbsentAndInvalid(t *testing.T) {
	doc := decoded[types.Desire](t, `{"empty":[],"null":null,"invalid":[{"name":"a"},{"version":2}]}`)
	actual, err := types.Get[[]app](doc, "empty")
	require.NoError(t, err)
	assert.Equal(t, []app{}, actual)

	actual, err = types.Get[[]app](doc, "null")
	require.NoError(t, err)
	assert.Nil(t, actual)

	actual, err = types.Get[[]app](doc, "absent")
	assert.ErrorIs(t, err, types.ErrKeyNotFound)
	assert.Nil(t, actual)

	actual, err = types.Get[[]app](doc, "invalid")
	assert.ErrorContains(t, err, "invalid[1].version")
	assert.Nil(t, actual)
}
