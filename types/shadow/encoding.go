package shadow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/internal/redact"
)

// FormatVersion is the version of the JSON that a Shadow or State is stored as.
// Every release reads all earlier versions.
const FormatVersion = 2

// FormatMarker is the "format" member of a stored value. It occupies no memory.
type FormatMarker struct{}

// MarshalJSON writes FormatVersion.
func (FormatMarker) MarshalJSON() ([]byte, error) {
	return strconv.AppendInt(nil, FormatVersion, 10), nil
}

// UnmarshalJSON rejects a version that this release cannot read.
func (*FormatMarker) UnmarshalJSON(data []byte) error {
	var version int
	if err := json.Unmarshal(data, &version); err != nil {
		return err
	}
	return checkFormatVersion(version)
}

func checkFormatVersion(version int) error {
	if version < 1 || version > FormatVersion {
		return fmt.Errorf("the stored shadow has format %d, and this release reads only formats 1 to %d", version, FormatVersion)
	}
	return nil
}

// Marshal returns the stored form of s, in which each side is a stored State:
//
//	{"format":2,"ack":{"revision":3},"delivery":{},"order":{},"contacts":{...},"desired":{...},"reported":{...}}
//
// It keeps the bytes of both documents. json.Marshal writes the same value, but
// compacts and escapes them.
func Marshal(s Shadow) []byte {
	out := s.AppendPart(make([]byte, 0, 512+s.Desired.doc.Size()+s.Reported.doc.Size()), HeadPart)
	out = appendJSON(append(out[:len(out)-1], `,"order":`...), s.Order)
	out = appendJSON(append(out, `,"contacts":`...), s.Contacts)
	out = s.Desired.appendJSON(append(out, `,"desired":`...))
	out = s.Reported.appendJSON(append(out, `,"reported":`...))
	return append(out, '}')
}

// appendJSON appends a struct of numbers and strings, which always encodes.
func appendJSON[T head | liveness | Order | Contacts | []historyEntry](dst []byte, v T) []byte {
	text, _ := jsonvalue.MarshalUnescaped(v)
	return append(dst, text...)
}

// Unmarshal decodes the stored form. Unlike json.Unmarshal, it also rejects an
// object without a "format" member.
func Unmarshal(data []byte) (Shadow, error) { return decodeStored[Shadow](data) }

// MarshalJSON writes the stored form, with the bytes of the document unchanged.
// "seenAt" is the time of [Shadow.Touch], if any, in Unix nanoseconds:
//
//	{"format":2,"revision":3,"seenAt":1767323045000000000,"doc":{...}}
//
// For a logger's encoder it writes what Format prints.
func (s State) MarshalJSON() ([]byte, error) {
	if redact.Logging() {
		return fmt.Appendf(nil, `"%v"`, s), nil
	}
	return s.appendJSON(nil), nil
}

func (s State) appendJSON(out []byte) []byte {
	out = fmt.Appendf(slices.Grow(out, 96+s.doc.Size()), `{"format":%d,"revision":%d,`, FormatVersion, s.revision)
	if s.seenAt != 0 {
		out = fmt.Appendf(out, `"seenAt":%d,`, s.seenAt)
	}
	if entries := s.getHistoryEntries(); entries != nil {
		out = append(appendJSON(append(out, `"history":`...), entries), ',')
	}
	return append(s.doc.AppendJSON(append(out, `"doc":`...)), '}')
}

// UnmarshalJSON decodes the stored form. No size limit applies.
func (s *State) UnmarshalJSON(data []byte) error {
	stored, err := decodeStored[struct {
		Format   FormatMarker
		Revision uint64
		SeenAt   int64
		History  []historyEntry
		Doc      json.RawMessage
	}](data)
	if err != nil {
		return err
	}
	doc, err := diff.Parse(stored.Doc)
	if err != nil {
		return fmt.Errorf("stored document: %w", err)
	}
	*s = State{doc: doc, revision: stored.Revision, seenAt: stored.SeenAt}
	if len(stored.History) > 0 {
		s.history = &history{stored.History, s.revision, doc}
	}
	return nil
}

// decodeStored uses encoding/json because the enclosing objects can take a
// document of the maximum depth past this module's depth limit.
func decodeStored[T any](data []byte) (zero T, _ error) {
	// This package's own output needs no separate pass for its version.
	if !bytes.HasPrefix(data, []byte(`{"format":2,`)) {
		var header struct{ Format int }
		if err := json.Unmarshal(data, &header); err != nil {
			return zero, err
		}
		if err := checkFormatVersion(header.Format); err != nil {
			return zero, err
		}
	}
	var stored T
	if err := json.Unmarshal(data, &stored); err != nil {
		return zero, err
	}
	return stored, nil
}
