package keyed_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/keyed"
)

type label struct{ Name, Value string }

func (l label) Key() string { return l.Name }

type item[K comparable] struct{ ID K }

func (i item[K]) Key() K { return i.ID }

func TestMutations(t *testing.T) {
	a, b, c := &label{"a", "1"}, &label{"b", "1"}, &label{"c", "1"}
	list := []*label{nil, a, b}

	list, changed := keyed.Set(list, &label{"a", "1"})
	assert.False(t, changed)
	assert.Same(t, a, list[1])
	list, changed = keyed.Set(list, nil)
	assert.False(t, changed)
	list, changed = keyed.Set(list, c)
	assert.True(t, changed)
	list, changed = keyed.Set(list, &label{"b", "2"})
	assert.True(t, changed)

	remaining, found := keyed.Delete(list, "a")
	assert.True(t, found)
	assert.Equal(t, []*label{nil, {"b", "2"}, c}, remaining)
	assert.Equal(t, []*label{nil, a, {"b", "2"}, c}, list)
	_, found = keyed.Get(remaining, "a")
	assert.False(t, found)

	equalToA := &label{"a", "1"}
	assert.Same(t, equalToA, keyed.Put(list, equalToA)[1])

	emptied, changed := keyed.Sync(list, nil)
	assert.True(t, changed)
	assert.Empty(t, emptied)
	union, changed := keyed.Union([]int{1, 2}, 3, 2, 3)
	assert.True(t, changed)
	assert.Equal(t, []int{1, 2, 3}, union)
}

func TestEqualAgreesWithSorting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func() (list []*label, names []string) {
		for range r.IntN(5) {
			item := &label{fmt.Sprint(r.IntN(3)), fmt.Sprint(r.IntN(8) / 7)}
			if names = append(names, item.Name); r.IntN(6) == 0 {
				item = nil
			}
			list = append(list, item)
		}
		return list, names
	}
	sorted := func(list []*label) []*label {
		list = slices.DeleteFunc(slices.Clone(list), func(l *label) bool { return l == nil })
		slices.SortStableFunc(list, func(a, b *label) int { return strings.Compare(a.Name, b.Name) })
		return list
	}
	padding := slices.Repeat([]*label{{Name: "padding"}}, 17)
	for range 20_000 {
		a, aNames := random()
		b, bNames := random()
		expected := slices.EqualFunc(sorted(a), sorted(b), func(x, y *label) bool { return *x == *y })
		require.Equal(t, expected, keyed.Equal(a, b))
		require.Equal(t, expected, keyed.Same(a, b))
		require.Equal(t, expected, keyed.Equal(slices.Concat(a, padding), slices.Concat(padding, b)), "lists long enough to hash")
		require.Equal(t, slices.Equal(slices.Sorted(slices.Values(aNames)), slices.Sorted(slices.Values(bNames))), keyed.EqualValues(aNames, bNames))
	}
}

func TestSame(t *testing.T) {
	type record struct {
		Command []string
		CPUs    []int `equal:"set"`
		Updated int   `equal:"-"`
		Limits  map[string]*label
		Since   time.Time
		Next    *record
	}
	assert.True(t, keyed.Same(record{CPUs: []int{1, 2}, Updated: 1}, record{CPUs: []int{2, 1}, Command: []string{}}))
	for _, other := range []record{
		{Command: []string{"b", "a"}},
		{Command: []string{"a", "b"}, Next: &record{}},
		{Command: []string{"a", "b"}, Limits: map[string]*label{"x": nil}},
		{Command: []string{"a", "b"}, Since: time.Unix(1, 0)},
	} {
		assert.False(t, keyed.Same(record{Command: []string{"a", "b"}}, other))
	}
	assert.False(t, keyed.Same(map[string]int{"a": 1}, map[string]int{"a": 2}))
	assert.True(t, keyed.Same([]item[uint16]{{1}, {2}}, []item[uint16]{{2}, {1}}))
	assert.True(t, keyed.Same([]item[uint32]{{1}, {2}}, []item[uint32]{{2}, {1}}))
	assert.True(t, keyed.Same([]item[keyed.Pair]{{}, {keyed.Pair{Number: 1}}}, []item[keyed.Pair]{{keyed.Pair{Number: 1}}, {}}))
	type embedding struct {
		label
		Extra int
	}
	assert.False(t, keyed.Same(embedding{label: label{"a", "1"}}, embedding{label: label{"a", "2"}}))
	assert.Equal(t, -1, keyed.Index([]keyed.Item[string]{nil, (*label)(nil)}, "a"))
	a, b := new(record), new(record)
	a.Next, b.Next = a, b
	assert.False(t, keyed.Same(a, b))
}

func Example() {
	labels := []label{{"zone", "a"}, {"rack", "7"}}
	labels, changed := keyed.Set(labels, label{"zone", "b"})
	fmt.Println(labels, changed, keyed.Equal(labels, []label{{"rack", "7"}, {"zone", "b"}}))
	// Output: [{zone b} {rack 7}] true true
}
