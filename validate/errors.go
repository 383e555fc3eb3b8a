package validate

import (
	"cmp"
	"slices"
	"strings"
)

// Kind classifies a validation error.
type Kind string

// The kinds of error.
const (
	Required   Kind = "required"   // a required value is missing
	Invalid    Kind = "invalid"    // a value has the wrong format
	OutOfRange Kind = "outOfRange" // a number or length is too small or too large
	Duplicate  Kind = "duplicate"  // a name is used twice
	NotFound   Kind = "notFound"   // a referenced name is not declared
	Conflict   Kind = "conflict"   // fields are set that exclude each other
)

// Error is one validation error. It is safe to log and to send to a client: map keys
// appear in Path, but no value appears anywhere.
type Error struct {
	Kind    Kind   `json:"kind"`
	Path    string `json:"path"`    // by JSON names, as in services[1].name; empty for the value itself
	Message string `json:"message"` // what the value must be
}

func (e Error) Error() string {
	if e.Path == "" {
		return e.Message
	}
	return e.Path + ": " + e.Message
}

// Errors lists the validation errors of a value, sorted by path. Get it with errors.As.
type Errors []Error

// Error returns one line per error.
func (errs Errors) Error() string {
	lines := make([]string, len(errs))
	for i, e := range errs {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets errors.As find the first [Error].
func (errs Errors) Unwrap() []error {
	list := make([]error, len(errs))
	for i, e := range errs {
		list[i] = e
	}
	return list
}

func newErrors(kind Kind, message string) Errors { return Errors{{Kind: kind, Message: message}} }

// withPathPrefix prepends path to the Path of each error, in place.
func (errs Errors) withPathPrefix(path string) Errors {
	for i := range errs {
		errs[i].Path = joinPath(path, errs[i].Path)
	}
	return errs
}

// asError sorts errs and removes duplicates, and returns nil if there are none.
func (errs Errors) asError() error {
	if len(errs) == 0 {
		return nil
	}
	slices.SortFunc(errs, func(a, b Error) int {
		return cmp.Or(comparePaths(a.Path, b.Path), strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(errs)
}
