package diff_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
)

func nestText(open, inner, end string, levels int) string {
	return strings.Repeat(open, levels) + inner + strings.Repeat(end, levels)
}

func TestDepthLimit(t *testing.T) {
	for _, op := range operations {
		for _, inner := range []string{`{"a":1}`, `[1]`} {
			deepest := nestText(`{"a":`, inner, `}`, diff.MaxDepth-1)
			checkLaws(t, []byte(deepest), []byte(strings.Replace(deepest, "1", "2", 1)))

			_, err := op.raw([]byte(deepest), []byte(`{"a":`+deepest+`}`))
			assert.ErrorIs(t, err, diff.ErrTooDeep, op.name)
			_, err = op.maps(object{}, object{"a": decode(t, deepest)})
			assert.ErrorIs(t, err, diff.ErrTooDeep, op.name)
		}
	}
}

func TestMillionOpenersFailEarly(t *testing.T) {
	for _, opener := range []string{`{`, `[`, `{"a":`} {
		_, err := diff.PatchJSON([]byte(strings.Repeat(opener, 1e6)), []byte(`{}`))
		var syntax *diff.SyntaxError
		require.ErrorAs(t, err, &syntax)
		assert.LessOrEqual(t, syntax.Offset, diff.MaxDepth*len(opener))
	}
}

// worstCases holds the pairs on which a naive engine takes quadratic time.
var worstCases = []struct {
	name string
	pair func(n int) (a, b string)
}{
	{"opposite-orders", func(n int) (a, b string) {
		members := formatNumbered(n, `"key-%06d":1`)
		a = "{" + strings.Join(members, ",") + "}"
		slices.Reverse(members)
		return a, "{" + strings.Join(members, ",") + "}"
	}},
	{"long-escaped-key", func(n int) (a, b string) {
		return `{"z\n` + strings.Repeat("x", n) + `":1}`, "{" + strings.Join(formatNumbered(n, `"key-%06d":1`), ",") + "}"
	}},
	{"long-escaped-key-and-duplicates", func(n int) (a, b string) {
		return `{"a":1,"z\n` + strings.Repeat("x", n) + `":1}`, "{" + strings.Repeat(`"a":1,`, n) + `"a":2}`
	}},
	{"white-space-after-key", func(n int) (a, b string) {
		return `{"z"` + strings.Repeat(" ", n) + `:1}`, "{" + strings.Join(formatNumbered(n, `"key-%06d":1`), ",") + "}"
	}},
	{"deep-objects", func(n int) (a, b string) { return differingAtEnd(`{"a":`, `}`, n) }},
	{"deep-arrays", func(n int) (a, b string) { return differingAtEnd(`[`, `]`, n) }},
	{"duplicate-keys", func(n int) (a, b string) {
		return `{"a":{` + strings.Join(formatNumbered(n, `"key-%06d":1`), ",") + `}}`,
			"{" + strings.Join(formatNumbered(n, `"a":{"x":%d}`), ",") + "}"
	}},
}

func formatNumbered(n int, format string) []string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return items
}

// differingAtEnd gives about a megabyte for n = 40,000, 100 levels down.
func differingAtEnd(open, end string, n int) (a, b string) {
	bulk := `[` + strings.Join(formatNumbered(n, `"element-number-%08d"`), ",")
	return `{"a":` + nestText(open, bulk+`,1]`, end, 99) + `}`, `{"a":` + nestText(open, bulk+`,2]`, end, 99) + `}`
}

func TestWorstCases(t *testing.T) {
	for _, shape := range worstCases {
		a, b := shape.pair(400)
		checkLaws(t, []byte(a), []byte(b))
	}
}

// The MB/s of a linear operation stays level from one size to the next.
func BenchmarkWorstCases(b *testing.B) {
	for _, shape := range worstCases {
		for _, op := range operations {
			for _, n := range []int{4_000, 40_000, 400_000} {
				b.Run(fmt.Sprintf("%s/%sJSON/%d", shape.name, op.name, n), func(b *testing.B) {
					x, y := shape.pair(n)
					from, to := []byte(x), []byte(y)
					b.SetBytes(int64(len(x) + len(y)))
					for b.Loop() {
						_, _ = op.raw(from, to)
					}
				})
				b.Run(fmt.Sprintf("%s/%s/%d", shape.name, op.name, n), func(b *testing.B) {
					x, y := shape.pair(n)
					from, to := decode(b, x), decode(b, y)
					b.SetBytes(int64(len(x) + len(y)))
					for b.Loop() {
						_, _ = op.maps(from, to)
					}
				})
			}
		}
	}
}

func TestSmallInputsDoNotKeepAHugeOnesMemory(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // pools keep an item for each processor
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	use := func(doc []byte) {
		_, err := diff.Decode(doc)
		require.NoError(t, err)
		_, err = diff.MergeJSON(doc, []byte(`{}`))
		require.NoError(t, err)
	}
	live() // it takes two collections to empty a pool
	before := live()
	use([]byte(`{` + strings.Repeat(`"a":0,`, 400_000) + `"b":0}`))
	use([]byte(`{"a":0}`))
	assert.Less(t, live()-before, int64(1<<20))
}

func TestAllocations(t *testing.T) {
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools at random")
	}
	for _, shape := range worstCases {
		x, y := shape.pair(4000)
		a, b := []byte(x), []byte(y)
		for _, op := range operations {
			allocs := testing.AllocsPerRun(20, func() { _, _ = op.raw(a, b) })
			assert.LessOrEqual(t, allocs, 10.0, "%sJSON on %s", op.name, shape.name)
		}
		dst, src := decode(t, x), decode(t, x)
		assert.LessOrEqual(t, testing.AllocsPerRun(5, func() { _ = diff.Merge(dst, src) }), 1.0, "a Merge that changes nothing copies nothing")
	}
}
