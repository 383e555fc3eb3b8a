package types_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

func lazyJSON(text string) *types.LazyValue {
	v := new(types.LazyValue)
	v.SetJSON([]byte(text))
	return v
}

func TestMessageWireForm(t *testing.T) {
	assert.Equal(t, `{"kind":"","meta":null,"content":null}`, encoded(t, types.Message{}))

	const text = `{"kind":"report","meta":{"node":"n1"},"content":{"z":[true,null],"a":9007199254740993}}`
	assert.Equal(t, text, encoded(t, decoded[types.Message](t, text)))
	var m types.Message
	require.NoError(t, types.Unmarshal([]byte(text), &m))
	assert.Equal(t, text, encoded(t, m))
}

func TestContentOutlivesTheDecoderBuffer(t *testing.T) {
	const count = 1000
	var stream strings.Builder
	for i := range count {
		fmt.Fprintf(&stream, `{"content":{"n":%d}} {"n":%[1]d}`, i)
	}
	dec := json.NewDecoder(strings.NewReader(stream.String()))
	messages, variables := make([]types.Message, count), make([]types.VariableValue, count)
	for i := range count {
		require.NoError(t, dec.Decode(&messages[i]))
		require.NoError(t, dec.Decode(&variables[i]))
	}
	for i := range count {
		var fromMessage, fromVariable struct{ N int }
		require.NoError(t, messages[i].Content.Unmarshal(&fromMessage))
		require.NoError(t, variables[i].Unmarshal(&fromVariable))
		require.Equal(t, []int{i, i}, []int{fromMessage.N, fromVariable.N})
	}
}

func TestLastWriteWins(t *testing.T) {
	lazy := decoded[types.LazyValue](t, `"old"`)
	lazy.Value = "new"
	assert.Equal(t, `"new"`, encoded(t, lazy))
	assert.Nil(t, lazy.GetJSON())
	var actual string
	require.NoError(t, lazy.Unmarshal(&actual))
	assert.Equal(t, "new", actual)
	lazy.SetJSON([]byte(`"newer"`))
	assert.Equal(t, `"newer"`, encoded(t, lazy))

	variable := decoded[types.VariableValue](t, `"old"`)
	variable.Value = "new"
	assert.Equal(t, `"new"`, encoded(t, variable))
	require.NoError(t, json.Unmarshal([]byte(`"newer"`), &variable))
	assert.Equal(t, types.VariableValue{Data: []byte(`"newer"`)}, variable)
}

func TestLazyValueSharesNoMemory(t *testing.T) {
	text := []byte(`[1]`)
	var v types.LazyValue
	v.SetJSON(text)
	marshalled, err := v.MarshalJSON()
	require.NoError(t, err)
	text[1], v.GetJSON()[1], marshalled[1] = '2', '3', '4'
	assert.Equal(t, `[1]`, string(v.GetJSON()))

	list := []any{"a"}
	actual, err := types.As[[]any](types.LazyValue{Value: list})
	require.NoError(t, err)
	list[0] = "changed"
	assert.Equal(t, []any{"a"}, actual)
}

func TestNoContentLeavesTheTarget(t *testing.T) {
	actual := object{"a": 1}
	require.NoError(t, new(types.LazyValue).Unmarshal(&actual))
	require.NoError(t, new(types.LazyValue).ExactUnmarshal(&actual))
	require.NoError(t, types.VariableValue{}.Unmarshal(&actual))
	assert.Equal(t, object{"a": 1}, actual)
	assert.Equal(t, `null`, encoded(t, types.VariableValue{}))
}

func TestLazyNumbers(t *testing.T) {
	for _, v := range []*types.LazyValue{
		lazyJSON("\ufeff" + `{"big":9007199254740993,"small":1}`),
		{Value: map[string]int64{"big": 1<<53 + 1, "small": 1}},
	} {
		var plain, exact types.Report
		require.NoError(t, v.Unmarshal(&plain))
		require.NoError(t, v.ExactUnmarshal(&exact))
		assert.Equal(t, types.Report{"big": beyondFloat, "small": 1.0}, plain)
		assert.Equal(t, types.Report{"big": beyondFloat, "small": json.Number("1")}, exact)
	}
}

func TestInvalidContent(t *testing.T) {
	for _, text := range []string{`{"a":1} junk`, "{\"a\":1}\x00junk", `{"a":`, "{\"a\":\"\xff\"}", nestedText(5000)} {
		v := lazyJSON(text)
		_, marshalErr := json.Marshal(v)
		var actual object
		for _, err := range []error{
			marshalErr, v.Unmarshal(&actual), v.ExactUnmarshal(&actual), types.VariableValue{Data: []byte(text)}.Unmarshal(&actual),
		} {
			assert.ErrorAs(t, err, new(*diff.SyntaxError))
		}
		assert.Nil(t, actual)
	}
}

func TestCyclicContent(t *testing.T) {
	lazy, variable, message := new(types.LazyValue), new(types.VariableValue), new(types.Message)
	lazy.Value, variable.Value, message.Content.Value = lazy, variable, message
	for _, v := range []any{lazy, variable, message} {
		_, err := json.Marshal(v)
		assert.ErrorIs(t, err, diff.ErrTooDeep)
		_, err = types.As[any](types.LazyValue{Value: v})
		assert.ErrorIs(t, err, diff.ErrTooDeep)
	}
}

func TestConcurrentReads(t *testing.T) {
	const text = `{"name":"a"}`
	var wg sync.WaitGroup
	for _, v := range []interface {
		json.Marshaler
		Unmarshal(any) error
	}{lazyJSON(text), &types.LazyValue{Value: app{Name: "a"}}, &types.VariableValue{Value: app{Name: "a"}}} {
		for range 4 {
			wg.Go(func() {
				var actual app
				assert.NoError(t, v.Unmarshal(&actual))
				assert.Equal(t, app{Name: "a"}, actual)
				marshalled, err := v.MarshalJSON()
				assert.NoError(t, err)
				assert.Equal(t, text, string(marshalled))
			})
		}
	}
	wg.Wait()
}
