package keyed

import (
	"reflect"

	"github.com/fleetspec/fleetspec/internal/typeinfo"
)

// Same compares two values by their exported fields, so a new field cannot be
// forgotten. Nil and empty slices and maps are the same; a nil pointer and one
// to an empty struct are not. A nested list of items whose key is a string,
// uint16, uint32 or [Pair] may be in any order. Tags adjust a field:
//
//	equal:"-"    it is ignored
//	equal:"set"  a list of plain values may be in any order
//
// Values that nest more than 10,000 levels, as cycles do, are not the same.
func Same[T any](a, b T) bool {
	return equalValues(reflect.ValueOf(&a).Elem(), reflect.ValueOf(&b).Elem(), typeinfo.Of(reflect.TypeFor[T]()), 0)
}

// newNilPredicate returns a function that detects nil pointers and interfaces.
func newNilPredicate[E any]() func(E) bool {
	switch reflect.TypeFor[E]().Kind() {
	case reflect.Pointer:
		return func(item E) bool {
			var zero E
			return any(item) == any(zero)
		}
	case reflect.Interface:
		return func(item E) bool {
			v := reflect.ValueOf(item)
			return !v.IsValid() || (v.Kind() == reflect.Pointer && v.IsNil())
		}
	}
	return func(E) bool { return false }
}

const maxDepth = 10_000

func equalValues(a, b reflect.Value, info *typeinfo.Type, depth int) bool {
	switch a.Kind() {
	case reflect.String:
		return a.String() == b.String()
	case reflect.Struct:
		return equalStructs(a, b, info, depth)
	case reflect.Slice, reflect.Array:
		return depth < maxDepth && equalLists(a, b, info.Elem, depth+1)
	case reflect.Map:
		return depth < maxDepth && equalMaps(a, b, info.Elem, depth+1)
	case reflect.Pointer:
		x, y := a.Pointer(), b.Pointer()
		return x == y || x != 0 && y != 0 && depth < maxDepth && equalValues(a.Elem(), b.Elem(), info.Elem, depth+1)
	case reflect.Interface, reflect.Func:
		return reflect.DeepEqual(a.Interface(), b.Interface())
	}
	return a.Equal(b)
}

func equalStructs(a, b reflect.Value, info *typeinfo.Type, depth int) bool {
	if !info.HasExportedFields { // such as time.Time
		return reflect.DeepEqual(a.Interface(), b.Interface())
	}
	for i := range info.Fields {
		f := &info.Fields[i]
		if f.EqualTag == "-" || !f.Exported && !f.Type.HasExportedFields {
			continue
		}
		var equal bool
		switch x, y := a.Field(f.Index), b.Field(f.Index); {
		case x.Kind() == reflect.String: // the most common kind, compared without a call
			equal = x.String() == y.String()
		case f.EqualTag == "set" && x.Kind() == reflect.Slice && x.Type().Elem().Comparable():
			equal = equalByKey(x, y, f.Type.Elem, depth+1, reflect.Value.Interface)
		default:
			equal = equalValues(x, y, f.Type, depth)
		}
		if !equal {
			return false
		}
	}
	return true
}

func equalMaps(a, b reflect.Value, elem *typeinfo.Type, depth int) bool {
	if a.Len() != b.Len() {
		return false
	}
	for entry := a.MapRange(); entry.Next(); {
		if y := b.MapIndex(entry.Key()); !y.IsValid() || !equalValues(entry.Value(), y, elem, depth) {
			return false
		}
	}
	return true
}

// equalLists compares by key if the elements are items, and otherwise by index. Listing
// the key types avoids calling a method by name, which makes the linker keep every method.
func equalLists(a, b reflect.Value, elem *typeinfo.Type, depth int) bool {
	switch elem.Zero.(type) {
	case Item[string]:
		return equalByKey(a, b, elem, depth, getItemKey[string])
	case Item[uint16]:
		return equalByKey(a, b, elem, depth, getItemKey[uint16])
	case Item[uint32]:
		return equalByKey(a, b, elem, depth, getItemKey[uint32])
	case Item[Pair]:
		return equalByKey(a, b, elem, depth, getItemKey[Pair])
	}
	equal := a.Len() == b.Len()
	for i := 0; equal && i < a.Len(); i++ {
		equal = equalValues(a.Index(i), b.Index(i), elem, depth)
	}
	return equal
}

func getItemKey[K comparable](item reflect.Value) K { return item.Interface().(Item[K]).Key() }

func equalByKey[K comparable](a, b reflect.Value, elem *typeinfo.Type, depth int, getKey func(reflect.Value) K) bool {
	getKeyAt := func(list reflect.Value, i int) (key K, ok bool) {
		if item := list.Index(i); item.Kind() != reflect.Pointer || !item.IsNil() {
			return getKey(item), true
		}
		return key, false
	}
	return matchByKey(a.Len(), b.Len(),
		func(i int) (K, bool) { return getKeyAt(a, i) },
		func(j int) (K, bool) { return getKeyAt(b, j) },
		func(i, j int) bool { return equalValues(a.Index(i), b.Index(j), elem, depth) })
}
