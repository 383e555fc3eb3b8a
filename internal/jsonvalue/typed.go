package jsonvalue

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

var (
	numberType = reflect.TypeFor[json.Number]()
	objectType = reflect.TypeFor[map[string]any]()

	errInvalidNumber = errors.New("json.Number does not hold a number")
	errDuplicateKey  = errors.New("two map keys encode to this name")

	modulePrefix = strings.TrimSuffix(reflect.TypeFor[Error]().PkgPath(), "internal/jsonvalue")
)

// HasDefaultEncoding reports whether t is a map type or a masking type of this
// module. Its methods only adapt it to loggers and to other JSON libraries, so
// bypassing them gives the same JSON, faster and never masked.
func HasDefaultEncoding(t reflect.Type) bool {
	path := modulePackageOf(t)
	return path == "internal/redact" || path == "internal/nullable" || (path == "types" && t.Kind() == reflect.Map)
}

// modulePackageOf returns the directory in this module that declares t, or "".
func modulePackageOf(t reflect.Type) string {
	if path, ok := strings.CutPrefix(t.PkgPath(), modulePrefix); ok {
		return path
	}
	return ""
}

// contentHolder is a struct of package types whose JSON is that of its content. Reading
// the content directly lets the depth limit stop a cycle, where MarshalJSON would
// overflow the stack.
type contentHolder interface{ JSONContent() any }

func asContentHolder(v reflect.Value) (contentHolder, bool) {
	if v.Kind() != reflect.Struct || modulePackageOf(v.Type()) != "types" || !v.Type().Implements(reflect.TypeFor[contentHolder]()) {
		return nil, false
	}
	return reflect.TypeAssert[contentHolder](v)
}

// Dereference follows pointers, interfaces and content holders. The result is
// invalid for nil, and the error is ErrTooDeep for a cycle.
func Dereference(v reflect.Value) (reflect.Value, error) {
	for range jsonscan.MaxDepth {
		if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
			v = v.Elem()
		} else if holder, ok := asContentHolder(v); ok {
			v = reflect.ValueOf(holder.JSONContent())
		} else {
			return v, nil
		}
	}
	return v, jsonscan.ErrTooDeep
}

// fromTyped is Shallow by reflection. It handles the types whose encoding is
// certain, and passes the others to encoding/json.
func fromTyped(source any, depth int) (any, error) {
	switch source := source.(type) { // the most common elements and fields
	case *string:
		if source != nil {
			return *source, nil
		}
	case json.Number:
		return fromNumber(source)
	}
	v, err := Dereference(reflect.ValueOf(source))
	if err != nil || !v.IsValid() {
		return nil, err
	}
	kind, t := v.Kind(), v.Type()
	if t.PkgPath() != "" || kind == reflect.Struct { // other types have no methods
		if receiver := methodReceiver(v); receiver != nil && !HasDefaultEncoding(t) {
			return fromMethod(receiver, depth)
		}
	}
	switch {
	case isScalarKind(kind):
		return fromScalar(v)
	case (kind == reflect.Map && v.IsNil() && hasSimpleKeys(t)) || (kind == reflect.Slice && v.IsNil()):
		return nil, nil
	case kind == reflect.Slice && t.Elem() == reflect.TypeFor[byte]():
		return base64.StdEncoding.EncodeToString(v.Bytes()), nil
	case depth >= jsonscan.MaxDepth: // the encoding may still be a scalar
	case kind == reflect.Map && hasSimpleKeys(t):
		return fromMap(v)
	case kind == reflect.Struct:
		if fields := StructOf(t); fields.Complete {
			return fromStruct(v, fields.Fields), nil
		}
	case (kind == reflect.Slice || kind == reflect.Array) && t.Elem().Kind() != reflect.Uint8:
		array := make([]any, v.Len())
		for i := range array {
			array[i] = toInterface(v.Index(i))
		}
		return array, nil
	}
	return fromStandardLibrary(toInterface(v), depth)
}

// toInterface returns v or, if it is addressable, its address. That avoids a copy,
// and encoding/json calls pointer methods only on addressable values.
func toInterface(v reflect.Value) any {
	if v.CanAddr() && v.Kind() != reflect.Interface {
		return v.Addr().Interface()
	}
	return v.Interface()
}

// methodReceiver returns toInterface(v) if that has an encoding method, or nil.
func methodReceiver(v reflect.Value) any {
	if !v.CanAddr() && v.Type().NumMethod() == 0 {
		return nil
	}
	switch receiver := toInterface(v); receiver.(type) {
	case jsonv2.MarshalerTo, json.Marshaler, encoding.TextAppender, encoding.TextMarshaler:
		return receiver
	}
	return nil
}

// fromMethod tests for the methods in encoding/json's order of precedence.
func fromMethod(receiver any, depth int) (any, error) {
	var text []byte
	var err error
	switch receiver := receiver.(type) {
	case *json.Number:
		return fromNumber(*receiver)
	case time.Time, *time.Time:
		text, err = receiver.(encoding.TextMarshaler).MarshalText()
	case jsonv2.MarshalerTo:
		return fromStandardLibrary(receiver, depth)
	case json.Marshaler:
		if text, err = receiver.MarshalJSON(); err == nil {
			return decode(text, (*jsonscan.Scanner).Start, PlainNumbers, depth)
		}
	case encoding.TextAppender:
		text, err = receiver.AppendText(nil)
	case encoding.TextMarshaler:
		text, err = receiver.MarshalText()
	}
	return string(text), describeMethodError(receiver, err)
}

func describeMethodError(receiver any, err error) error {
	if _, own := err.(*Error); own || err == nil { //nolint:errorlint // a wrapper may quote a value
		return err
	}
	return WithMessage(fmt.Sprintf("the encoding method of %T failed", receiver), err)
}

func isScalarKind(kind reflect.Kind) bool {
	return kind == reflect.String || (reflect.Bool <= kind && kind <= reflect.Float64)
}

func fromScalar(v reflect.Value) (any, error) {
	var buffer [32]byte
	switch {
	case v.Type() == numberType:
		return fromNumber(json.Number(v.String()))
	case v.Kind() == reflect.String:
		return v.String(), nil
	case v.Kind() == reflect.Bool:
		return v.Bool(), nil
	case v.CanInt():
		return parseNumber(strconv.AppendInt(buffer[:0], v.Int(), 10)), nil
	case v.CanUint():
		return parseNumber(strconv.AppendUint(buffer[:0], v.Uint(), 10)), nil
	}
	if err := checkFinite(v.Float()); err != nil || v.Kind() == reflect.Float64 {
		return v.Float(), err
	}
	return parseNumber(strconv.AppendFloat(buffer[:0], v.Float(), 'e', -1, 32)), nil
}

func fromNumber(number json.Number) (any, error) {
	if number == "" {
		return 0.0, nil
	}
	if !jsonscan.IsNumber(string(number)) {
		return nil, errInvalidNumber
	}
	return parseNumber([]byte(number)), nil
}

func parseNumber(text []byte) any {
	n := jsonscan.ParseNumber(text)
	if n.Text != nil {
		return json.Number(n.Text)
	}
	return n.Float
}

// hasSimpleKeys reports whether the keys of the map type t are strings, integers
// without methods, or the interfaces of a YAML library.
func hasSimpleKeys(t reflect.Type) bool {
	key := t.Key()
	return (key.Kind() == reflect.String && key != numberType) || isYAMLMap(t) ||
		(reflect.Int <= key.Kind() && key.Kind() <= reflect.Uintptr && key.NumMethod() == 0)
}

func isYAMLMap(t reflect.Type) bool { return t.Kind() == reflect.Map && t.Key() == objectType.Elem() }

func fromMap(v reflect.Value) (map[string]any, error) {
	if v.CanConvert(objectType) {
		return v.Convert(objectType).Interface().(map[string]any), nil
	}
	object := make(map[string]any, v.Len())
	for entry := v.MapRange(); entry.Next(); {
		name, err := formatKey(entry.Key())
		if err != nil {
			return nil, err
		}
		if _, duplicate := object[name]; duplicate {
			return nil, AtKey(name, errDuplicateKey)
		}
		object[name] = entry.Value().Interface()
	}
	return object, nil
}

// formatKey also accepts the numbers, booleans and times that YAML allows as keys.
func formatKey(key reflect.Value) (string, error) {
	if key.Kind() == reflect.Interface && !key.IsNil() {
		key = key.Elem()
	}
	if key.Kind() == reflect.String {
		return key.String(), nil
	}
	if marshaler, ok := reflect.TypeAssert[encoding.TextMarshaler](key); ok && (key.Kind() != reflect.Pointer || !key.IsNil()) {
		text, err := marshaler.MarshalText()
		return string(text), describeMethodError(marshaler, err)
	}
	if !isScalarKind(key.Kind()) {
		return "", fmt.Errorf("a %s cannot be a JSON key", key.Type())
	}
	scalar, err := fromScalar(key)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(scalar)
	return string(text), err
}

func fromStruct(v reflect.Value, fields []Field) map[string]any {
	object := make(map[string]any, min(len(fields), 8))
	for i := range fields {
		field := &fields[i]
		switch value := v.FieldByIndex(field.Index); {
		case field.isOmitted(value):
		case field.isString:
			object[field.Name] = value.String()
		default:
			object[field.Name] = toInterface(value)
		}
	}
	return object
}
