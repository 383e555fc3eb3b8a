package fuzz

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"
)

var edgeCaseStrings = []string{
	"", " ", "\x00", "\xff\xfe", "../..", "/", "a:b", "-1", "1e999", "9223372036854775808", "null", "{", "([", "%s{{.}}",
	"\ufeff\r\n", strings.Repeat("a", 300),
}

// injectEdgeCases replaces about a fifth of the values in v with boundary or malformed values.
func (g *Generator) injectEdgeCases(v reflect.Value) {
	if !g.oneIn(5) {
		forEachChild(v, g.injectEdgeCases)
		return
	}
	switch {
	case v.Kind() == reflect.String:
		v.SetString(chooseOne(g, edgeCaseStrings...))
	case v.CanInt():
		largest := int64(1)<<(v.Type().Bits()-1) - 1
		v.SetInt(chooseOne(g, 0, 1, -1, largest, -largest-1))
	case v.CanUint():
		v.SetUint(chooseOne(g, 0, 1, uint64(math.MaxUint64)>>(64-v.Type().Bits())))
	case v.CanFloat():
		v.SetFloat(chooseOne(g, 0, -1, math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat64))
	case v.Type() == reflect.TypeFor[any]():
		v.Set(reflect.ValueOf(chooseOne[any](g, math.NaN(), "\xff", []any{nil}, map[any]any{1: nil}, (*time.Time)(nil))))
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(chooseOne(g, time.Time{}, time.Unix(-1, 0).UTC(), time.Unix(1<<55, 0).UTC())))
	case v.Kind() == reflect.Struct:
		forEachChild(v, g.injectEdgeCases)
	default:
		v.SetZero()
	}
}

// forEachChild calls visit with each settable child of v, in a fixed order. It
// stops at interfaces.
func forEachChild(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			visit(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				visit(v.Field(i))
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			visit(v.Index(i))
		}
	case reflect.Map:
		for _, key := range sortedKeys(v) {
			elem := reflect.New(v.Type().Elem()).Elem()
			elem.Set(v.MapIndex(key))
			visit(elem)
			v.SetMapIndex(key, elem)
		}
	}
}

func sortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	return keys
}
