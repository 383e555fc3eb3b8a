package fuzz_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/fuzz"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/validate"
)

// nonDataTypes are the exported types that hold behaviour.
var nonDataTypes = []string{
	"diff.Option", "stats.Cursor", "stats.Source", "stats.Record", "stats.Sampler", "gpu.Fake", "gpu.Source", "host.Driver",
	"labels.Requirement", "placement.Index", "keyed.Item", "shadow.MemoryStore", "shadow.Option", "shadow.Store",
}

func TestEveryExportedTypeHasAGenerator(t *testing.T) {
	var declared []string
	require.NoError(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{"adapters", "examples", "fuzz", "internal", "nvml", "testdata", ".tools"}, entry.Name()) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.IsExported() && !spec.Assign.IsValid() {
				declared = append(declared, file.Name.Name+"."+spec.Name.Name)
			}
		}
		return err
	}))
	covered := slices.Clone(nonDataTypes)
	for _, typ := range fuzz.Types() {
		covered = append(covered, typ.String())
	}
	assert.ElementsMatch(t, declared, covered)
}

func checkValid(g *fuzz.Generator, typ reflect.Type) error {
	v := g.Pointer(typ)
	if err := validate.Struct(v); err != nil && !errors.Is(err, validate.ErrNotStruct) {
		return err
	}
	return errors.Join(fuzz.CheckRoundTrip(v, fuzz.JSON()), fuzz.CheckRoundTrip(v, fuzz.Codec{Marshal: json.Marshal, Unmarshal: unmarshalWithUseNumber}))
}

// unmarshalWithUseNumber keeps large integers in fields of type any.
func unmarshalWithUseNumber(data []byte, v any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(v)
}

func TestValidValuesValidateAndRoundTrip(t *testing.T) {
	for _, typ := range fuzz.Types() {
		t.Run(typ.String(), func(t *testing.T) {
			t.Parallel()
			fuzz.Run(t, fuzz.Valid, 30, func(g *fuzz.Generator) error { return checkValid(g, typ) })
		})
	}
}

func FuzzValidValues(f *testing.F) {
	all := fuzz.Types()
	fuzz.Native(f, fuzz.Valid, func(g *fuzz.Generator) error { return checkValid(g, all[int(fuzz.Value[uint16](g))%len(all)]) })
}

func TestValidNodesHaveViews(t *testing.T) {
	fuzz.Run(t, fuzz.Valid, 50, func(g *fuzz.Generator) error {
		_, err := fuzz.Value[*types.Node](g).ViewAt(time.Time{}, time.Minute)
		return err
	})
}

func TestSeedDeterminesValues(t *testing.T) {
	for _, mode := range []fuzz.Mode{fuzz.Valid, fuzz.Wild} {
		generate := func(seed int64) string { return fmt.Sprint(fuzz.Value[[5]types.NodeInfo](fuzz.New(seed, mode))) }
		assert.Equal(t, generate(1), generate(1))
		assert.NotEqual(t, generate(1), generate(2))
	}
}

func checkDocuments(base, ours, theirs []byte) (err error) {
	for _, opts := range [][]diff.Option{nil, {diff.ByKey("a", "/*", "/*/*")}, {diff.Ignore("b", "/*/c", "/*/*/a"), diff.Condense()}} {
		err = errors.Join(err, fuzz.CheckDiffLaws(base, ours, opts...), fuzz.CheckMergeLaws(base, ours, theirs, opts...))
	}
	return err
}

func TestDiffLaws(t *testing.T) {
	fuzz.Run(t, fuzz.Valid, 300, func(g *fuzz.Generator) error {
		base := g.Document()
		ours, oursErr := g.Edit(base)
		theirs, theirsErr := g.Edit(base)
		a, b := g.AwkwardPair()
		editedA, err := g.Edit(a)
		return errors.Join(oursErr, theirsErr, err, checkDocuments(base, ours, theirs), checkDocuments(a, b, editedA))
	})
	assert.Error(t, fuzz.CheckDiffLaws([]byte(`{`), []byte(`{}`)))
	assert.Error(t, fuzz.CheckMergeLaws([]byte(`{}`), []byte(`{}`), []byte(`[]`)))
}

func FuzzDiffLaws(f *testing.F) {
	f.Add([]byte(`{"l":[{"a":1,"b":1},{"a":2},{"a":2,"c":1}],"o":{"c":1,"d":null}}`),
		[]byte(`{"l":[{"a":2,"c":3},{"a":1,"b":2},{"a":4}],"o":{"c":2}}`),
		[]byte(`{"l":[{"a":1,"b":3},{"a":3},{"a":2}],"o":{"c":1,"d":{}},"b":1}`))
	f.Fuzz(func(t *testing.T, base, ours, theirs []byte) {
		for _, text := range [][]byte{base, ours, theirs} {
			if _, err := diff.Decode(text); err != nil {
				return
			}
		}
		require.NoError(t, checkDocuments(base, ours, theirs))
	})
}

// checkValuePair skips the types that do not encode as an object.
func checkValuePair(g *fuzz.Generator, typ reflect.Type) error {
	from, to := g.Pointer(typ), g.Pointer(typ)
	for _, v := range []any{from, to} {
		if text, err := json.Marshal(v); err != nil || text[0] != '{' {
			return err
		}
	}
	return fuzz.CheckValueLaws(from, to)
}

func TestValueLaws(t *testing.T) {
	for _, typ := range fuzz.Types() {
		t.Run(typ.String(), func(t *testing.T) {
			fuzz.Run(t, fuzz.Valid, 5, func(g *fuzz.Generator) error { return checkValuePair(g, typ) })
		})
	}
	type lossy struct{ Extra map[string]*int }
	assert.NoError(t, fuzz.CheckValueLaws(lossy{}, lossy{map[string]*int{"null": nil}}))
	assert.Error(t, fuzz.CheckValueLaws(1, 2))
}

func FuzzValueLaws(f *testing.F) {
	all := fuzz.Types()
	fuzz.Native(f, fuzz.Valid, func(g *fuzz.Generator) error { return checkValuePair(g, all[int(fuzz.Value[uint16](g))%len(all)]) })
}

func TestChecksReportErrorsWithPaths(t *testing.T) {
	type record struct {
		Apps []types.AppInfo
		Lost []int `json:"-"`
	}
	assert.ErrorContains(t, fuzz.CheckRoundTrip(&record{Lost: []int{1}}, fuzz.JSON()), "Lost: the values differ")

	mutating, unstable, calls := fuzz.JSON(), fuzz.JSON(), 0
	mutating.Marshal = func(v any) ([]byte, error) {
		v.(*record).Apps[0].Name = "changed"
		return json.Marshal(v)
	}
	unstable.Marshal = func(v any) ([]byte, error) {
		calls++
		return json.MarshalIndent(v, "", strings.Repeat(" ", calls))
	}
	assert.ErrorContains(t, fuzz.CheckRoundTrip(&record{Apps: make([]types.AppInfo, 1)}, mutating), "Apps[0].Name")
	assert.ErrorContains(t, fuzz.CheckRoundTrip(&record{}, unstable), "same bytes")
	assert.ErrorContains(t, fuzz.CheckClone(types.Report{"a": []any{1}}, maps.Clone), "a: the values share memory")

	assert.ErrorContains(t, fuzz.CheckClone([]int{}, func([]int) []int { return nil }), "the values differ")

	aliasing := fuzz.Codec{
		Marshal:   func(v any) ([]byte, error) { return *v.(*[]byte), nil },
		Unmarshal: func(data []byte, v any) error { *v.(*[]byte) = data; return nil },
	}
	assert.ErrorContains(t, fuzz.CheckRoundTrip(&[]byte{1}, aliasing), "after a round trip")
	aliasing.Unmarshal = func(data []byte, _ any) error { clear(data); return nil }
	assert.ErrorContains(t, fuzz.CheckRoundTrip(&[]byte{1}, aliasing), "changed its input")

	var failure recorder
	fuzz.Run(&failure, fuzz.Wild, 1, func(*fuzz.Generator) error { panic("boom") })
	assert.Contains(t, failure.text, "seed 1: panic: boom")
}

type recorder struct {
	testing.TB
	text string
}

func (*recorder) Helper()                             {}
func (r *recorder) Fatalf(format string, args ...any) { r.text = fmt.Sprintf(format, args...) }

func Example() {
	g := fuzz.New(1, fuzz.Valid)
	app := fuzz.Value[*types.Application](g)
	fmt.Println(validate.Struct(app), fuzz.CheckRoundTrip(app, fuzz.JSON()), fuzz.CheckClone(app, (*types.Application).Clone))
	// Output: <nil> <nil> <nil>
}
