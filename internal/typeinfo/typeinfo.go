// Package typeinfo is the cached field table that cloning, equality, defaults and
// validation traverse values with.
package typeinfo

import (
	"reflect"
	"slices"
	"sync"
)

// Type describes a Go type, as far as exported and embedded fields reach. It is read-only.
type Type struct {
	Flat              bool // assignment makes a deep copy
	Unbounded         bool // the type contains an interface or a recursive type, so values can nest to any depth
	HasExportedFields bool // a struct, or a pointer to one, with an exported or promoted field

	Elem            *Type   // of an array, pointer, slice or map
	Fields          []Field // of a struct: those that are exported or embedded
	ReferenceFields []Field // the Fields that are not Flat and can be assigned
	Zero            any     // the zero value, for type switches on its methods
}

// Field is a struct field with the values of its tags.
type Field struct {
	Index    int
	Type     *Type
	Exported bool

	DefaultTag, EqualTag, RulesTag, ValidateTag string
}

var cache sync.Map // reflect.Type to *Type

// Of returns the description of t. It is safe for concurrent use.
func Of(t reflect.Type) *Type {
	info, ok := cache.Load(t)
	if !ok {
		info, _ = cache.LoadOrStore(t, buildType(t, map[reflect.Type]*Type{}))
	}
	return info.(*Type)
}

func buildType(t reflect.Type, visited map[reflect.Type]*Type) *Type {
	if info := visited[t]; info != nil {
		return info
	}
	// Only a recursive type is read before it is complete, and it is Unbounded and not Flat.
	info := &Type{Unbounded: true, HasExportedFields: hasExportedFields(t), Zero: reflect.Zero(t).Interface()}
	visited[t] = info
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if !f.IsExported() && !f.Anonymous {
				continue
			}
			field := Field{
				Index: f.Index[0], Type: buildType(f.Type, visited), Exported: f.IsExported(),
				DefaultTag: f.Tag.Get("default"), EqualTag: f.Tag.Get("equal"),
				RulesTag: f.Tag.Get("rules"), ValidateTag: f.Tag.Get("validate"),
			}
			info.Fields = append(info.Fields, field)
			if !field.Type.Flat && (field.Exported || f.Type.Kind() == reflect.Struct) {
				info.ReferenceFields = append(info.ReferenceFields, field)
			}
		}
		info.Flat = len(info.ReferenceFields) == 0
		info.Unbounded = slices.ContainsFunc(info.Fields, func(f Field) bool { return f.Type.Unbounded })
	case reflect.Array, reflect.Pointer, reflect.Slice, reflect.Map:
		info.Elem = buildType(t.Elem(), visited)
		info.Flat = t.Kind() == reflect.Array && info.Elem.Flat
		info.Unbounded = info.Elem.Unbounded
	case reflect.Interface:
	default:
		info.Flat, info.Unbounded = true, false
	}
	return info
}

func hasExportedFields(t reflect.Type) bool {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t.Kind() == reflect.Struct && slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported)
}

// Reference identifies the memory that a pointer, slice or map refers to, for cycle detection.
type Reference struct {
	t       reflect.Type
	address uintptr
	length  int
}

// ReferenceOf returns the Reference of v, or false if v is of another kind.
func ReferenceOf(v reflect.Value) (_ Reference, ok bool) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Map:
		return Reference{v.Type(), v.Pointer(), 0}, true
	case reflect.Slice:
		return Reference{v.Type(), v.Pointer(), v.Len()}, true
	}
	return Reference{}, false
}
