package diff_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/diff/jsonpatch"
)

func formatPointer(path []string) (pointer string) {
	for _, segment := range path {
		pointer += "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(segment)
	}
	return pointer
}

// generator uses few keys and values, so that documents and patterns often coincide.
type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) newObject(depth int) object {
	members := object{}
	for range g.IntN(4) {
		members[pick(g, "a", "b", "t", "x/~<")] = g.newValue(depth - 1)
	}
	return members
}

func (g generator) newValue(depth int) any {
	switch kind := g.IntN(5); {
	case depth > 0 && kind == 0:
		return g.newObject(depth)
	case depth > 0 && kind <= 2:
		list := make([]any, g.IntN(5))
		for i := range list {
			if list[i] = g.newValue(depth - 1); kind == 1 {
				list[i] = g.newItem(depth - 1)
			}
		}
		return list
	}
	return pick[any](g, nil, true, "", "s", 0.0, 1.0, json.Number("9007199254740993"))
}

func (g generator) newItem(depth int) object {
	item := g.newObject(depth)
	item["name"] = pick[any](g, "p", "q", "r", "s", "1", 1.0)
	return item
}

// edit returns a changed copy of v.
func (g generator) edit(v any) any {
	switch v := v.(type) {
	case object:
		edited := maps.Clone(v)
		for _, key := range listKeys(v) {
			if key != "name" && g.IntN(8) == 0 {
				delete(edited, key)
			} else if key != "name" {
				edited[key] = g.edit(v[key])
			}
		}
		if g.IntN(5) == 0 {
			maps.Copy(edited, g.newObject(2))
		}
		return edited
	case []any:
		edited := []any{}
		for _, item := range v {
			if g.IntN(10) == 0 {
				edited = append(edited, g.newItem(1))
			}
			if g.IntN(10) > 0 {
				edited = append(edited, g.edit(item))
			}
		}
		if g.IntN(4) == 0 {
			slices.Reverse(edited)
		}
		return edited
	}
	return pick(g, v, v, v, v, g.newValue(1))
}

func (g generator) newPatterns(count int) (patterns [][]string) {
	for range count {
		var pattern []string
		for range 1 + g.IntN(3) {
			pattern = append(pattern, pick(g, "a", "b", "x/~<", "*", "*", "0"))
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

func (g generator) encode(t *testing.T, v any) []byte {
	text, err := json.Marshal(v)
	if g.IntN(4) == 0 {
		text, err = json.MarshalIndent(v, "", " ")
	}
	require.NoError(t, err)
	return text
}

func checkOptionLaws(t *testing.T, seed uint64) {
	g := generator{rand.New(rand.NewPCG(seed, 13))}
	o := naiveOptions{keyed: g.newPatterns(g.IntN(4))}
	for _, pattern := range g.newPatterns(g.IntN(3)) {
		o.ignored = append(o.ignored, pick(g, extend(pattern, "t"), extend(pattern, "t"), []string{"t"}, []string{"a", "0"}))
	}
	opts := o.toOptions()
	from := g.newObject(4)
	to, other := g.edit(from).(object), g.edit(from).(object)
	fromText, toText, otherText := g.encode(t, from), g.encode(t, to), g.encode(t, other)
	a, b := parse(t, fromText), parse(t, toText)
	fromDocument, toDocument := parseDocument(t, fromText), parseDocument(t, toText)
	context := fmt.Sprintf("seed %d, %+v\n%s\n%s", seed, o, fromText, toText)

	same := o.equal(a, b, nil)
	onMaps, _ := diff.Equal(from, to, opts...)
	onText, _ := diff.EqualJSON(fromText, toText, opts...)
	require.Equal(t, []bool{same, same, same}, []bool{onMaps, onText, fromDocument.Equal(toDocument, opts...)}, context)

	for _, form := range []struct {
		removals bool
		maps     func(a, b object, opts ...diff.Option) (object, error)
		text     func(a, b []byte, opts ...diff.Option) ([]byte, error)
		document func(diff.Document, ...diff.Option) []byte
	}{{true, diff.Between, diff.BetweenJSON, fromDocument.Between}, {false, diff.Pending, diff.PendingJSON, fromDocument.Pending}} {
		expected := o.computeDelta(a, b, form.removals, nil)
		delta, err := form.maps(from, to, opts...)
		require.NoError(t, err)
		require.Equal(t, expected, reparse(t, delta), context)
		text, err := form.text(fromText, toText, opts...)
		require.NoError(t, err)
		require.Equal(t, expected, parse(t, text), context)
		require.Equal(t, expected, parse(t, form.document(toDocument, opts...)), context)
	}

	changes, err := diff.Changes(from, to, opts...)
	require.NoError(t, err)
	require.Equal(t, same, len(changes) == 0, context)
	patch, err := jsonpatch.FromChanges(changes)
	require.NoError(t, err)
	patchText, err := diff.ChangesJSON(fromText, toText, opts...)
	require.NoError(t, err)
	require.Equal(t, reparse(t, patch), parse(t, patchText), context)
	patched, err := jsonpatch.ApplyJSON(fromText, patchText)
	require.NoError(t, err, context)
	// An insertion or removal moves other elements into the reach of an index pattern.
	if !slices.ContainsFunc(slices.Concat(o.keyed, o.ignored), func(p []string) bool { return slices.Contains(p, "0") }) {
		require.True(t, o.equal(parse(t, patched), b, nil), "%s\n%s", context, patchText)
	}

	expected, conflictCount := o.merge3(a, b, parse(t, otherText), nil)
	merged, conflicts, err := diff.Merge3JSON(fromText, toText, otherText, opts...)
	require.NoError(t, err)
	context += fmt.Sprintf("\n%s\n%s", otherText, merged)
	require.True(t, o.equal(expected, parse(t, merged), nil), context)
	require.Len(t, conflicts, conflictCount, context)
	for _, c := range conflicts {
		value, _ := parseDocument(t, merged).Get(c.Path)
		require.Equal(t, []byte(c.Ours), value, context)
	}
}

func TestOptionLaws(t *testing.T) {
	for seed := range uint64(3000) {
		checkOptionLaws(t, seed)
	}
}

func FuzzOptionLaws(f *testing.F) {
	f.Add(uint64(1 << 40))
	f.Fuzz(checkOptionLaws)
}

func TestIgnore(t *testing.T) {
	const from = `{"time":1,"gone":{"time":1},"stats":[{"name":"a","time":1}],"*":1}`
	const to = `{"time":2,"new":{"time":2,"x":1},"stats":[{"name":"a","time":2}],"*":2}`
	delta, err := diff.BetweenJSON([]byte(from), []byte(to), diff.Ignore("time", "*", "/*/time", "/stats/*/time"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"gone":null,"new":{"x":1}}`, string(delta))
}

func TestNumericKeysPairByValue(t *testing.T) {
	same, err := diff.EqualJSON([]byte(`{"l":[{"id":-0},{"id":80}]}`), []byte(`{"l":[{"id":8e1},{"id":0}]}`), diff.ByKey("id", "l"))
	require.NoError(t, err)
	assert.True(t, same)
}

func TestChangesNameKeyedItems(t *testing.T) {
	from := decode(t, `{"spec":{"apps":[{"name":"a","v":1},{"name":"b","v":1},{"name":"c/d"}]}}`)
	to := decode(t, `{"spec":{"apps":[{"name":"new"},{"name":"b","v":2},{"name":"a","v":1}]}}`)
	changes, err := diff.Changes(from, to, diff.ByKey("name", "/*/apps"))
	require.NoError(t, err)
	assert.Equal(t, `[~ /spec/apps/name=b/v: 1 -> 2 - /spec/apps/name=c~1d: {"name":"c/d"} + /spec/apps/name=new: {"name":"new"}]`, fmt.Sprint(changes))
	assert.Equal(t, "/spec/apps/1/v", changes[0].Path)
}

func TestMerge3Conflicts(t *testing.T) {
	merged, conflicts, err := diff.Merge3JSON(
		[]byte(`{"deleted":1,"null":1,"same":1,"l":[{"name":"a","v":1},{"name":"b","v":1}]}`),
		[]byte(`{"null":null,"same":2,"l":[{"name":"a","v":2},{"name":"b","v":3}]}`),
		[]byte(`{"deleted":2,"same":2.0,"l":[{"name":"c"},{"name":"b","v":4},{"name":"a","v":1}],"new":null}`),
		diff.ByKey("name", "l"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"null":null,"same":2,"l":[{"name":"a","v":2},{"name":"b","v":3},{"name":"c"}],"new":null}`, string(merged))
	assert.ElementsMatch(t, []diff.Conflict{
		{Path: "/deleted", Base: []byte(`1`), Theirs: []byte(`2`)},
		{Path: "/null", Base: []byte(`1`), Ours: []byte(`null`)},
		{Path: "/l/1/v", NamedPath: "/l/name=b/v", Base: []byte(`1`), Ours: []byte(`3`), Theirs: []byte(`4`)},
	}, conflicts)

	_, _, err = diff.Merge3JSON([]byte(`null`), []byte(`{}`), []byte(`[]`))
	assert.ErrorContains(t, err, "theirs: line 1")
}
