package jsonvalue

import (
	"encoding/json/jsontext"
	"slices"
	"strconv"
	"strings"
)

// Error describes an invalid value and its path. It never quotes the value.
type Error struct {
	Err      error
	segments []string // innermost first, the order in which the error propagates
}

// Path returns the path of the value, as in services[1].name. It is empty for
// the root.
func (e *Error) Path() string {
	segments := slices.Clone(e.segments)
	slices.Reverse(segments)
	return strings.TrimPrefix(strings.Join(segments, ""), ".")
}

func (e *Error) Error() string {
	if len(e.segments) == 0 {
		return e.Err.Error()
	}
	return e.Path() + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// AtKey returns err as seen from the object that holds key.
func AtKey(key string, err error) error { return prependSegment(KeyStep(key), err) }

// AtIndex returns err as seen from the array that holds element i.
func AtIndex(i int, err error) error { return prependSegment("["+strconv.Itoa(i)+"]", err) }

// AtPointer returns err as seen from the root of a jsontext.Decoder or Encoder, given
// its StackIndex method, which tells array indices from numeric keys.
func AtPointer(pointer jsontext.Pointer, stackIndex func(int) (jsontext.Kind, int64), err error) error {
	if _, ok := err.(*Error); !ok { //nolint:errorlint // a wrapped one keeps its own text
		err = &Error{Err: err}
	}
	for i, token := range slices.Backward(slices.Collect(pointer.Tokens())) {
		if kind, _ := stackIndex(i + 1); kind == '[' {
			err = prependSegment("["+token+"]", err)
		} else {
			err = AtKey(token, err)
		}
	}
	return err
}

const identifierCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

// KeyStep returns what a key adds to a path: .name, or ["odd key"].
func KeyStep(key string) string {
	if key != "" && strings.TrimLeft(key, identifierCharacters) == "" {
		return "." + key
	}
	return "[" + strconv.Quote(key) + "]"
}

func prependSegment(segment string, err error) error {
	if e, ok := err.(*Error); ok { //nolint:errorlint // a wrapped one keeps its own text
		return &Error{Err: e.Err, segments: append(slices.Clip(e.segments), segment)}
	}
	return &Error{Err: err, segments: []string{segment}}
}

// WithMessage returns an error that reads as message and wraps cause, whose own
// text may quote a secret.
func WithMessage(message string, cause error) error { return &messageError{message, cause} }

type messageError struct {
	message string
	cause   error
}

func (e *messageError) Error() string { return e.message }
func (e *messageError) Unwrap() error { return e.cause }
