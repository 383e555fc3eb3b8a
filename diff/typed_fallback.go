package diff

import (
	"errors"
	"reflect"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// patchThroughJSON patches a value whose members only encoding/json or a method can
// map to fields. It decodes the JSON of v with and without the patch, and applies
// the difference to v, which so keeps the fields that JSON omits.
func patchThroughJSON(v reflect.Value, patch []byte) error {
	decode := func(text []byte) (reflect.Value, error) {
		target := reflect.New(v.Type())
		return target.Elem(), codec.UnmarshalStrict(text, target.Interface())
	}
	text, err := jsonvalue.Append(nil, v.Addr().Interface())
	if err != nil {
		return err
	}
	patchedText, err := PatchJSON(text, patch)
	if err != nil {
		return err
	}
	after, err := decode(patchedText)
	if err != nil {
		return err
	}
	// patchedText lacks the null members. Other errors may be due to patch being partial.
	if _, err := decode(patch); errors.Is(err, codec.ErrUnknownMember) {
		return err
	}
	if before, err := decode(text); err == nil {
		applyDifference(v, before, after)
	} else {
		v.Set(after) // v is invalid without the patch, as a zero value may be
	}
	return nil
}

// applyDifference changes the settable v wherever before and after differ.
func applyDifference(v, before, after reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct && !hasJSONMethod(v.Type()):
		applyFieldDifferences(v, before, after)
	case kind == reflect.Pointer && !v.IsNil() && !before.IsNil() && !after.IsNil():
		v.Set(newCopy(v.Type().Elem(), v.Elem()).Addr())
		applyDifference(v.Elem(), before.Elem(), after.Elem())
	case kind == reflect.Map && v.Len() > 0 && after.Len() > 0:
		patched := reflect.MakeMapWithSize(v.Type(), after.Len())
		for key, element := range after.Seq2() {
			if current, previous := v.MapIndex(key), before.MapIndex(key); current.IsValid() && previous.IsValid() {
				current = newCopy(current.Type(), current)
				applyDifference(current, previous, element)
				element = current
			}
			patched.SetMapIndex(key, element)
		}
		v.Set(patched)
	case reflect.DeepEqual(before.Interface(), after.Interface()):
	case kind == reflect.Struct:
		applyOpaqueDifference(v, before, after)
	default:
		v.Set(after)
	}
}

func applyFieldDifferences(v, before, after reflect.Value) {
	visitExportedFields(v.Type(), nil, func(index []int) {
		applyDifference(v.FieldByIndex(index), before.FieldByIndex(index), after.FieldByIndex(index))
	})
}

// applyOpaqueDifference is applyDifference for a struct whose methods may use any
// field. The unexported fields of v are kept only if the patch changes none of them.
func applyOpaqueDifference(v, before, after reflect.Value) {
	withExportedFields := func(base, source reflect.Value) reflect.Value {
		combined := newCopy(base.Type(), base)
		visitExportedFields(base.Type(), nil, func(index []int) { combined.FieldByIndex(index).Set(source.FieldByIndex(index)) })
		return combined
	}
	applyFieldDifferences(v, before, after)
	if !reflect.DeepEqual(withExportedFields(before, after).Interface(), after.Interface()) {
		v.Set(withExportedFields(after, v))
	}
	if same, _ := jsonvalue.Equal(v.Addr().Interface(), newCopy(v.Type(), after).Addr().Interface(), 0); !same {
		v.Set(after) // a retained field overrides the decoded ones
	}
}

// visitExportedFields calls visit with the index sequence of each settable field of t.
func visitExportedFields(t reflect.Type, parentIndex []int, visit func(index []int)) {
	for field := range t.Fields() {
		if index := append(parentIndex, field.Index[0]); field.IsExported() { //nolint:gocritic // visit does not retain index
			visit(index)
		} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
			visitExportedFields(field.Type, index, visit)
		}
	}
}
