package fuzz

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand"
	"reflect"
	"runtime/debug"
	"strconv"
	"testing"
	"time"

	gofuzz "github.com/google/gofuzz"
	"github.com/google/gofuzz/bytesource"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/shadow"
	"github.com/fleetspec/fleetspec/version"
)

// Mode selects the kind of values that a Generator returns.
type Mode int

const (
	// Valid values pass validate.Struct and round-trip through JSON.
	Valid Mode = iota
	// Wild values hold anything that their types can: nil entries, extreme
	// numbers, NaN, invalid UTF-8.
	Wild
)

// Generator makes values. The same seed and calls give the same values within
// one release. It is not safe for concurrent use.
type Generator struct {
	mode        Mode
	rand        *rand.Rand
	filler      *gofuzz.Fuzzer
	nameCounter int // keeps names distinct
}

// New returns a generator for a seed.
func New(seed int64, mode Mode) *Generator { return newGenerator(rand.NewSource(seed), mode) }

// FromBytes returns a generator whose choices follow data, so that a fuzzing
// engine controls it.
func FromBytes(data []byte, mode Mode) *Generator { return newGenerator(bytesource.New(data), mode) }

func newGenerator(source rand.Source, mode Mode) *Generator {
	g := &Generator{mode: mode, rand: rand.New(source)}
	// These are the types that reflection alone cannot fill.
	g.filler = gofuzz.New().RandSource(source).NilChance(0.2).NumElements(0, 3).MaxDepth(24).Funcs(
		func(v *any, _ gofuzz.Continue) { *v = g.generateValue(2) },
		func(err *error, c gofuzz.Continue) {
			if *err = nil; mode == Wild {
				*err = errors.New(c.RandString())
			}
		},
		func(t *time.Time, c gofuzz.Continue) { *t = time.Unix(c.Int63n(4e9), c.Int63n(1e9)).UTC() },
		func(raw *json.RawMessage, _ gofuzz.Continue) { *raw = must(json.Marshal(g.generateObject(1))) },
		func(d *diff.Document, _ gofuzz.Continue) { *d = must(diff.Parse(g.Document())) },
		func(v *version.Version, _ gofuzz.Continue) { *v = must(version.Parse(g.generateVersion())) },
		func(c *version.Constraint, _ gofuzz.Continue) {
			*c = must(version.ParseConstraint("^" + g.generateVersion()))
		},
		func(s *labels.Set, c gofuzz.Continue) { *s = must(labels.ParseSet("zone=z" + strconv.Itoa(c.Intn(9)))) },
		func(s *labels.Selector, c gofuzz.Continue) {
			*s = must(labels.ParseSelector("zone!=z" + strconv.Itoa(c.Intn(9))))
		},
		func(s *shadow.State, _ gofuzz.Continue) { must(s.Replace(must(json.Marshal(g.generateObject(2))))) },
	)
	return g
}

// must is for calls on input that this package has made.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Value returns a T. It may be any of [Types], or a type of yours built from
// them, but cannot hold a func, a channel or an interface other than any and error.
func Value[T any](g *Generator) T {
	var v T
	g.fill(reflect.ValueOf(&v))
	return v
}

// Pointer is Value for a type that is known only at run time. It returns a
// pointer to the value.
func (g *Generator) Pointer(t reflect.Type) any {
	p := reflect.New(t)
	g.fill(p)
	return p.Interface()
}

func (g *Generator) fill(p reflect.Value) {
	for v := p; v.Kind() == reflect.Pointer; v = v.Elem() {
		if v.IsNil() { // the outermost pointer is never nil
			v.Set(reflect.New(v.Type().Elem()))
		}
		p = v
	}
	g.filler.Fuzz(p.Interface())
	// Half of the wild values start out valid, so that they pass the first checks.
	if g.mode == Valid || g.oneIn(2) {
		g.makeValid(p.Elem(), false)
	}
	if g.mode == Wild {
		g.injectEdgeCases(p.Elem())
	}
}

func (g *Generator) oneIn(n int) bool { return g.rand.Intn(n) == 0 }

func chooseOne[T any](g *Generator, choices ...T) T { return choices[g.rand.Intn(len(choices))] }

// Run calls check with a generator for each seed from 1 to seeds, and stops at
// the first error or panic, whose seed it prints.
func Run(t testing.TB, mode Mode, seeds int, check func(*Generator) error) {
	t.Helper()
	for seed := 1; seed <= seeds; seed++ {
		if err := runWithRecover(check, New(int64(seed), mode)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

// Native makes check the body of a fuzz target.
func Native(f *testing.F, mode Mode, check func(*Generator) error) {
	for seed := range int64(8) {
		data := make([]byte, 512)
		_, _ = New(seed, mode).rand.Read(data) // never fails
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := runWithRecover(check, FromBytes(data, mode)); err != nil {
			t.Fatal(err)
		}
	})
}

func runWithRecover(check func(*Generator) error, g *Generator) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return check(g)
}
