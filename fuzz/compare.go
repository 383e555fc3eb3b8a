package fuzz

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
	"github.com/fleetspec/fleetspec/version"
)

var (
	errDiffers = errors.New("the values differ")
	errShared  = errors.New("the values share memory")
)

// comparison finds the first path at which two values differ.
type comparison struct {
	// exact distinguishes nil from empty and one Go type in an interface from another,
	// which encodings do not.
	exact bool
	// disjoint also reports references that the values share.
	disjoint bool
}

func compare[T any](c comparison, a, b T) error {
	return c.compareValues(reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem())
}

func checkEqual(same bool) error {
	if same {
		return nil
	}
	return errDiffers
}

func (c comparison) compareValues(a, b reflect.Value) error {
	switch x := a.Interface().(type) {
	case time.Time:
		y, ok := b.Interface().(time.Time)
		return checkEqual(ok && x.Equal(y))
	case types.LazyValue, types.VariableValue, diff.Document, shadow.State, version.Version, version.Constraint, version.Spec:
		if !c.exact { // equal values of these types can have different fields
			return compareJSONValues(x, b.Interface())
		}
	}
	switch a.Kind() {
	case reflect.Interface:
		if a.IsNil() || b.IsNil() || a.Elem().Type() != b.Elem().Type() {
			if c.exact {
				return checkEqual(a.IsNil() && b.IsNil())
			}
			return compareJSONValues(a.Interface(), b.Interface())
		}
		return c.compareValues(a.Elem(), b.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return c.compareReferences(a, b)
	case reflect.Array:
		return c.compareElements(a, b)
	case reflect.Struct:
		for field, x := range a.Fields() {
			if !field.IsExported() {
				continue
			}
			if err := c.compareValues(x, b.FieldByIndex(field.Index)); err != nil {
				return jsonvalue.AtKey(field.Name, err)
			}
		}
		return nil
	case reflect.Float32, reflect.Float64:
		return checkEqual(fmt.Sprint(a.Float()) == fmt.Sprint(b.Float())) // so that NaN is NaN
	}
	return checkEqual(!a.Comparable() || a.Equal(b))
}

func compareJSONValues(a, b any) error {
	same, err := jsonvalue.Equal(a, b, 0)
	if err != nil {
		return err
	}
	return checkEqual(same)
}

func (c comparison) compareReferences(a, b reflect.Value) error {
	isPointer := a.Kind() == reflect.Pointer
	switch {
	case a.IsNil() != b.IsNil() && (c.exact || isPointer), !isPointer && a.Len() != b.Len():
		return errDiffers
	case a.IsNil() || b.IsNil():
		return nil
	case c.disjoint && a.Pointer() == b.Pointer() && hasStorage(a):
		return errShared
	case isPointer:
		return c.compareValues(a.Elem(), b.Elem())
	case a.Kind() == reflect.Slice:
		return c.compareElements(a, b)
	}
	for _, key := range sortedKeys(a) {
		err := errDiffers
		if y := b.MapIndex(key); y.IsValid() {
			err = c.compareValues(a.MapIndex(key), y)
		}
		if err != nil {
			return jsonvalue.AtKey(fmt.Sprint(key), err)
		}
	}
	return nil
}

// hasStorage is false for zero-size values, which may share one address.
func hasStorage(ref reflect.Value) bool {
	return ref.Kind() == reflect.Map || (ref.Type().Elem().Size() > 0 && (ref.Kind() == reflect.Pointer || ref.Len() > 0))
}

func (c comparison) compareElements(a, b reflect.Value) error {
	for i := range a.Len() {
		if err := c.compareValues(a.Index(i), b.Index(i)); err != nil {
			return jsonvalue.AtIndex(i, err)
		}
	}
	return nil
}
