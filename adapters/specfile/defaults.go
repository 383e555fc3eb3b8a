package specfile

import (
	"reflect"

	"github.com/fleetspec/fleetspec/internal/defaults"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

var typesPackage = reflect.TypeFor[types.Application]().PkgPath()

// applyDefaults applies the default tags of package types, normalizes app and pod specs,
// and calls the SetDefaults method of other structs, wherever the addressable v holds them.
func applyDefaults(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		applyDefaults(v.Elem())
	case reflect.Array, reflect.Slice:
		if mayHoldStruct(v.Type().Elem()) {
			for i := range v.Len() {
				applyDefaults(v.Index(i))
			}
		}
	case reflect.Map:
		if mayHoldStruct(v.Type().Elem()) {
			elem := reflect.New(v.Type().Elem()).Elem()
			for key, value := range v.Seq2() {
				elem.Set(value)
				applyDefaults(elem)
				v.SetMapIndex(key, elem)
			}
		}
	case reflect.Struct:
		applyStructDefaults(v)
	}
}

func applyStructDefaults(v reflect.Value) {
	if v.Type().PkgPath() == typesPackage && v.CanSet() {
		defaults.Apply(v)
		return
	}
	// The method runs first, so that its defaults have priority over those of the fields' types.
	if v.CanSet() {
		switch target := v.Addr().Interface().(type) {
		case *app.Spec:
			_ = target.Normalize() // it fails only for a malformed version, which decoding has reported
		case *pod.Spec:
			target.Normalize()
		case interface{ SetDefaults() }:
			if !isPromotedFromNil(v, "SetDefaults") {
				target.SetDefaults()
			}
		}
	}
	for i := range v.NumField() {
		if field := v.Field(i); field.CanSet() || field.Kind() == reflect.Struct {
			applyDefaults(field)
		}
	}
}

func mayHoldStruct(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array, reflect.Map, reflect.Pointer, reflect.Slice, reflect.Struct:
		return true
	}
	return false
}
