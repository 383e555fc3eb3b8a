package diff

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

var errValueNotObject = errors.New("the value must encode as a JSON object")

// BetweenValues returns the merge patch between the JSON of from and that of to,
// as encoding/json defines it. Each must encode as an object, or as null for an
// empty one. The patch holds secret fields unmasked.
func BetweenValues[T any](from, to T, opts ...Option) (patch []byte, err error) {
	w := getWorkspace()
	defer w.release()
	if err := w.encodeObject(&from); err != nil {
		return nil, fmt.Errorf("from: %w", err)
	}
	fromSize := len(w.out)
	if err := w.encodeObject(&to); err != nil {
		return nil, fmt.Errorf("to: %w", err)
	}
	return BetweenJSON(w.out[:fromSize], w.out[fromSize:], opts...)
}

// encodeObject appends the JSON of value to w.out.
func (w *workspace) encodeObject(value any) (err error) {
	start := len(w.out)
	w.out, err = jsonvalue.Append(w.out, value)
	if w.inputSize += len(w.out) - start; err == nil && w.out[start] != '{' && w.out[start] != 'n' {
		return &ValueError{Err: errValueNotObject}
	}
	return err
}

// PatchValue returns a deep copy of value with a merge patch applied to its JSON.
// Null resets a field and deletes a map entry. A member that matches no field, in
// its exact case, or that has the wrong type is a [*ValueError], and the result is
// then the zero T. A type with an UnmarshalJSON method checks its own members.
//
// Whatever the patch does not replace keeps its Go value, including the fields that
// JSON omits. Unexported fields are copied by assignment, so only what they refer
// to is shared with value.
func PatchValue[T any](value T, patch []byte) (T, error) {
	var zero T
	w := getWorkspace()
	defer w.release()
	if err := w.encodeObject(&value); err != nil {
		return zero, fmt.Errorf("value: %w", err)
	}
	if err := w.parse(1, patch, jsonscan.RequireObject, nil); err != nil {
		return zero, fmt.Errorf("patch: %w", err)
	}
	if w.setSides(&emptyIndex, &w.parsers[1].Index); w.b.Kind(root) != '{' {
		return zero, errPatchNotObject
	}
	if err := w.patchValue(reflect.ValueOf(&value).Elem(), root); err != nil {
		return zero, fmt.Errorf("patch: %w", err)
	}
	return clone.Of(value), nil
}

// patchValue applies node n of b to the settable v. It copies each pointer target
// and map before it changes them.
func (w *workspace) patchValue(v reflect.Value, n int) error {
	t := v.Type()
	switch kind := t.Kind(); {
	case w.b.Kind(n) == 'n':
		v.SetZero()
		return nil
	case w.b.Kind(n) != '{':
		v.SetZero()
		return codec.UnmarshalStrict(w.b.Bytes(n), v.Addr().Interface())
	case kind == reflect.Pointer && t.Elem() != t:
		v.Set(newCopy(t.Elem(), v.Elem()).Addr())
		return w.patchValue(v.Elem(), n)
	case kind == reflect.Interface && !v.IsNil():
		return w.patchInterface(v, n)
	case hasJSONMethod(t):
	case kind == reflect.Struct && jsonvalue.StructOf(t).Complete:
		return w.patchStruct(v, n)
	case kind == reflect.Map && t.Key() == reflect.TypeFor[string]():
		return w.patchMap(v, n)
	}
	return patchThroughJSON(v, w.b.Bytes(n))
}

// patchInterface keeps the dynamic type of v if the patch fits it. Otherwise an empty
// interface takes a plain value, unless it is the root.
func (w *workspace) patchInterface(v reflect.Value, n int) error {
	content := newCopy(v.Elem().Type(), v.Elem())
	err := w.patchValue(content, n)
	if err == nil {
		v.Set(content)
	} else if v.NumMethod() == 0 && n != root {
		return patchThroughJSON(v, w.b.Bytes(n))
	}
	return err
}

func (w *workspace) patchStruct(v reflect.Value, n int) error {
	fields := jsonvalue.StructOf(v.Type())
	for _, p := range w.join(0, n) {
		name, err := string(w.b.Name(p.b)), codec.ErrUnknownMember
		if i := fields.Lookup(name); i >= 0 && fields.Fields[i].Name == name {
			err = w.patchValue(v.FieldByIndex(fields.Fields[i].Index), p.b)
		}
		if err != nil {
			return jsonvalue.AtKey(name, err)
		}
	}
	return nil
}

func (w *workspace) patchMap(v reflect.Value, n int) error {
	patched := reflect.MakeMapWithSize(v.Type(), v.Len())
	for key, element := range v.Seq2() {
		patched.SetMapIndex(key, element)
	}
	for _, p := range w.join(0, n) {
		key := reflect.ValueOf(string(w.b.Name(p.b)))
		var element reflect.Value // the zero Value deletes the entry
		if w.b.Kind(p.b) != 'n' {
			element = newCopy(v.Type().Elem(), v.MapIndex(key))
			if err := w.patchValue(element, p.b); err != nil {
				return jsonvalue.AtKey(key.String(), err)
			}
		}
		patched.SetMapIndex(key, element)
	}
	v.Set(patched)
	return nil
}

// newCopy returns a settable shallow copy of v, or a zero t if v is invalid.
func newCopy(t reflect.Type, v reflect.Value) reflect.Value {
	duplicate := reflect.New(t).Elem()
	if v.IsValid() {
		duplicate.Set(v)
	}
	return duplicate
}

func hasJSONMethod(t reflect.Type) bool {
	return jsonvalue.HasEncodingMethod(t) || (codec.HasUnmarshalMethod(t) && !jsonvalue.HasDefaultEncoding(t))
}
