package specfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fleetspec/fleetspec/validate"
)

// The kinds of error that this package adds to those of package validate.
const (
	Syntax        validate.Kind = "syntax"        // the text is not the expected number of UTF-8 YAML or JSON documents
	UnknownField  validate.Kind = "unknownField"  // a key matches no field
	WrongType     validate.Kind = "wrongType"     // a value has another type than its field
	LimitExceeded validate.Kind = "limitExceeded" // see MaxSize, MaxDepth and MaxExpansion
)

// Error is one problem of an input. It is safe to log: keys appear in Path, but no
// value appears anywhere.
type Error struct {
	File    string        `json:"file,omitempty"` // set by Load and LoadAll
	Line    int           `json:"line"`           // from 1; for a missing field, that of the enclosing mapping
	Column  int           `json:"column"`         // from 1, in characters
	Path    string        `json:"path"`           // by JSON names, as in services[1].name; empty for the document itself
	Kind    validate.Kind `json:"kind"`
	Message string        `json:"message"`

	cause error
}

func (e Error) Error() string {
	location := fmt.Sprintf("line %d, column %d: ", e.Line, e.Column)
	if e.File != "" {
		location = fmt.Sprintf("%s:%d:%d: ", e.File, e.Line, e.Column)
	}
	if e.Path == "" {
		return location + e.Message
	}
	return location + e.Path + ": " + e.Message
}

// Unwrap returns the error of a type's own method, whose text may quote a value, or nil.
func (e Error) Unwrap() error { return e.cause }

// Errors lists the problems of an input, sorted by position. Get it with errors.As.
type Errors []Error

// Error returns one line per error.
func (errs Errors) Error() string {
	lines := make([]string, len(errs))
	for i, e := range errs {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets errors.As find the first Error.
func (errs Errors) Unwrap() []error {
	wrapped := make([]error, len(errs))
	for i, e := range errs {
		wrapped[i] = e
	}
	return wrapped
}

// maxErrorBytes bounds the text of all errors, since each repeats the keys of its path.
const maxErrorBytes = 16 << 20

type errorList struct {
	file      string
	errs      Errors
	byteCount int
}

func (l *errorList) isFull() bool { return l.byteCount > maxErrorBytes }

func (l *errorList) add(e Error) {
	if l.isFull() {
		return
	}
	if l.byteCount += len(e.Path) + len(e.Message); l.isFull() {
		e = Error{Line: e.Line, Column: e.Column, Kind: LimitExceeded, Message: "too many errors; the rest is omitted"}
	}
	e.File = l.file
	l.errs = append(l.errs, e)
}

func (l *errorList) asError() error {
	if len(l.errs) == 0 {
		return nil
	}
	slices.SortStableFunc(l.errs, func(a, b Error) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
	return l.errs
}
