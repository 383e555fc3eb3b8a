package fuzz_test

import (
	"encoding/json"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"log/slog"
	"reflect"
	"testing"

	"github.com/fleetspec/fleetspec/fuzz"
	"github.com/fleetspec/fleetspec/validate"
)

// generateArgument returns a wild value, which for a pointer is sometimes nil.
func generateArgument(g *fuzz.Generator, t reflect.Type) reflect.Value {
	switch {
	case t.Kind() == reflect.Func:
		return reflect.MakeFunc(t, func([]reflect.Value) (results []reflect.Value) {
			for out := range t.Outs() {
				results = append(results, reflect.Zero(out))
			}
			return results
		})
	case t == reflect.TypeFor[*jsontext.Encoder]():
		return reflect.ValueOf(jsontext.NewEncoder(io.Discard))
	case t == reflect.TypeFor[io.Writer]():
		return reflect.ValueOf(io.Discard)
	case t == reflect.TypeFor[*jsontext.Encoder]():
		return reflect.ValueOf(jsontext.NewEncoder(io.Discard))
	case t.Kind() == reflect.Pointer && fuzz.Value[uint8](g)%4 == 2:
		return reflect.Zero(t)
	}
	return reflect.ValueOf(g.Pointer(t)).Elem()
}

// callAllMethods validates, formats, logs and encodes one wild value, then calls each of its methods.
func callAllMethods(g *fuzz.Generator, typ reflect.Type) error {
	v := g.Pointer(typ)
	_ = validate.Struct(v)
	fmt.Fprintf(io.Discard, "%v %#v", v, v)
	slog.New(slog.NewJSONHandler(io.Discard, nil)).Info("", "v", v)
	_, _ = json.Marshal(v)
	for method, call := range reflect.ValueOf(v).Methods() {
		if method.Name == "Format" {
			continue
		}
		if method.Name == "Clone" {
			err := fuzz.CheckClone(v, func(any) any {
				if copied := call.Call(nil)[0]; copied.Type() != typ {
					return copied.Interface()
				}
				p := reflect.New(typ)
				p.Elem().Set(call.Call(nil)[0])
				return p.Interface()
			})
			if err != nil && !normalizesOnClone[typ.String()] {
				return err
			}
		}
		var args []reflect.Value
		for in := range call.Type().Ins() {
			if call.Type().IsVariadic() && len(args) == call.Type().NumIn()-1 {
				in = in.Elem()
			}
			args = append(args, generateArgument(g, in))
		}
		call.Call(args)
	}
	return nil
}

// A feed's clone is in order and has no null entries.
var normalizesOnClone = map[string]bool{"stats.Feed": true, "host.Host": true}

func TestNoMethodPanics(t *testing.T) {
	for _, typ := range fuzz.Types() {
		t.Run(typ.String(), func(t *testing.T) {
			t.Parallel()
			seeds := min(10+20*reflect.PointerTo(typ).NumMethod(), 100)
			fuzz.Run(t, fuzz.Wild, seeds, func(g *fuzz.Generator) error { return callAllMethods(g, typ) })
		})
	}
}

func FuzzMethods(f *testing.F) {
	all := fuzz.Types()
	fuzz.Native(f, fuzz.Wild, func(g *fuzz.Generator) error {
		choice := fuzz.Value[[4]uint8](g) // one wild number would favour a few types
		return callAllMethods(g, all[(int(choice[0]^choice[1])<<8|int(choice[2]^choice[3]))%len(all)])
	})
}
