package diff_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/fuzz"
)

// operation is one verb in its three implementations.
type operation struct {
	name  string
	maps  func(a, b object) (object, error)
	raw   func(a, b []byte) ([]byte, error)
	naive func(a, b object) object
}

var (
	between = operation{"Between", plain(diff.Between), plain(diff.BetweenJSON), naiveBetween}
	pending = operation{"Pending", plain(diff.Pending), plain(diff.PendingJSON), naivePending}
	patch   = operation{"Patch", diff.Patch, diff.PatchJSON, func(a, b object) object { return naivePatch(a, b).(object) }}
	merge   = operation{"Merge", func(a, b object) (object, error) { return a, diff.Merge(a, b) }, diff.MergeJSON, naiveMerge}

	operations = []operation{between, pending, patch, merge}
)

func plain[T any](op func(a, b T, opts ...diff.Option) (T, error)) func(a, b T) (T, error) {
	return func(a, b T) (T, error) { return op(a, b) }
}

func decode[T string | []byte](t testing.TB, text T) object {
	t.Helper()
	doc, err := diff.Decode([]byte(text))
	require.NoError(t, err)
	return doc
}

func parse[T string | []byte](t testing.TB, text T) any {
	t.Helper()
	v, ok := naiveParse([]byte(text))
	require.True(t, ok, "not JSON: %s", text)
	return v
}

// reparse brings a result into the naive form.
func reparse(t testing.TB, v any) any {
	t.Helper()
	text, err := json.Marshal(v)
	require.NoError(t, err)
	return parse(t, text)
}

// overwriteContainers fails on a value that is not plain, and overwrites every container,
// which shows in any input that shares one.
func overwriteContainers(t testing.TB, v any) {
	switch v := v.(type) {
	case object:
		for _, item := range v {
			overwriteContainers(t, item)
		}
		v["overwritten"] = true
	case []any:
		for i, item := range v {
			overwriteContainers(t, item)
			v[i] = "overwritten"
		}
	case nil, bool, string, float64, json.Number:
	default:
		t.Fatalf("the result holds a %T", v)
	}
}

// checkLaws takes any two texts.
func checkLaws(t *testing.T, a, b []byte) {
	x, aValid := naiveParse(a)
	y, bValid := naiveParse(b)
	same, err := diff.EqualJSON(a, b)
	require.Equal(t, aValid && bValid, err == nil, "EqualJSON: %v", err)
	if err == nil {
		require.Equal(t, reflect.DeepEqual(x, y), same)
		actual, err := diff.PatchJSON(a, b)
		require.NoError(t, err)
		require.Equal(t, naivePatch(x, y), parse(t, actual))
	}

	from, aIsObject := x.(object)
	to, bIsObject := y.(object)
	aValid, bValid = aValid && (aIsObject || x == nil), bValid && (bIsObject || y == nil)
	_, err = diff.Decode(a)
	require.Equal(t, aValid, err == nil, "Decode: %v", err)
	if !aValid || !bValid {
		for _, op := range []operation{between, pending, merge} {
			_, err := op.raw(a, b)
			require.ErrorAs(t, err, new(*diff.SyntaxError), op.name)
		}
		return
	}
	same, err = diff.Equal(decode(t, a), decode(t, b))
	require.NoError(t, err)
	require.Equal(t, len(naiveBetween(from, to)) == 0, same)
	for _, op := range operations {
		checkOperation(t, op, a, b, op.naive(from, to))
	}
	checkDocumentLaws(t, a, b, from, to)
	require.NoError(t, fuzz.CheckDiffLaws(a, b))
}

func checkOperation(t *testing.T, op operation, a, b []byte, expected object) {
	left, right := decode(t, a), decode(t, b)
	actual, err := op.maps(left, right)
	require.NoError(t, err)
	require.Equal(t, expected, reparse(t, actual), op.name)
	overwriteContainers(t, actual)
	require.Equal(t, decode(t, b), right, "%s changed or shares its second input", op.name)
	if op.name != merge.name {
		require.Equal(t, decode(t, a), left, "%s changed or shares its first input", op.name)
	}

	if op.name == patch.name && parse(t, b) == nil {
		return // on text, a null patch replaces the document
	}
	aCopy, bCopy := bytes.Clone(a), bytes.Clone(b)
	text, err := op.raw(aCopy, bCopy)
	require.NoError(t, err)
	require.Equal(t, expected, parse(t, text), "%sJSON", op.name)
	clear(text)
	require.Equal(t, [][]byte{a, b}, [][]byte{aCopy, bCopy})
}

func randomPair(seed uint64) (a, b []byte) { return fuzz.New(int64(seed), fuzz.Wild).AwkwardPair() }

func TestLaws(t *testing.T) {
	for seed := range uint64(1500) {
		a, b := randomPair(seed)
		if !t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { checkLaws(t, a, b) }) {
			t.Fatalf("a: %s\nb: %s", a, b)
		}
	}
}

// These cover the fast paths for keys with a common prefix and for lists of versions.
func TestLawsOnSimilarKeys(t *testing.T) {
	docs := []string{
		`{"":1,"a":1,"a\u0000":2,"abcdefgh":3,"abcdefgh1":4,"abcdefgh2":5,"é":6}`,
		`{"a\u0000":1,"abcdefgh1":4,"abcdefgh1":7,"abcdefgh3":5,"z":0}`,
		`{"":2,"":3,"\u0061":1,"abcdefgh2":6,"abcdefgh":3}`,
		`{"l":[{"name":"a","version":"1"}]}`, `{"l":[{"name":"a","version":"2"}]}`, `{"l":[{"name":"b","version":"1"}]}`,
		`{"l":[{"name":"a","version":1}]}`, `{"l":[{"other":"a","version":"1"}]}`, `{"l":[{"name":"a","version":"1","z":0}]}`,
	}
	for _, a := range docs {
		for _, b := range docs {
			checkLaws(t, []byte(a), []byte(b))
		}
	}
}

func FuzzText(f *testing.F) {
	for seed := range uint64(40) {
		a, b := randomPair(seed)
		f.Add(a, b)
	}
	f.Add([]byte(`12`), []byte(`123`))
	f.Add([]byte("\ufeffnull"), []byte(`{"a":[1,]}`))
	longExponent := regexp.MustCompile(`[eE][-+]?\d{4}`) // too slow for big.Rat
	f.Fuzz(func(t *testing.T, a, b []byte) {
		if !longExponent.Match(a) && !longExponent.Match(b) {
			checkLaws(t, a, b)
		}
	})
}

func FuzzRelatedDocuments(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(func(t *testing.T, seed uint64) {
		a, b := randomPair(seed)
		checkLaws(t, a, b)
	})
}
