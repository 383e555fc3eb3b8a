package codec

import (
	"encoding/json"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// Convert gives what Unmarshal gives for the JSON encoding of source. The target
// shares no mutable memory with source.
func Convert(source, target any) error {
	if pointer := reflect.ValueOf(target); pointer.Kind() == reflect.Pointer && !pointer.IsNil() && pointer.Elem().IsZero() {
		return convertIntoZero(source, pointer)
	}
	return convertThroughJSON(source, target)
}

// New is Convert into a new T.
func New[T any](source any) (*T, error) {
	target := new(T)
	return target, convertIntoZero(source, reflect.ValueOf(target))
}

func convertIntoZero(source any, pointer reflect.Value) error {
	v := pointer.Elem()
	if info := typeInfoOf(v.Type()); info.class != classOther && convertValue(source, v, info, 0) {
		return nil
	}
	v.SetZero()
	return convertThroughJSON(source, pointer.Interface())
}

func convertThroughJSON(source, target any) error {
	text, err := jsonvalue.Marshal(source)
	if err != nil {
		return err
	}
	return Unmarshal(text, target, jsonvalue.PlainNumbers)
}

// convertValue is the fast path of Convert, for a zero v. It visits keys in no fixed
// order, so it returns false where order matters: for an error, and for two keys
// that match one field.
func convertValue(source any, v reflect.Value, info *typeInfo, depth int) bool {
	switch value := source.(type) {
	case nil:
		if info.class != classOther {
			return true
		}
	case string:
		if info.class == classString && jsonscan.ValidUTF8(value) {
			v.SetString(value)
			return true
		}
		if info.class == classTime && v.Addr().Interface().(*time.Time).UnmarshalText([]byte(value)) == nil {
			return true
		}
	case bool:
		if info.class == classBool {
			v.SetBool(value)
			return true
		}
	case float64:
		if info.class == classInt && math.Abs(value) <= jsonscan.MaxExact && value == math.Trunc(value) && !v.OverflowInt(int64(value)) {
			v.SetInt(int64(value))
			return true
		}
		if info.class == classFloat && math.Abs(value) <= math.MaxFloat64 {
			v.SetFloat(value)
			return true
		}
	case map[string]any:
		if value == nil || depth >= jsonscan.MaxDepth {
			return value == nil && convertValue(nil, v, info, depth)
		}
		switch info.class {
		case classStruct:
			return convertStruct(value, v, info, depth)
		case classStringMap:
			if object := convertStringMap(value); object != nil {
				v.Set(reflect.ValueOf(object))
				return true
			}
			return convertMap(value, v, info, depth)
		case classMap:
			return convertMap(value, v, info, depth)
		case classDocument:
			object, err := jsonvalue.CopyObject(value, nil, depth)
			v.Set(reflect.ValueOf(object))
			return err == nil
		}
	case []any:
		if info.class == classSlice && value != nil && depth < jsonscan.MaxDepth {
			return convertSlice(value, v, info, depth)
		}
		if value == nil {
			return convertValue(nil, v, info, depth)
		}
	default:
		if info.class != classOther {
			plain, err := jsonvalue.Shallow(source, depth)
			if _, isNumber := plain.(json.Number); err != nil || !isNumber {
				return err == nil && convertValue(plain, v, info, depth)
			}
		}
	}
	switch info.class {
	case classPointer:
		v.Set(reflect.New(v.Type().Elem()))
		return convertValue(source, v.Elem(), info.elem, depth)
	case classAny:
		plain, err := jsonvalue.Copy(source, depth)
		setInterface(v, plain)
		return err == nil
	}
	return convertThroughJSON(source, v.Addr().Interface()) == nil
}

// convertStruct looks up the keys seen in earlier calls, and iterates over source
// only if other keys remain.
func convertStruct(source map[string]any, v reflect.Value, info *typeInfo, depth int) bool {
	remaining, seen := len(source), info.seenFields.Load()
	for pending := seen; pending != 0 && remaining > 0; pending &= pending - 1 {
		n := bits.TrailingZeros64(pending)
		f := &info.fields.Fields[n]
		member, ok := source[f.Name]
		if !ok {
			continue
		}
		remaining--
		field := v
		for _, i := range f.Index {
			field = field.Field(i)
		}
		if text, ok := member.(string); ok && info.fieldInfos[n].class == classString && jsonscan.ValidUTF8(text) {
			field.SetString(text)
		} else if !convertValue(member, field, info.fieldInfos[n], depth+1) {
			return false
		}
	}
	for i := 0; i < len(info.unknownKeys) && remaining > 0; i++ {
		if key := info.unknownKeys[i].Load(); key != nil {
			if _, ok := source[*key]; ok {
				remaining--
			}
		}
	}
	return remaining == 0 || convertRemainingKeys(source, v, info, seen, depth)
}

// convertRemainingKeys converts the keys that do not belong to a field in the bit set done.
func convertRemainingKeys(source map[string]any, v reflect.Value, info *typeInfo, done uint64, depth int) bool {
	var foldedFields []int // the fields matched case-insensitively
	for key, member := range source {
		n := info.fields.Lookup(key)
		if n < 0 {
			info.addUnknownKey(key)
			continue
		}
		f := &info.fields.Fields[n]
		switch {
		case f.Name != key:
			if _, exact := source[f.Name]; exact || slices.Contains(foldedFields, n) {
				return false
			}
			foldedFields = append(foldedFields, n)
		case done&(1<<n) != 0:
			continue
		default:
			info.seenFields.Or(1 << n)
		}
		if !convertValue(member, v.FieldByIndex(f.Index), info.fieldInfos[n], depth+1) {
			return false
		}
	}
	return true
}

// addUnknownKey stores a short key that matches no field, once, if a slot is free.
func (info *typeInfo) addUnknownKey(key string) {
	for i := 0; i < len(info.unknownKeys) && len(key) <= 64; i++ {
		if info.unknownKeys[i].Load() == nil {
			info.unknownKeys[i].CompareAndSwap(nil, new(strings.Clone(key)))
		}
		if *info.unknownKeys[i].Load() == key {
			return
		}
	}
}

func convertMap(source map[string]any, v reflect.Value, info *typeInfo, depth int) bool {
	t := v.Type()
	v.Set(reflect.MakeMapWithSize(t, len(source)))
	e, ok := info.entryPool.Get().(*mapEntry)
	if !ok {
		e = &mapEntry{reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()}
	}
	key, elem := e.key, e.elem
	for name, member := range source {
		if !jsonscan.ValidUTF8(name) || !convertValue(member, elem, info.elem, depth+1) {
			return false
		}
		key.SetString(name)
		v.SetMapIndex(key, elem)
		elem.SetZero()
	}
	key.SetZero()
	info.entryPool.Put(e)
	return true
}

// mapEntry is a zeroed buffer for one entry. It is pooled because most maps are small.
type mapEntry struct{ key, elem reflect.Value }

// convertStringMap returns nil unless all keys and values are valid UTF-8 strings.
func convertStringMap(source map[string]any) map[string]string {
	if cpu, memory, ok := jsonvalue.Pair(source, "cpu", "memory"); ok && jsonscan.ValidUTF8(cpu) && jsonscan.ValidUTF8(memory) {
		return map[string]string{"cpu": cpu, "memory": memory}
	}
	object := make(map[string]string, len(source))
	for key, member := range source {
		text, ok := member.(string)
		if !ok || !jsonscan.ValidUTF8(key) || !jsonscan.ValidUTF8(text) {
			return nil
		}
		object[key] = text
	}
	return object
}

func convertSlice(source []any, v reflect.Value, info *typeInfo, depth int) bool {
	if len(source) == 0 {
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	}
	v.Grow(len(source))
	v.SetLen(len(source))
	for i, item := range source {
		if !convertValue(item, v.Index(i), info.elem, depth+1) {
			return false
		}
	}
	return true
}
