package jsoniterext_test

import (
	"bytes"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	jsoniter "github.com/json-iterator/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/jsoniterext"
)

func Example() {
	json := jsoniterext.Config

	var port types.ContainerPort
	fmt.Println(json.Unmarshal([]byte(`{"hostPort":5000000000}`), &port))
	// Output: hostPort: the number is out of range for int32
}

type record struct {
	I32     int32
	U8      uint8
	Keys    map[int32]string
	Any     any
	Desire  types.Desire
	Message *types.Message
}

func FuzzDecodingEqualsTypesUnmarshal(f *testing.F) {
	for _, seed := range []string{
		`{"I32":5000000000}`, `{"U8":256}`, `{"Keys":{"5000000000":""}}`, `{"i32":-7,"Any":[9007199254740993,1]}`,
		`{"Desire":{"id":9007199254740993},"Message":{"content":[1]}}`, "\ufeff{}", `{"U8":1} x`, "{\"Any\":\"\xff\"}", ` null `, `1`, `{"Any":`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var expected, fromBytes, fromString, fromStream record
		expectedErr := types.Unmarshal(data, &expected)
		require.Equal(t, expectedErr, jsoniterext.Config.Unmarshal(data, &fromBytes))
		require.Equal(t, expectedErr, jsoniterext.Config.UnmarshalFromString(string(data), &fromString))
		require.Equal(t, []record{expected, expected}, []record{fromBytes, fromString})

		if json.Valid(data) && jsoniter.Valid(append(data, ' ')) { // json-iterator cannot skip some numbers, such as 0.5e60
			err := jsoniterext.Config.NewDecoder(iotest.OneByteReader(bytes.NewReader(data))).Decode(&fromStream)
			require.Equal(t, expectedErr == nil, err == nil, "%v", err)
			require.Equal(t, expected, fromStream)
		}
	})
}

func TestDecoderReadsConsecutiveValues(t *testing.T) {
	dec := jsoniterext.Config.NewDecoder(strings.NewReader(`{"Any":9007199254740993} {"I32":5000000000}`))
	var actual record
	require.NoError(t, dec.Decode(&actual))
	assert.EqualError(t, dec.Decode(&actual), "I32: the number is out of range for int32")
	assert.Equal(t, record{Any: json.Number("9007199254740993")}, actual)
}

func TestDocumentsEncodeIdenticallyInEveryLibrary(t *testing.T) {
	type member struct {
		Count int `json:"count,omitempty"`
		Bytes [2]byte
	}
	document := map[string]any{
		"apps": []types.AppInfo(nil), "id": json.Number("9007199254740993"), "labels": map[string]string(nil),
		"member": member{}, "sysapps": []types.AppInfo{},
	}
	const text = `{"apps":null,"id":9007199254740993,"labels":null,"member":{"Bytes":[0,0]},"sysapps":[]}`
	for expected, values := range map[string][]any{
		text: {
			types.Desire(document), types.Report(document), types.Delta(document), types.EventReport(document),
			types.LazyValue{Value: document}, types.VariableValue{Value: document}, types.VariableValue{Data: []byte(text)},
		},
		"null": {types.Desire(nil), types.Report(nil), types.Delta(nil), types.EventReport(nil), types.LazyValue{}, types.VariableValue{}},
	} {
		for name, marshal := range map[string]func(any) ([]byte, error){
			"encoding/json": json.Marshal, "json/v2": func(v any) ([]byte, error) { return jsonv2.Marshal(v) },
			"json-iterator": jsoniter.ConfigCompatibleWithStandardLibrary.Marshal, "Config": jsoniterext.Config.Marshal,
		} {
			for _, value := range values {
				actual, err := marshal(value)
				require.NoError(t, err)
				assert.Equal(t, expected, string(actual), "%T under %s", value, name)
			}
		}
	}
}
