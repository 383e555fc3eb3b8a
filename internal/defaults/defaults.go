// Package defaults applies the `default:` tags of package types.
package defaults

import (
	"reflect"
	"time"

	"github.com/fleetspec/fleetspec/internal/typeinfo"
)

// Apply gives each zero field of v, at any depth, the value of its default tag.
// v is a pointer or addressable.
func Apply(v reflect.Value) { applyDefaults(v, typeinfo.Of(v.Type())) }

func applyDefaults(v reflect.Value, info *typeinfo.Type) {
	switch v.Kind() {
	case reflect.Pointer:
		applyDefaults(v.Elem(), info.Elem)
	case reflect.Slice:
		for i := range v.Len() {
			applyDefaults(v.Index(i), info.Elem)
		}
	case reflect.Struct:
		for _, f := range info.Fields {
			if field := v.Field(f.Index); f.DefaultTag != "" && field.IsZero() {
				setDefault(field, f.DefaultTag)
			} else {
				applyDefaults(field, f.Type)
			}
		}
	}
}

func setDefault(field reflect.Value, text string) {
	switch field.Kind() {
	case reflect.Map:
		field.Set(reflect.MakeMap(field.Type()))
	case reflect.String:
		field.SetString(text)
	default:
		d, err := time.ParseDuration(text)
		if err != nil {
			panic(err) // a wrong tag in package types, never input
		}
		field.SetInt(int64(d))
	}
}
