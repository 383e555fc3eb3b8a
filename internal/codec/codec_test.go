package codec_test

import (
	"bytes"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

type (
	Left struct {
		Clash, Shallow, Tagged int
		Own                    string `json:",omitempty"`
	}
	Right struct {
		Clash int
		Other int `json:"Tagged"`
	}
	hidden struct{ Promoted, K string }

	// allFields has a field for each of encoding/json's rules.
	allFields struct {
		Left
		*Right
		hidden
		Shallow string
		I8      int8
		I32     int32
		U64     uint64
		F32     float32
		F64     float64 `json:",omitempty"`
		B       bool
		S       string `json:"s"`
		Skipped string `json:"-"`
		Dash    string `json:"-,"` //nolint:staticcheck // the key is "-" on purpose
		Quoted  int    `json:"q,string"`
		QP      *bool  `json:"qp,string"`
		QS      string `json:"qs,string"`
		N       json.Number
		Raw     json.RawMessage
		RawP    *json.RawMessage
		Bytes   []byte
		Time    time.Time `json:",omitzero"`
		Addr    netip.Addr
		Any     any
		Err     error
		Pair    [2]int
		List    []allFields `json:",omitempty"`
		Next    *allFields
		Labels  map[string]string
		Doc     map[string]any
		Ints    map[int8]*Left
		Addrs   map[netip.Addr]bool
	}
)

var seeds = []string{
	`{"I8":-128,"I32":2147483647,"U64":18446744073709551615,"F32":0.1,"F64":0.1234567890123456789,"B":true,"S":"x"}`,
	`{"I32":5000000000}`, `{"I8":1.0}`, `{"U64":-0}`, `{"F32":1e39}`, `{"F64":1e400}`, `{"s":1}`, "{}\x00junk", `null`, `[]`,
	`{"Clash":1,"Shallow":"a","Tagged":2,"own":"o","Promoted":"p","\u212a":"kelvin","ſ":"long s","":1,"-":"d","Skipped":"no"}`,
	`{"q":"12","qp":"true","qs":"\"a\"","N":"1e3"}`, `{"q":"null","qp":"null","N":1.50}`, `{"q":" 1"}`, `{"q":1}`, `{"N":"x"}`,
	`{"Raw":null,"RawP":null}`, `{"Raw": [1, 1e400] ,"RawP":{"a":0.5e60},"unknown":[1e400,0.5e60]}`,
	`{"Bytes":"aGk=","Time":"2020-01-02T03:04:05+01:00","Addr":"::1"}`, `{"Bytes":[1,2]}`, `{"Bytes":"!"}`, `{"Addr":1}`, `{"Addr":null,"Time":null}`,
	`{"Any":{"a":[1,null,9007199254740993]},"Doc":{"a":1},"Doc":{"b":2},"Err":null}`, `{"Err":1}`,
	`{"Pair":[1,2,3],"List":[{"s":"a"},null],"List":[{"B":true}],"Next":{"Pair":[1],"List":[],"Next":null}}`,
	`{"Labels":{"":"","a":null,"\ud800\ud83d\ude00":"\ud800\ud83d\ude00"},"Ints":{"-1":{"Own":"x"},"2":null},"Addrs":{"10.0.0.1":true}}`,
	`{"Raw":[1],"Ints":{"300":null}}`, `{"Labels":{"a":1}}`,
	`{"I8":128}`, `{"I8":-0,"I64":-9007199254740992,"Since":"2020-01-02T03:04:05Z"}`, `{"I64":1e19}`, `{"I64":0.5}`, `{"Since":"x"}`, `{"Next":"x"}`,
	`{"Labels":{"cpu":"1","memory":"2"},"Next":{"Labels":{"cpu":"1","memory":null}}}`, `{"Next":{"S":"a"},"next":{"B":true},"NEXT":{"I8":1}}`,
}

func newPopulatedTarget() *allFields {
	return &allFields{
		Raw: json.RawMessage(`"the old text"`), S: "old", Right: &Right{Other: 1}, Any: &Left{Own: "old"}, List: []allFields{{S: "old"}}, Pair: [2]int{8, 9},
		Next: &allFields{B: true}, Labels: map[string]string{"a": "old"}, Doc: map[string]any{"a": "old"},
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if plain := newPopulatedTarget(); codec.Unmarshal(data, plain, jsonvalue.PlainNumbers) != nil {
			require.Equal(t, newPopulatedTarget(), plain, "an error changed the target")
		}
		for _, start := range []func() *allFields{func() *allFields { return new(allFields) }, newPopulatedTarget} {
			actual, expected := start(), start()
			err := codec.Unmarshal(data, actual, jsonvalue.LiteralNumbers)
			text := jsonscan.TrimBOM(data)
			dec := json.NewDecoder(bytes.NewReader(text))
			dec.UseNumber()
			accepted := json.Valid(text) && utf8.Valid(text) && dec.Decode(expected) == nil
			if err == nil {
				require.True(t, accepted, "only encoding/json rejects this")
				require.Equal(t, expected, actual)
				continue
			}
			require.Equal(t, start(), actual, "an error changed the target")
			require.True(t, !accepted || errors.Is(err, jsonscan.ErrTooDeep), "only the codec rejects this: %v", err)
		}
	})
}

// Reading a typed value as JSON, and converting it, must equal a round trip.
func FuzzConvert(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var value, expected, actual allFields
		if codec.Unmarshal(data, &value, jsonvalue.PlainNumbers) != nil {
			return
		}
		text, err := json.Marshal(value)
		if err != nil {
			return
		}
		plain, err := jsonvalue.Decode(text, jsonvalue.PlainNumbers)
		if errors.Is(err, jsonscan.ErrTooDeep) {
			return
		}
		same, err := jsonvalue.Equal(value, plain, 0)
		require.NoError(t, err)
		require.True(t, same, "%s", text)

		text, err = json.Marshal(plain)
		require.NoError(t, err)
		if codec.Unmarshal(text, &expected, jsonvalue.PlainNumbers) == nil {
			require.NoError(t, codec.Convert(plain, &actual))
			require.Equal(t, expected, actual)
		}
	})
}

// simple has only the shapes that Convert has fast paths for.
type simple struct {
	Left
	S      string
	B      bool
	I8     int8
	I64    int64
	Time   time.Time
	Since  *time.Time
	List   []simple
	Next   *simple
	Labels map[string]string
	Ints   map[string]*Left
}

func FuzzConvertSimple(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		plain, err := jsonvalue.Decode(data, jsonvalue.PlainNumbers)
		if err != nil {
			return
		}
		text, err := json.Marshal(plain)
		require.NoError(t, err)
		var expected, actual simple
		err = codec.Convert(plain, &actual)
		require.Equal(t, codec.Unmarshal(text, &expected, jsonvalue.PlainNumbers) == nil, err == nil, "%v", err)
		require.Equal(t, expected, actual)
	})
}

func TestConvertOrdersKeysThatDifferInCase(t *testing.T) {
	for range 50 {
		for _, actual := range []simple{{}, {B: true}} {
			require.NoError(t, codec.Convert(map[string]any{"S": "exact", "s": "last", "OWN": "first", "own": "last"}, &actual))
			require.Equal(t, []string{"last", "last"}, []string{actual.S, actual.Own})
		}
	}
}

func TestConvertReportsTheFirstErrorInKeyOrder(t *testing.T) {
	for _, earlier := range []string{"C", "B", "A"} {
		type letters struct{ C, B, A string }
		require.NoError(t, codec.Convert(map[string]any{earlier: "fine"}, new(letters)))
		err := codec.Convert(map[string]any{"A": 1.0, "B": 1.0, "C": 1.0}, new(letters))
		require.EqualError(t, err, "A: expected a string, found a number")
	}
}

func TestConvertFallsBackOnlyOnce(t *testing.T) {
	allocs := func(depth int) float64 {
		doc := map[string]any{"List": slices.Repeat([]any{map[string]any{"Labels": map[string]any{}}}, 2000)}
		for range depth {
			doc = map[string]any{"Next": doc, "S": "a", "s": "b"}
		}
		return testing.AllocsPerRun(3, func() { require.NoError(t, codec.Convert(doc, new(simple))) })
	}
	assert.Less(t, allocs(100), 2*allocs(1))
}

type failingUnmarshaler struct{}

var callCount int

func (*failingUnmarshaler) UnmarshalJSON([]byte) error {
	callCount++
	return errors.New("rejected")
}

func TestUnmarshalCallsAFailingMethodOnce(t *testing.T) {
	callCount = 0
	require.Error(t, codec.Unmarshal([]byte(`{"R":true}`), new(struct{ R failingUnmarshaler }), jsonvalue.PlainNumbers))
	assert.Equal(t, 1, callCount)
}

// Only the first 64 fields installed a bit in seenFields.
func TestConvertFillsWideStructs(t *testing.T) {
	var fields []reflect.StructField
	from := map[string]any{}
	for i := range 70 {
		name := fmt.Sprint("F", i)
		fields, from[name] = append(fields, reflect.StructField{Name: name, Type: reflect.TypeFor[int]()}), float64(i+1)
	}
	for range 2 {
		actual := reflect.New(reflect.StructOf(fields))
		require.NoError(t, codec.Convert(from, actual.Interface()))
		for i := range fields {
			require.EqualValues(t, i+1, actual.Elem().Field(i).Int())
		}
	}
}

func TestErrorsContainThePathAndNoValue(t *testing.T) {
	for text, expected := range map[string]string{
		`{"List":[{},{"I32":5000000000}]}`: "List[1].I32: the number is out of range for int32",
		`{"I8":1.5}`:                       "I8: expected an integer in digits",
		`{"Next":{"B":"s3cret"}}`:          "Next.B: expected true or false, found a string",
		`{"Labels":{"a.b":["s3cret"]}}`:    `Labels["a.b"]: expected a string, found an array`,
		`{"Time":"s3cret"}`:                "Time: not a valid time.Time",
		`{"Bytes":"s3cret!"}`:              "Bytes: expected base64",
		`{"U64":-1}`:                       "U64: the number is out of range for uint64",
		`{"F32":1e39}`:                     "F32: the number is out of range for float32",
		`{"Ints":{"300":null}}`:            "Ints.300: the number is out of range for int8",
		`{"Doc":[1]}`:                      "Doc: expected an object, found an array",
		`{"Addr":"s3cret"}`:                "Addr: not a valid netip.Addr",
		`{"q":"s3cret"}`:                   "q: expected a number, found a string",
		`"s3cret"`:                         "expected an object, found a string",
	} {
		assert.EqualError(t, codec.Unmarshal([]byte(text), new(allFields), jsonvalue.PlainNumbers), expected)
		assert.EqualError(t, codec.Convert(json.RawMessage(text), new(allFields)), expected)
	}
}

// legacyOnly is valid for encoding/json, but not under json/v2's error semantics.
type legacyOnly struct {
	Opaque struct{ _ int }
	List   []int `json:",string"` //nolint:staticcheck // invalid on purpose
	Times  []time.Time
	Any    any
}

func TestTypesThatOnlyEncodingJSONAccepts(t *testing.T) {
	for range 2 { // the second iteration uses the cached options
		var actual legacyOnly
		require.NoError(t, codec.Unmarshal([]byte(`{"Opaque":{},"List":[1],"Any":9007199254740993}`), &actual, jsonvalue.PlainNumbers))
		assert.Equal(t, legacyOnly{List: []int{1}, Any: json.Number("9007199254740993")}, actual)
		for text, expected := range map[string]string{
			`{"Opaque":{},"List":[1,"s3cret"]}`:     "List[1]: expected a number, found a string",
			`{"Opaque":{},"Times":[null,"s3cret"]}`: "Times[1]: not a valid time.Time",
		} {
			assert.EqualError(t, codec.Unmarshal([]byte(text), &actual, jsonvalue.PlainNumbers), expected)
		}
	}
}

func TestIntegersAreExactInEveryInterface(t *testing.T) {
	type namedAny any
	const number = json.Number("9007199254740993")
	var unnamed struct{ V []any }
	var named struct{ V []namedAny }
	for _, target := range []any{&unnamed, &named} {
		require.NoError(t, codec.Unmarshal([]byte(`{"V":[9007199254740993,1]}`), target, jsonvalue.PlainNumbers))
	}
	assert.Equal(t, []any{number, 1.0}, unnamed.V)
	assert.Equal(t, []namedAny{number, 1.0}, named.V)
}

func TestUnmarshalStrict(t *testing.T) {
	var actual simple
	require.NoError(t, codec.UnmarshalStrict([]byte(`{"S":"a","Labels":{"any":"key"}}`), &actual))
	require.ErrorIs(t, codec.UnmarshalStrict([]byte(`{"s":"b"}`), &actual), codec.ErrUnknownMember)
	err := codec.UnmarshalStrict([]byte(`{"S":"b","List":[{},{"Ints":{"7":{"typo":"s3cret"}}}]}`), &actual)
	assert.ErrorIs(t, err, codec.ErrUnknownMember)
	assert.EqualError(t, err, "List[1].Ints.7.typo: unknown object member name")
	assert.Equal(t, simple{S: "a", Labels: map[string]string{"any": "key"}}, actual)

	require.NoError(t, codec.Unmarshal([]byte(`{"Opaque":{}}`), new(legacyOnly), jsonvalue.PlainNumbers))
	err = codec.UnmarshalStrict([]byte(`{"Opaque":{"typo":1}}`), new(legacyOnly))
	assert.ErrorIs(t, err, codec.ErrUnknownMember)
	assert.EqualError(t, err, `unknown object member name "typo"`)
}

func TestErrorRestoresSharedMemory(t *testing.T) {
	type embedding struct {
		*simple
		Invalid bool
	}
	next, labels, backingArray := &simple{S: "old"}, map[string]string{"a": "old"}, []simple{{S: "old"}, {S: "spare"}}
	target := embedding{simple: &simple{S: "old", Next: next, Labels: labels, List: backingArray[:1]}}
	const members = `"S":"new","Next":{"S":"new"},"Labels":{"a":"new","b":"new"},"List":[{"S":"new"},{"S":"new"}]`
	require.Error(t, codec.Unmarshal([]byte(`{`+members+`,"Invalid":1}`), &target, jsonvalue.PlainNumbers))
	assert.Equal(t, []string{"old", "old"}, []string{target.S, next.S})
	assert.Equal(t, map[string]string{"a": "old"}, labels)
	assert.Equal(t, []simple{{S: "old"}, {S: "spare"}}, backingArray)

	require.NoError(t, codec.Unmarshal([]byte(`{`+members+`}`), &target, jsonvalue.PlainNumbers))
	assert.Equal(t, "new", next.S)
}

func TestInputLimitsApplyToTypedTargets(t *testing.T) {
	unmarshal := func(text string) error { return codec.Unmarshal([]byte(text), new(simple), jsonvalue.PlainNumbers) }
	nested := func(depth int) string {
		return `{"":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + `}`
	}
	assert.NoError(t, unmarshal("\ufeff"+nested(jsonscan.MaxDepth)))
	assert.ErrorIs(t, unmarshal(nested(jsonscan.MaxDepth+1)), jsonscan.ErrTooDeep)
	assert.ErrorIs(t, unmarshal("{\"S\":\"\xff\"}"), jsonscan.ErrInvalidUTF8)
	assert.EqualError(t, unmarshal(`{"S":"a"} s3cret`), "line 1, column 11 (offset 10): text after the end of the document")
}

type appendingUnmarshaler []string

func (a *appendingUnmarshaler) UnmarshalText(text []byte) error {
	*a = append(*a, string(text))
	return nil
}

func TestSecondAttemptStartsFromTheOriginalTarget(t *testing.T) {
	var actual struct {
		Texts  appendingUnmarshaler
		Legacy legacyOnly
	}
	require.NoError(t, codec.Unmarshal([]byte(`{"Texts":"a","Legacy":{"Opaque":{}}}`), &actual, jsonvalue.PlainNumbers))
	assert.Equal(t, appendingUnmarshaler{"a"}, actual.Texts)
}

func TestConvertRejectsNonFiniteFloats(t *testing.T) {
	for _, value := range []float64{math.NaN(), math.Inf(-1)} {
		assert.ErrorContains(t, codec.Convert([]any{value}, new([]float64)), "[0]: NaN and infinity")
	}
}

func TestInvalidTargets(t *testing.T) {
	var loop any
	loop = &loop
	for _, target := range []any{nil, 1, (*int)(nil), new(chan int), loop} {
		assert.Error(t, codec.Unmarshal([]byte(`1`), target, jsonvalue.PlainNumbers), "%v", reflect.TypeOf(target))
	}
}

func TestCachedUnknownKeysHideNoField(t *testing.T) {
	type pair struct{ A, B, C string }
	for _, c := range []struct {
		from     map[string]any
		expected pair
	}{
		{map[string]any{"A": "1", "x": 0.0}, pair{A: "1"}},
		{map[string]any{"x": 0.0, "y": 0.0}, pair{}},
		{map[string]any{"B": "2", "x": 0.0}, pair{B: "2"}},
		{map[string]any{"c": "3", "x": 0.0, "y": 0.0}, pair{C: "3"}},
		{map[string]any{"a": "1", "u": 0.0, "v": 0.0, "w": 0.0, "x": 0.0, "y": 0.0}, pair{A: "1"}},
	} {
		for range 2 {
			actual, err := codec.New[pair](c.from)
			require.NoError(t, err)
			require.Equal(t, c.expected, *actual)
		}
	}
}

func BenchmarkUnmarshal(b *testing.B) {
	const element = `{"S":"text","I64":12,"Labels":{"a":"b"}}`
	for name, text := range map[string][]byte{
		"small": []byte(`{"S":"a","Own":"12"}`),
		"large": []byte(`{"List":[` + strings.Repeat(element+",", 999) + element + `]}`),
	} {
		b.Run(name+"/codec", func(b *testing.B) {
			for b.Loop() {
				if err := codec.Unmarshal(text, new(simple), jsonvalue.PlainNumbers); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(name+"/jsonv2", func(b *testing.B) {
			for b.Loop() {
				if err := jsonv2.Unmarshal(text, new(simple)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
