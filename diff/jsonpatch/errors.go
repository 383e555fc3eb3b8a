package jsonpatch

import (
	"errors"
	"fmt"

	"github.com/fleetspec/fleetspec/diff"
)

// ErrTooManyOperations reports a patch with more than [diff.MaxOperations] operations.
var ErrTooManyOperations = fmt.Errorf("the patch has more than %d operations", diff.MaxOperations)

// Causes that an [Error] wraps, besides [diff.ErrTooDeep] and [*diff.ValueError].
var (
	// ErrMalformed reports a patch that is invalid for every document.
	ErrMalformed = errors.New("malformed patch")
	// ErrNotFound reports a path, or a from, that does not exist in the document.
	ErrNotFound = errors.New("path not found")
	// ErrTestFailed reports a test whose target differs or is absent.
	ErrTestFailed = errors.New("the value differs or is absent")
	// ErrTooLarge reports that the document, together with the values that copy
	// and test operations take from it, exceeds 1 MiB plus four times the size
	// of the original document and the patch's pointers and values.
	ErrTooLarge = errors.New("copies make the document too large")
)

// Error is the failure of one operation. It never quotes a value.
type Error struct {
	Index int // in the patch, from 0
	Op    Op  // empty if it is none of the six
	Path  string
	From  string // of Move and Copy
	Err   error
}

func (e *Error) Error() string {
	switch {
	case e.Op == "":
		return fmt.Sprintf("operation %d (at %q): %v", e.Index, e.Path, e.Err)
	case e.Op.takesFrom():
		return fmt.Sprintf("operation %d (%s %q to %q): %v", e.Index, e.Op, e.From, e.Path, e.Err)
	}
	return fmt.Sprintf("operation %d (%s %q): %v", e.Index, e.Op, e.Path, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

func (o Operation) newError(index int, cause error) error {
	e := &Error{Index: index, Path: o.Path, From: o.From, Err: cause}
	if o.Op.isValid() {
		e.Op = o.Op
	}
	return e
}

func newMalformedError(reason string) error { return fmt.Errorf("%w: %s", ErrMalformed, reason) }
