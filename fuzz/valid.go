package fuzz

import (
	"encoding/json"
	"reflect"
	"strings"
)

const modulePath = "github.com/fleetspec/fleetspec/"

// makeValid rewrites v in post-order: scalars first, then the constraints across
// fields. It changes only values of this module's types, as inModule indicates.
func (g *Generator) makeValid(v reflect.Value, inModule bool) {
	t := v.Type()
	if t.PkgPath() != "" {
		inModule = strings.HasPrefix(t.PkgPath(), modulePath)
	}
	switch {
	case t == reflect.TypeFor[json.RawMessage]():
	case t.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if value.CanSet() {
				g.makeValid(value, inModule)
				if inModule {
					g.makeFieldValid(t, field, value)
				}
			}
		}
	case inModule && t.Kind() == reflect.String:
		v.SetString(g.generateName())
	case inModule && v.CanFloat():
		v.SetFloat(float64(g.rand.Intn(101)) / 100)
	case v.CanInt() && (inModule || t.PkgPath() == "time"):
		v.SetInt(1 + g.rand.Int63n(100))
	case inModule && v.CanUint():
		v.SetUint(1 + uint64(g.rand.Intn(100)))
	case inModule && t.Kind() == reflect.Map && t.Key().Kind() == reflect.String:
		for _, key := range sortedKeys(v) {
			elem := v.MapIndex(key)
			v.SetMapIndex(key, reflect.Value{})
			v.SetMapIndex(reflect.ValueOf(g.generateName()).Convert(t.Key()), elem)
		}
		fallthrough
	default:
		forEachChild(v, func(child reflect.Value) {
			if inModule && child.Kind() == reflect.Pointer && child.IsNil() { // a null entry
				child.Set(reflect.New(child.Type().Elem()))
			}
			g.makeValid(child, inModule)
		})
	}
	if fixup := fixups[t]; fixup != nil {
		fixup(g, v.Addr().Interface())
	}
}

// makeFieldValid sets each string in v, the value of field, from the field's
// stringGenerator or the enumeration in its rules tag.
func (g *Generator) makeFieldValid(owner reflect.Type, field reflect.StructField, v reflect.Value) {
	generate := stringGenerators[owner.String()+"."+field.Name]
	if generate == nil {
		generate = stringGenerators[field.Name]
	}
	if _, choices, isEnumeration := strings.Cut(field.Tag.Get("rules"), "oneof="); isEnumeration && generate == nil {
		generate = newChoiceGenerator(strings.Fields(choices)...)
	}
	var apply func(reflect.Value)
	apply = func(v reflect.Value) {
		if v.Kind() == reflect.String {
			v.SetString(generate(g))
		} else if v.Kind() != reflect.Struct {
			forEachChild(v, apply)
		}
	}
	if generate != nil {
		apply(v)
	}
}
