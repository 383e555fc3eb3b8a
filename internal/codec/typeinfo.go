package codec

import (
	"encoding"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

var (
	numberType    = reflect.TypeFor[json.Number]()
	timeType      = reflect.TypeFor[time.Time]()
	objectType    = reflect.TypeFor[map[string]any]()
	stringMapType = reflect.TypeFor[map[string]string]()
)

// typeInfo caches the fastest correct way to decode into a type.
type typeInfo struct {
	// For Unmarshal; set only in the result of typeInfoOf.
	options             jsonv2.Options
	hasNamedAny         bool        // a defined empty interface type, which dynamicOptions do not match
	needsGeneralOptions atomic.Bool // options failed where generalOptions succeeded

	// For Convert.
	class       class
	elem        *typeInfo
	fields      *jsonvalue.Struct
	fieldInfos  []*typeInfo               // parallel to fields.Fields
	entryPool   sync.Pool                 // of *mapEntry
	seenFields  atomic.Uint64             // a bit for each of the first 64 fields that has had a value
	unknownKeys [4]atomic.Pointer[string] // the first keys seen that match no field
}

// class identifies the types for which Convert has a fast path.
type class int

const (
	classOther class = iota
	classString
	classBool
	classInt
	classFloat
	classTime
	classAny
	classPointer // to a struct
	classStruct
	classDocument
	classStringMap
	classMap
	classSlice
)

var typeInfos sync.Map // reflect.Type to *typeInfo

func typeInfoOf(t reflect.Type) *typeInfo {
	if info, ok := typeInfos.Load(t); ok {
		return info.(*typeInfo)
	}
	info := newTypeInfo(t, map[reflect.Type]*typeInfo{})
	info.options = staticOptions
	info.selectOptions(t, map[reflect.Type]bool{})
	typeInfos.Store(t, info)
	return info
}

// selectOptions upgrades the options for each interface type reachable from t.
func (info *typeInfo) selectOptions(t reflect.Type, visited map[reflect.Type]bool) {
	if visited[t] {
		return
	}
	visited[t] = true
	if reflect.PointerTo(t).Implements(reflect.TypeFor[jsonv2.UnmarshalerFrom]()) && t != numberType {
		info.options = dynamicOptions // the method may decode any type with them
	}
	switch t.Kind() {
	case reflect.Interface:
		if info.options = dynamicOptions; t.NumMethod() == 0 && t != objectType.Elem() {
			info.hasNamedAny = true
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		info.selectOptions(t.Elem(), visited)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() || field.Anonymous {
				info.selectOptions(field.Type, visited)
			}
		}
	}
}

func newTypeInfo(t reflect.Type, visited map[reflect.Type]*typeInfo) *typeInfo {
	if info := visited[t]; info != nil {
		return info
	}
	info := &typeInfo{class: classify(t)}
	visited[t] = info
	switch info.class {
	case classPointer, classSlice, classMap, classStringMap:
		info.elem = newTypeInfo(t.Elem(), visited)
	case classStruct:
		info.fields = jsonvalue.StructOf(t)
		for _, field := range info.fields.Fields {
			info.fieldInfos = append(info.fieldInfos, newTypeInfo(t.FieldByIndex(field.Index).Type, visited))
		}
	}
	return info
}

func classify(t reflect.Type) class {
	switch kind := t.Kind(); {
	case t == timeType:
		return classTime
	case isDocument(t):
		return classDocument
	case HasUnmarshalMethod(t) || t == numberType:
	case kind == reflect.String:
		return classString
	case kind == reflect.Bool:
		return classBool
	case reflect.Int <= kind && kind <= reflect.Int64:
		return classInt
	case kind == reflect.Float64:
		return classFloat
	case kind == reflect.Interface && t.NumMethod() == 0:
		return classAny
	case kind == reflect.Slice:
		return classSlice
	case kind == reflect.Pointer && t.Elem().Kind() == reflect.Struct:
		return classPointer
	case kind == reflect.Map && t.ConvertibleTo(stringMapType):
		return classStringMap
	case kind == reflect.Map && classify(t.Key()) == classString:
		return classMap
	case kind == reflect.Struct && jsonvalue.StructOf(t).Complete:
		return classStruct
	}
	return classOther
}

// isDocument reports whether t decodes as map[string]any does.
func isDocument(t reflect.Type) bool {
	return t == objectType || (jsonvalue.HasDefaultEncoding(t) && t.ConvertibleTo(objectType))
}

// HasUnmarshalMethod reports whether a method of *t decodes it.
func HasUnmarshalMethod(t reflect.Type) bool {
	switch reflect.Zero(reflect.PointerTo(t)).Interface().(type) {
	case json.Unmarshaler, jsonv2.UnmarshalerFrom, encoding.TextUnmarshaler:
		return true
	}
	return false
}
