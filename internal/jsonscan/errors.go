package jsonscan

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"
)

// MaxDepth is the maximum nesting depth of objects and arrays.
const MaxDepth = 128

// ErrTooDeep reports nesting past MaxDepth.
var ErrTooDeep = fmt.Errorf("nested more than %d levels deep", MaxDepth)

// ErrTooLarge reports text longer than MaxSize.
var ErrTooLarge = errors.New("the text is 2 GiB or longer")

// ErrInvalidUTF8 reports text that is not UTF-8.
var ErrInvalidUTF8 = errors.New("invalid UTF-8")

var (
	errUnexpectedEOF = errors.New("unexpected end of input")
	errValue         = errors.New("expected a value")
	errKey           = errors.New("expected a key in double quotes")
	errColon         = errors.New("expected ':' after the key")
	errObjectEnd     = errors.New("expected ',' or '}'")
	errArrayEnd      = errors.New("expected ',' or ']'")
	errControl       = errors.New("unescaped control character in a string")
	errEscape        = errors.New("invalid escape in a string")
	errDigit         = errors.New("expected a digit")
	errTrailing      = errors.New("text after the end of the document")
	errNotObject     = errors.New("expected an object")
)

// Error is a syntax error and its location. It never quotes the
// text, which may hold secrets.
type Error struct {
	Offset int // bytes before the error
	Line   int // from 1
	Column int // from 1, in characters
	Err    error
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d (offset %d): %v", e.Line, e.Column, e.Offset, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// fail records a syntax error at offset at and returns -1.
func (s *Scanner) fail(at int, cause error) int {
	if err := CheckEncoding(s.Data); err != nil {
		at, cause = 0, err
	} else if at >= len(s.Data) {
		at, cause = len(s.Data), errUnexpectedEOF
	}
	s.Err = NewError(s.Data, at, cause)
	return -1
}

// NewError returns the error for cause at offset at of data.
func NewError(data []byte, at int, cause error) *Error {
	before := TrimBOM(data[:at])
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &Error{
		Offset: at,
		Line:   1 + bytes.Count(before, []byte{'\n'}),
		Column: 1 + utf8.RuneCount(line),
		Err:    cause,
	}
}
