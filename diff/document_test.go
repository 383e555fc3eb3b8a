package diff_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
)

func parseDocument[T string | []byte](t testing.TB, text T) diff.Document {
	t.Helper()
	data := []byte(string(text))
	d, err := diff.Parse(data)
	require.NoError(t, err)
	clear(data)
	return d
}

// checkDocument requires that both the text and the index of d hold expected.
func checkDocument(t *testing.T, expected any, d diff.Document) {
	require.Equal(t, expected, parse(t, d.JSON()))
	require.ElementsMatch(t, listKeys(expected), slices.Collect(d.Keys()))
	var checkValue func(v any, path []string)
	checkValue = func(v any, path []string) {
		text, found := d.Get(formatPointer(path))
		require.True(t, found, "%q in %s", path, d)
		require.Equal(t, v, parse(t, text))
		clear(text)
		if len(path) == 6 {
			return
		}
		list, _ := v.([]any)
		for i, element := range list {
			checkValue(element, extend(path, strconv.Itoa(i)))
		}
		for _, key := range listKeys(v) {
			checkValue(getMember(v, key), extend(path, key))
		}
	}
	checkValue(expected, nil)
}

// checkDocumentLaws takes the texts of two objects, and their naive values.
func checkDocumentLaws(t *testing.T, a, b []byte, from, to object) {
	x, y := parseDocument(t, a), parseDocument(t, b)
	require.Equal(t, naiveBetween(from, to), parse(t, x.Between(y)))
	require.Equal(t, naivePending(from, to), parse(t, x.Pending(y)))
	require.Equal(t, len(naiveBetween(from, to)) == 0, x.Equal(y))

	replaced, err := x.Replace(b)
	require.NoError(t, err)
	require.True(t, replaced.Identical(y))
	checkDocument(t, naiveMerge(nil, to), replaced)

	merged, err := x.Merge(b)
	require.NoError(t, err)
	checkDocument(t, naiveMerge(from, to), merged)
	merged, err = merged.Merge(a)
	require.NoError(t, err)
	checkDocument(t, naiveMerge(naiveMerge(from, to), from), merged)

	patched, err := x.Patch(b)
	if require.Equal(t, to == nil, err != nil); err == nil {
		checkDocument(t, naivePatch(from, to), patched)
	}
	checkDocument(t, naiveMerge(nil, from), x)

	expected, conflictCount := naiveOptions{}.merge3(object{}, naiveMerge(nil, from), naiveMerge(nil, to), nil)
	text, conflicts, err := diff.Merge3JSON([]byte(`null`), a, b)
	require.NoError(t, err)
	require.Equal(t, expected, parse(t, text))
	require.Len(t, conflicts, conflictCount)
}

func TestZeroDocument(t *testing.T) {
	var d diff.Document
	checkDocument(t, object{}, d)
	assert.Equal(t, `{"a":1}`, string(d.Between(parseDocument(t, `{"a":1}`))))
	assert.Equal(t, "x{}", string(d.AppendJSON([]byte("x"))))
}

func TestGetFindsNothing(t *testing.T) {
	d := parseDocument(t, `{"a":[1,[2]],"e":[],"~2":1,"n":null}`)
	for _, pointer := range []string{"a", "/b", "/", "/a/2", "/a/-", "/a/01", "/a/+1", "/a/-1", "/a/0/0", "/a/1/1", "/e/0", "/~2", "/n/a"} {
		value, found := d.Get(pointer)
		assert.False(t, found, pointer)
		assert.Nil(t, value, pointer)
	}
}

func TestDocumentIsUnchangedAfterAnError(t *testing.T) {
	d := parseDocument(t, `{"a":["x"]}`)
	for _, write := range []func([]byte) (diff.Document, error){d.Merge, d.Patch, d.Replace} {
		for _, text := range []string{"{\"a\":[\"\xff\"]}", `{"a":["x"]}}`, `[]`} {
			result, err := write([]byte(text))
			assert.ErrorAs(t, err, new(*diff.SyntaxError))
			assert.True(t, result.Identical(d))
		}
	}
}

func TestDocumentAsField(t *testing.T) {
	const text = `{"State":{"id":9007199254740993}}`
	var holder struct{ State diff.Document }
	require.NoError(t, json.Unmarshal([]byte(text), &holder))
	encoded, err := json.Marshal(holder)
	require.NoError(t, err)
	assert.Equal(t, text, string(encoded))
	var buffer bytes.Buffer
	count, err := holder.State.WriteTo(&buffer)
	require.NoError(t, err)
	assert.Equal(t, []int{23, 23, 23}, []int{int(count), buffer.Len(), holder.State.Size()})
}

func TestConcurrentReaders(t *testing.T) {
	d := parseDocument(t, `{"l":[{"name":"a"},{"name":"b"}],"n":{"i":-1}}`)
	var group sync.WaitGroup
	for i := range 200 {
		group.Go(func() {
			src := `{"n":{"i":` + strconv.Itoa(i) + `}}`
			merged, err := d.Merge([]byte(src))
			assert.NoError(t, err)
			assert.Equal(t, src, string(d.Between(merged, diff.ByKey("name", "l"))))
		})
	}
	group.Wait()
}
