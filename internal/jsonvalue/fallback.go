package jsonvalue

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"reflect"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// fromStandardLibrary returns the plain value of the JSON that encoding/json writes for v.
func fromStandardLibrary(v any, depth int) (any, error) {
	var text bytes.Buffer
	enc := jsontext.NewEncoder(&text, fallbackOptions)
	if err := jsonv2.MarshalEncode(enc, v); err != nil {
		return nil, describeEncodingError(enc, v, err)
	}
	plain, err := decode(text.Bytes(), (*jsonscan.Scanner).Start, PlainNumbers, depth)
	if syntax, ok := errors.AsType[*jsonscan.Error](err); ok {
		return nil, syntax.Err // the caller never sees the text that the offset refers to
	}
	return plain, err
}

var fallbackOptions = jsonv2.JoinOptions(json.DefaultOptionsV1(), jsontext.AllowInvalidUTF8(false),
	jsonv2.WithMarshalers(jsonv2.MarshalToFunc(interceptValue)))

// interceptValue runs before json/v2 encodes the value at pointer. It applies the
// rules that this package adds, and otherwise selects the default encoding.
func interceptValue(enc *jsontext.Encoder, pointer any) error {
	v := reflect.ValueOf(pointer).Elem()
	content, err := Dereference(v)
	if enc.StackDepth() > jsonscan.MaxDepth {
		err = jsonscan.ErrTooDeep
	}
	switch holder, isHolder := asContentHolder(v); {
	case err != nil:
	case isHolder:
		return jsonv2.MarshalEncode(enc, new(holder.JSONContent())) // the string option stops at an interface
	case content != v || methodReceiver(v) != nil: // a pointer or interface, or a type with its own encoding
	case v.Kind() == reflect.String:
		err = CheckText(v.String())
	case v.CanFloat():
		err = checkFinite(v.Float())
	case isYAMLMap(v.Type()) && !v.IsNil():
		var object map[string]any
		if object, err = fromMap(v); err == nil {
			return jsonv2.MarshalEncode(enc, object)
		}
	}
	if err != nil {
		return &Error{Err: err}
	}
	return errors.ErrUnsupported
}

// describeEncodingError returns err with the path at which enc stopped and without
// the message of a method, which may quote a value.
func describeEncodingError(enc *jsontext.Encoder, v any, err error) error {
	if own, ok := errors.AsType[*Error](err); ok {
		err = own
	} else if unsupported, ok := errors.AsType[*json.UnsupportedTypeError](err); ok {
		err = fmt.Errorf("a %s has no JSON encoding", unsupported.Type)
	} else {
		err = WithMessage(fmt.Sprintf("cannot encode a %T", v), err)
	}
	// The encoder points to the last token written, which may precede the invalid value.
	pointer := enc.StackPointer()
	kind, length := enc.StackIndex(enc.StackDepth())
	if length > 0 && (kind == '[' || length%2 == 0) {
		pointer = pointer.Parent()
	}
	if kind == '[' {
		err = AtIndex(int(length), err)
	}
	return AtPointer(pointer, enc.StackIndex, err)
}
