package jsonvalue_test

import (
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/types"
)

type (
	streamMarshaler  struct{ N int }
	pointerMarshaler struct{ N int }
	textAppender     int
	textString       string
	textByte         byte
	zeroWhenOdd      struct{ N int }
	pointerZero      struct{ N int }
	mapMarshaler     map[string]int
	failingMarshaler struct{}
	namedAny         any

	Embedded   struct{ A, E string }
	unexported struct{ U int }
	embedding  struct {
		Embedded `json:",inline"`
		unexported
		B int `json:"b,omitempty"`
	}
	conflicting struct {
		Embedded
		*unexported
		A bool
	}
)

func (m streamMarshaler) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteToken(jsontext.String(fmt.Sprint("stream ", m.N)))
}
func (streamMarshaler) MarshalJSON() ([]byte, error)       { return []byte(`"lower precedence"`), nil }
func (m *pointerMarshaler) MarshalJSON() ([]byte, error)   { return json.Marshal([]int{m.N}) }
func (a textAppender) AppendText(b []byte) ([]byte, error) { return fmt.Append(b, "n", int(a)), nil }
func (s textString) MarshalText() ([]byte, error)          { return []byte("text " + s), nil }
func (b *textByte) MarshalText() ([]byte, error)           { return fmt.Append(nil, byte(*b)), nil }
func (z zeroWhenOdd) IsZero() bool                         { return z.N%2 != 0 }
func (z *pointerZero) IsZero() bool                        { return z.N%2 != 0 }
func (m mapMarshaler) MarshalJSON() ([]byte, error)        { return json.Marshal(len(m)) }
func (failingMarshaler) MarshalJSON() ([]byte, error)      { return nil, errors.New("s3cret") }

var (
	leafValues = []any{
		"", false, int8(0), int64(0), uint64(0), byte(0), float32(0), 0.0, json.Number(""), time.Time{}, time.Second, netip.Addr{},
		streamMarshaler{}, pointerMarshaler{}, textAppender(0), textString(""), textByte(0), zeroWhenOdd{}, pointerZero{},
		mapMarshaler{}, Embedded{}, embedding{}, conflicting{}, types.Desire{}, types.LazyValue{}, types.Secret{}, map[string]string{},
	}
	keyValues  = []any{"", "", int8(0), uint64(0), textString(""), textAppender(0)}
	tagNames   = []string{"", "", "", "", "a", "A", "b", "E", "x.y", "-", "é", "a b", "'q'"}
	tagOptions = []string{"", "", "", ",omitempty", ",omitempty", ",omitzero", ",omitzero,omitempty", ",string", ",embed", ",inline", ",case:strict", ","}
)

// generator builds random types and values.
type generator struct{ *rand.Rand }

func choose[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) newType(depth int) reflect.Type {
	switch n := g.IntN(12); {
	case depth == 0 || n > 7:
		return reflect.TypeOf(choose(g, leafValues...))
	case n == 0:
		return reflect.PointerTo(g.newType(depth - 1))
	case n == 1:
		return reflect.SliceOf(g.newType(depth - 1))
	case n == 2:
		return reflect.ArrayOf(g.IntN(3), g.newType(depth-1))
	case n == 3:
		return reflect.MapOf(reflect.TypeOf(choose(g, keyValues...)), g.newType(depth-1))
	case n == 4:
		return choose(g, reflect.TypeFor[any](), reflect.TypeFor[namedAny]())
	}
	fields := make([]reflect.StructField, g.IntN(4))
	for i := range fields {
		tag := fmt.Sprintf("json:%q", choose(g, tagNames...)+choose(g, tagOptions...))
		fields[i] = reflect.StructField{Name: string(rune('A' + i)), Type: g.newType(depth - 1), Tag: reflect.StructTag(tag)}
		if i == 0 && g.IntN(5) == 0 {
			fields[i].Name, fields[i].Anonymous = "Embedded", true
			fields[i].Type = choose(g, reflect.TypeFor[Embedded](), reflect.TypeFor[*Embedded]())
		}
	}
	return reflect.StructOf(fields)
}

func (g generator) newValue(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	switch kind := t.Kind(); {
	case g.IntN(5) == 0:
	case t == reflect.TypeFor[json.Number]():
		v.SetString(choose(g, "1.50", "9007199254740993"))
	case t == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Unix(g.Int64N(1<<32), 5).UTC()))
	case kind == reflect.String:
		v.SetString(choose(g, "a", "A", "<é>", "1"))
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(choose[int64](g, 1, 2, -1, math.MaxInt64))
	case v.CanUint():
		v.SetUint(choose[uint64](g, 1, math.MaxUint64))
	case v.CanFloat():
		v.SetFloat(choose(g, 0.1, 3, 1e30, math.Copysign(0, -1)))
	case kind == reflect.Pointer:
		v.Set(g.newValue(t.Elem()).Addr())
	case kind == reflect.Interface:
		v.Set(g.newValue(g.newType(1)))
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range g.IntN(3) {
			v.SetMapIndex(g.newValue(t.Key()), g.newValue(t.Elem()))
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				field.Set(g.newValue(field.Type()))
			}
		}
	default:
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(t, g.IntN(3), 2))
		}
		for _, element := range v.Seq2() {
			element.Set(g.newValue(t.Elem()))
		}
	}
	return v
}

// compareWithEncodingJSON checks the encoding and decoding of one generated type.
func compareWithEncodingJSON(t *testing.T, seed uint64) {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	valueType := g.newType(3)
	v := g.newValue(valueType)
	for _, source := range []any{v.Interface(), v.Addr().Interface()} {
		text, expectedErr := json.Marshal(source)
		actual, err := jsonvalue.Copy(source, 0)
		require.Equal(t, expectedErr == nil, err == nil, "seed %d, %T: %v, %v", seed, source, expectedErr, err)
		if err != nil {
			continue
		}
		expected, err := jsonvalue.Decode(text, jsonvalue.PlainNumbers)
		require.NoError(t, err)
		require.Equal(t, expected, actual, "seed %d, %T", seed, source)

		text, err = json.Marshal(expected) // with sorted keys, as Convert reads them
		require.NoError(t, err)
		standard, decoded, converted := reflect.New(valueType).Interface(), reflect.New(valueType).Interface(), reflect.New(valueType).Interface()
		expectedErr = json.Unmarshal(text, standard)
		err = codec.Unmarshal(text, decoded, jsonvalue.PlainNumbers)
		require.Equal(t, expectedErr == nil, err == nil, "seed %d, %T: %v, %v", seed, source, expectedErr, err)
		if strings.Contains(fmt.Sprintf("%T", source), ",embed") {
			source = expected // an embedded map can repeat a field's name, and decoding reads both members
		}
		require.Equal(t, err == nil, codec.Convert(source, converted) == nil, "seed %d, %T", seed, source)
		if err == nil {
			require.JSONEq(t, mustMarshal(t, standard), mustMarshal(t, decoded), "seed %d, %T", seed, source)
			require.JSONEq(t, mustMarshal(t, decoded), mustMarshal(t, converted), "seed %d, %T", seed, source)
		}
	}
}

func mustMarshal(t *testing.T, v any) string {
	text, err := json.Marshal(v)
	require.NoError(t, err)
	return string(text)
}

func TestGeneratedTypesMatchEncodingJSON(t *testing.T) {
	for seed := range uint64(5000) {
		compareWithEncodingJSON(t, seed)
	}
}

func FuzzGeneratedTypesMatchEncodingJSON(f *testing.F) {
	f.Add(uint64(math.MaxUint64))
	f.Fuzz(compareWithEncodingJSON)
}

// quotedStruct has no fast path, because of the string option.
type quotedStruct struct {
	N     int64 `json:"n,string"`
	Value any   `json:"value"`
}

func TestYAMLMapsInsideAnyStruct(t *testing.T) {
	actual, err := jsonvalue.Copy(quotedStruct{1, map[any]any{8080: map[any]any{true: 1.5}}}, 0)
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"n": "1", "value": map[string]any{"8080": map[string]any{"true": 1.5}}}, actual)
}

func TestInvalidValuesReportTheirPath(t *testing.T) {
	for message, invalid := range map[string]any{
		"NaN and infinity":     math.NaN(),
		"invalid UTF-8":        "s3cret\xff",
		"has no JSON encoding": make(chan int),
		"encod":                failingMarshaler{},
		"two map keys encode":  map[any]any{1: 1, "1": 2},
		"cannot be a JSON key": map[any]any{[1]int{}: 1},
	} {
		for path, v := range map[string]any{"value.0[1]": []any{0, invalid}, "value.0[0]": []any{invalid}, "value.0.b": map[string]any{"a": 1, "b": invalid}} {
			v = map[string]any{"0": v}
			for _, source := range []any{quotedStruct{Value: v}, map[string]any{"value": v}} {
				_, err := jsonvalue.Marshal(source)
				require.ErrorContains(t, err, path)
				assert.ErrorContains(t, err, message)
				assert.NotContains(t, err.Error(), "s3cret")
			}
		}
	}
}

func TestCyclesExceedTheDepthLimit(t *testing.T) {
	var pointer any
	pointer = &pointer
	lazy, desire, structure := new(types.LazyValue), types.Desire{}, new(quotedStruct)
	lazy.Value, desire["self"], structure.Value = lazy, desire, types.LazyValue{Value: structure}
	for _, cycle := range []any{pointer, lazy, desire, structure} {
		for _, source := range []any{cycle, quotedStruct{Value: cycle}} {
			_, err := jsonvalue.Marshal(source)
			assert.ErrorIs(t, err, jsonscan.ErrTooDeep)
		}
	}
}

func TestDepthLimitCountsTypedValues(t *testing.T) {
	for _, source := range []any{quotedStruct{}, Embedded{}, []int{}, map[string]int{}, json.RawMessage(`[]`)} {
		_, err := jsonvalue.Copy(source, jsonscan.MaxDepth-1)
		assert.NoError(t, err)
		_, err = jsonvalue.Copy(source, jsonscan.MaxDepth)
		assert.ErrorIs(t, err, jsonscan.ErrTooDeep, "%T", source)
	}
}

func TestDocumentsAreNotEncoded(t *testing.T) {
	var desire any = types.Desire{"apps": []any{"a", "b"}}
	assert.LessOrEqual(t, testing.AllocsPerRun(10, func() { _, _ = jsonvalue.Shallow(desire, 0) }), 1.0)
}

type marshalerFunc func() ([]byte, error)

func (f marshalerFunc) MarshalJSON() ([]byte, error) { return f() }

func TestSecretsKeepTheirDataWhileALoggerEncodes(t *testing.T) {
	var actual any
	var err error
	slog.New(slog.NewJSONHandler(io.Discard, nil)).Info("", "value", marshalerFunc(func() ([]byte, error) {
		secret := types.SecretString("s3cret")
		actual, err = jsonvalue.Copy([]any{secret, types.LazyValue{Value: secret}, quotedStruct{Value: secret}}, 0)
		return []byte("null"), nil
	}))
	require.NoError(t, err)
	assert.Equal(t, []any{"s3cret", "s3cret", map[string]any{"n": "0", "value": "s3cret"}}, actual)
}
