package shadow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/diff"
)

// State is one side of a shadow: a JSON object and its revision. The zero value
// is {} at revision 0.
//
// A write that changes the document's meaning adds 1 to the revision. Any other
// write, and any that fails, leaves the state as it is. A document to write is
// an object, or null for an empty one.
type State struct {
	doc      diff.Document
	revision uint64
	// seenAt is the time of [Shadow.Touch] in Unix nanoseconds, or 0. It is kept
	// outside doc so that an unchanged report rewrites nothing else.
	seenAt  int64
	history *history // of the desired side; see [Shadow.History]
}

const timePointer = "/time"

// Document returns the document. After [Shadow.Touch], that of the reported side
// has the member "time", which costs a copy.
func (s State) Document() diff.Document {
	if s.seenAt == 0 {
		return s.doc
	}
	src := append(s.appendTime(append(make([]byte, 0, 48), `{"time":`...)), '}')
	doc, _ := s.doc.Merge(src) // src is a valid object
	return doc
}

func (s State) appendTime(dst []byte) []byte {
	return time.Unix(0, s.seenAt).UTC().AppendFormat(dst, `"`+time.RFC3339Nano+`"`)
}

// Content returns the document as it was written, without the time of [Shadow.Touch].
func (s State) Content() diff.Document { return s.doc }

// Get is [diff.Document.Get] on Document, without its copy.
func (s State) Get(pointer string) (value []byte, found bool) {
	switch {
	case s.seenAt != 0 && pointer == timePointer:
		return s.appendTime(nil), true
	case pointer == "" || strings.HasPrefix(pointer, timePointer):
		return s.Document().Get(pointer)
	}
	return s.doc.Get(pointer)
}

// JSON returns a copy of the document's text.
func (s State) JSON() []byte { return s.Document().JSON() }

// WriteTo writes the document, without the copy that JSON makes.
func (s State) WriteTo(w io.Writer) (int64, error) { return s.Document().WriteTo(w) }

// Size returns the document's length in bytes.
func (s State) Size() int { return s.Document().Size() }

// Revision returns the number of changes so far.
func (s State) Revision() uint64 { return s.revision }

// Equal reports whether two states have the same revision and text.
func (s State) Equal(o State) bool { return s.seenAt == o.seenAt && s.hasSameContent(o) }

func (s State) hasSameContent(o State) bool {
	return s.revision == o.revision && s.doc.Identical(o.doc)
}

// Format prints the revision and the size, and none of the document.
func (s State) Format(f fmt.State, _ rune) {
	fmt.Fprintf(f, "revision %d (%d bytes)", s.revision, s.Size())
}

// Merge merges doc into the document, as [diff.Merge] does. It never deletes.
func (s *State) Merge(doc []byte, opts ...Option) (changed bool, err error) {
	return s.write(opts, func() (diff.Document, error) { return s.doc.Merge(doc) })
}

// Patch applies an RFC 7396 merge patch, in which null deletes. The patch itself
// must be an object.
func (s *State) Patch(patch []byte, opts ...Option) (changed bool, err error) {
	return s.write(opts, func() (diff.Document, error) { return s.doc.Patch(patch) })
}

// Replace makes a copy of doc the document.
func (s *State) Replace(doc []byte, opts ...Option) (changed bool, err error) {
	return s.write(opts, func() (diff.Document, error) { return s.doc.Replace(doc) })
}

// Set is Replace for a parsed document.
func (s *State) Set(doc diff.Document, opts ...Option) (changed bool, err error) {
	return s.write(opts, func() (diff.Document, error) { return doc, nil })
}

func (s *State) write(opts []Option, computeResult func() (diff.Document, error)) (changed bool, err error) {
	config := applyOptions(opts)
	if config.conditional && config.revision != s.revision {
		return false, &ConflictError{Expected: config.revision, Actual: s.revision}
	}
	doc, err := computeResult()
	if err != nil || s.doc.Equal(doc, config.compare...) {
		return false, err
	}
	if doc.Size() > config.maxBytes { // white space does not count
		var compact bytes.Buffer
		if err := json.Compact(&compact, doc.JSON()); err != nil {
			return false, err
		}
		if compact.Len() > config.maxBytes {
			return false, &TooLargeError{Size: compact.Len(), Limit: config.maxBytes}
		}
		if doc, err = diff.Parse(compact.Bytes()); err != nil {
			return false, err
		}
	}
	if s.seenAt != 0 {
		// A time that this write sets takes precedence over the last Touch.
		before, _ := s.doc.Get(timePointer)
		if after, found := doc.Get(timePointer); found && !bytes.Equal(before, after) {
			s.seenAt = 0
		}
	}
	s.doc, s.revision = doc, s.revision+1
	return true, nil
}

// ConflictError is the error for a write whose [IfRevision] precondition fails.
type ConflictError struct{ Expected, Actual uint64 }

func (e *ConflictError) Error() string {
	return fmt.Sprintf("revision conflict: expected revision %d, actual revision %d", e.Expected, e.Actual)
}

// TooLargeError is the error for a write whose result is over the size limit.
type TooLargeError struct{ Size, Limit int }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("the state would have %d bytes, and the limit is %d", e.Size, e.Limit)
}
