package codec

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// ErrUnknownMember is wrapped by the error of UnmarshalStrict for an object member
// that matches no struct field.
var ErrUnknownMember = jsonv2.ErrUnknownName

// isFinal reports whether decoding with generalOptions would fail with err too.
// Repeating a failed method at each level of nesting would take exponential time.
func isFinal(err error) bool {
	semantic, ok := errors.AsType[*jsonv2.SemanticError](err)
	if !ok || errors.Is(err, ErrUnknownMember) {
		return true
	}
	return semantic.GoType != nil && semantic.GoType != timeType && HasUnmarshalMethod(semantic.GoType)
}

// describeError converts an error of json/v2 about text, which may quote a value,
// to a *jsonvalue.Error.
func describeError(text []byte, err error) error {
	var (
		offset int64
		target reflect.Type
		cause  error
	)
	if legacy, ok := err.(*json.UnmarshalTypeError); ok { //nolint:errorlint // a wrapped one is about other text
		offset, target, cause = legacy.Offset-1, legacy.Type, legacy.Err // Offset is the end of the token
		if number, ok := strings.CutPrefix(legacy.Value, "number "); ok && jsonscan.IsNumber(number) {
			cause = strconv.ErrRange
		}
	} else if semantic, ok := errors.AsType[*jsonv2.SemanticError](err); ok {
		offset, target, cause = semantic.ByteOffset, semantic.GoType, semantic.Err
	} else if own, ok := err.(*jsonvalue.Error); ok { //nolint:errorlint // a wrapper may quote a value
		return own
	} else if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok { // encoding/json has no type for it
		return &jsonvalue.Error{Err: fmt.Errorf("%w %s", ErrUnknownMember, name)}
	}
	if target == nil {
		return &jsonvalue.Error{Err: jsonvalue.WithMessage("cannot decode the value", err)}
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	token, readErr := dec.ReadToken()
	for readErr == nil && dec.InputOffset() <= offset {
		token, readErr = dec.ReadToken()
	}
	cause = describeCause(cause, target, token) // before the decoder invalidates token
	return jsonvalue.AtPointer(dec.StackPointer(), dec.StackIndex, cause)
}

func describeCause(cause error, target reflect.Type, token jsontext.Token) error {
	if _, own := cause.(*jsonvalue.Error); own || cause == ErrUnknownMember { //nolint:errorlint // a wrapper may quote a value
		return cause
	}
	expected, found := expectedKind(target), kindNames[token.Kind()]
	switch {
	case HasUnmarshalMethod(target) && target != numberType:
	case expected == "":
		return fmt.Errorf("cannot decode into %s", target)
	case expected == kindNames['0'] && (found == expected || errors.Is(cause, strconv.ErrRange)):
		if reflect.Zero(target).CanFloat() || strings.Trim(token.String(), "-0123456789") == "" {
			return fmt.Errorf("the number is out of range for %s", target.Kind())
		}
		return errors.New("expected an integer in digits")
	case expected != found:
		return fmt.Errorf("expected %s, found %s", expected, found)
	case target.Kind() == reflect.Slice && found == kindNames['"']:
		return errors.New("expected base64")
	}
	return jsonvalue.WithMessage("not a valid "+target.String(), cause)
}

var kindNames = map[jsontext.Kind]string{
	'n': "null", 't': "true or false", 'f': "true or false", '0': "a number", '"': "a string", '[': "an array", '{': "an object",
}

// expectedKind names the kind of JSON value that t decodes from, or is empty.
func expectedKind(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == numberType || (reflect.Int <= kind && kind <= reflect.Float64):
		return kindNames['0']
	case kind == reflect.String || (kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8):
		return kindNames['"']
	case kind == reflect.Bool:
		return kindNames['t']
	case kind == reflect.Slice || kind == reflect.Array:
		return kindNames['[']
	case kind == reflect.Map || kind == reflect.Struct:
		return kindNames['{']
	}
	return ""
}
