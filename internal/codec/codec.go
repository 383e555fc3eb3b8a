// Package codec decodes JSON text and Go values into typed Go values. It runs
// encoding/json/v2 with encoding/json's semantics, and adds exact integers, the
// input checks of package jsonscan, atomic updates, and errors that contain a
// path and no value.
package codec

import (
	"bytes"
	"encoding"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"unicode/utf8"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// Unmarshal decodes data into the value that target points to. After an error
// that value is unchanged.
func Unmarshal(data []byte, target any, numbers jsonvalue.Numbers) error {
	return unmarshal(data, target, numbers, false)
}

// UnmarshalStrict is Unmarshal, except that an object member that matches no struct
// field in its exact case is an error wrapping ErrUnknownMember. A type with an UnmarshalJSON
// method decides about its members itself. For a target whose definition json/v2
// rejects by default, the error may name the member without its path.
func UnmarshalStrict(data []byte, target any) error {
	return unmarshal(data, target, jsonvalue.PlainNumbers, true)
}

var (
	// staticOptions turn off encoding/json's error semantics, which validate the
	// input a second time and drop the position of a method's error.
	staticOptions = jsonv2.JoinOptions(json.DefaultOptionsV1(), json.ReportErrorsWithLegacySemantics(false),
		jsonv2.WithUnmarshalers(nil))
	// dynamicOptions add exact integers, at the cost of a lookup for each value.
	dynamicOptions = jsonv2.JoinOptions(staticOptions, jsonv2.WithUnmarshalers(jsonv2.JoinUnmarshalers(
		jsonv2.UnmarshalFromFunc(func(dec *jsontext.Decoder, target *any) error {
			return decodeInterface(dec, reflect.ValueOf(target).Elem(), jsonvalue.PlainNumbers)
		}),
		jsonv2.UnmarshalFromFunc(func(dec *jsontext.Decoder, target *map[string]any) error {
			return decodeObject(dec, target, jsonvalue.PlainNumbers)
		}),
	)))
	strictOptions = jsonv2.JoinOptions(jsonv2.RejectUnknownMembers(true), jsonv2.MatchCaseInsensitiveNames(false))
	// generalOptions are the slowest, and accept every type that encoding/json does.
	generalOptions = map[jsonvalue.Numbers]jsonv2.Options{
		jsonvalue.PlainNumbers:   newGeneralOptions(jsonvalue.PlainNumbers),
		jsonvalue.LiteralNumbers: newGeneralOptions(jsonvalue.LiteralNumbers),
	}
)

func newGeneralOptions(numbers jsonvalue.Numbers) jsonv2.Options {
	decode := func(dec *jsontext.Decoder, target any) error {
		switch v := reflect.ValueOf(target).Elem(); {
		case v.Kind() == reflect.Interface:
			return decodeInterface(dec, v, numbers)
		case isDocument(v.Type()) && dec.PeekKind() == '{':
			return decodeObject(dec, asObject(v), numbers)
		}
		switch target.(type) {
		case jsonv2.UnmarshalerFrom: // decodes its content with the current options
		case json.Unmarshaler, encoding.TextUnmarshaler:
			offset := dec.InputOffset()
			if err := jsonv2.UnmarshalDecode(dec, target, staticOptions); err == nil {
				return nil
			} else if dec.InputOffset() > offset { // otherwise it rejected a tag option
				return fmt.Errorf("%w", err) // encoding/json discards the position of a bare SemanticError
			}
		}
		return errors.ErrUnsupported
	}
	return jsonv2.JoinOptions(json.DefaultOptionsV1(), jsonv2.WithUnmarshalers(jsonv2.UnmarshalFromFunc(decode)))
}

func unmarshal(data []byte, target any, numbers jsonvalue.Numbers, strict bool) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("cannot decode into %T: the target must be a non-nil pointer", target)
	}
	v := pointer.Elem()
	info := typeInfoOf(v.Type())
	if info.class == classDocument && startsObject(data) {
		return mergeObject(data, asObject(v), numbers)
	}
	if needsCheck(data) {
		if _, err := jsonscan.Check(data); err != nil {
			return err
		}
	}
	text, original := jsonscan.TrimBOM(data), takeSnapshot(v)
	err := decodeText(text, target, info, numbers, strict, original)
	if err == nil {
		return nil
	}
	original.restore(target)
	if _, err := jsonscan.Check(data); err != nil {
		return err
	}
	return describeError(text, err)
}

func startsObject(data []byte) bool {
	scanner := jsonscan.Scanner{Data: data}
	return scanner.At(scanner.Start()) == '{'
}

// needsCheck reports whether data may be invalid in a way that json/v2 accepts. It has no
// option for the depth limit, and its option for UTF-8 also rejects unpaired surrogates.
func needsCheck(data []byte) bool {
	return !utf8.Valid(data) ||
		(len(data) > 2*jsonscan.MaxDepth && bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) > jsonscan.MaxDepth)
}

// decodeText tries the type's fast options first. Their error semantics also reject
// struct definitions that encoding/json accepts, such as one without exported fields.
func decodeText(text []byte, target any, info *typeInfo, numbers jsonvalue.Numbers, strict bool, original *snapshot) error {
	options, tryFast := info.options, !info.needsGeneralOptions.Load() || strict // only they locate an unknown member
	if tryFast = tryFast && numbers == jsonvalue.PlainNumbers && !info.hasNamedAny; tryFast {
		if strict {
			options = jsonv2.JoinOptions(options, strictOptions)
		}
		if err := jsonv2.Unmarshal(text, target, options); err == nil || isFinal(err) {
			return err
		}
		original.restore(target)
	}
	err := jsonv2.Unmarshal(text, target, generalOptions[numbers], jsonv2.RejectUnknownMembers(strict), jsonv2.MatchCaseInsensitiveNames(!strict))
	if tryFast && err == nil {
		info.needsGeneralOptions.Store(true)
	}
	return err
}

// decodeInterface stores a plain value in the interface v. It leaves to json/v2
// an interface with methods, and one that holds a pointer to decode through.
func decodeInterface(dec *jsontext.Decoder, v reflect.Value, numbers jsonvalue.Numbers) error {
	if held := v.Elem(); v.NumMethod() > 0 || (held.Kind() == reflect.Pointer && !held.IsNil()) {
		if _, err := jsonvalue.Dereference(v); err != nil {
			return &jsonvalue.Error{Err: err}
		}
		return errors.ErrUnsupported
	}
	text, err := dec.ReadValue()
	if err != nil {
		return err
	}
	value, err := jsonvalue.Decode(text, numbers)
	setInterface(v, value)
	return err
}

func setInterface(v reflect.Value, value any) {
	if value == nil {
		v.SetZero()
	} else {
		v.Set(reflect.ValueOf(value))
	}
}

func decodeObject(dec *jsontext.Decoder, target *map[string]any, numbers jsonvalue.Numbers) error {
	if dec.PeekKind() != '{' {
		return errors.ErrUnsupported
	}
	text, err := dec.ReadValue()
	if err != nil {
		return err
	}
	return mergeObject(text, target, numbers)
}

// mergeObject adds the members of the JSON object in text to target.
func mergeObject(text []byte, target *map[string]any, numbers jsonvalue.Numbers) error {
	value, err := jsonvalue.Decode(text, numbers)
	if object, _ := value.(map[string]any); *target == nil {
		*target = object
	} else {
		maps.Copy(*target, object)
	}
	return err
}

// asObject returns the address of v, whose type satisfies isDocument.
func asObject(v reflect.Value) *map[string]any {
	return v.Addr().Convert(reflect.TypeFor[*map[string]any]()).Interface().(*map[string]any)
}
