package shadow

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/fleetspec/fleetspec/diff"
)

// MaxHistory is the number of earlier desires that a shadow keeps.
const MaxHistory = 8

const (
	// maxHistoryBytes limits the history, except for its newest entry.
	maxHistoryBytes = 64 << 10
	// maxDesiredPartBytes limits a desire together with its newest history entry,
	// so that both fit in one etcd request.
	maxDesiredPartBytes = 1280 << 10
)

// ErrNoHistory is the error of Revert where no earlier desire is kept.
var ErrNoHistory = errors.New("the shadow has no earlier desire")

// PastDesire is an earlier revision of the desire.
type PastDesire struct {
	Revision uint64        `json:"revision"`
	Document diff.Document `json:"document"`
	// Changes is the JSON Patch from Document to the next newer desire.
	Changes json.RawMessage `json:"changes,omitempty"`
}

// history is immutable. Its entries are newest first.
type history struct {
	entries []historyEntry
	// revision is the one that the first entry's Text applies to. It lags behind the
	// state's only between a write and the end of Apply.
	revision uint64
	base     diff.Document
}

type historyEntry struct {
	Revision uint64 `json:"revision"`
	// Text is the merge patch from the next newer desire or, with IsWhole set, the
	// document. It is a string so that its bytes survive any JSON encoder.
	Text    string `json:"text"`
	IsWhole bool   `json:"whole,omitzero"`
}

func (e historyEntry) applyTo(newer diff.Document) (diff.Document, error) {
	if e.IsWhole {
		return newer.Replace([]byte(e.Text))
	}
	return newer.Patch([]byte(e.Text))
}

// recordHistory adds before to the history of s, unless s has another origin.
func (s *State) recordHistory(before State) {
	if s.history != before.history || before.revision == 0 || s.revision <= before.revision {
		return
	}
	newest := historyEntry{Revision: before.revision, Text: string(s.doc.Between(before.doc))}
	if restored, err := newest.applyTo(s.doc); err != nil || !restored.Equal(before.doc) { // a patch cannot restore a null
		newest.Text, newest.IsWhole = before.doc.String(), true
	}
	if s.history = nil; s.doc.Size()+len(newest.Text)+strings.Count(newest.Text, `"`)+strings.Count(newest.Text, `\`) > maxDesiredPartBytes {
		return
	}
	entries, size := []historyEntry{newest}, len(newest.Text)
	for _, older := range before.getHistoryEntries() {
		if size += len(older.Text); size > maxHistoryBytes || len(entries) == MaxHistory {
			break
		}
		entries = append(entries, older)
	}
	s.history = &history{entries, s.revision, s.doc}
}

// getHistoryEntries returns the entries if they lead back from the current revision.
func (s *State) getHistoryEntries() []historyEntry {
	if s.history == nil || s.history.revision != s.revision {
		return nil
	}
	return s.history.entries
}

// History returns up to MaxHistory earlier desires, newest first. Each
// [Store.Update] that changes the desire adds one. Large ones shorten the history:
// beyond the newest, it holds 64 KiB of differences.
func (s Shadow) History() ([]PastDesire, error) {
	if s.Desired.history == nil {
		return nil, nil
	}
	var past []PastDesire
	newer := s.Desired.history.base
	for _, entry := range s.Desired.history.entries {
		doc, err := entry.applyTo(newer)
		if err != nil {
			return nil, fmt.Errorf("desired revision %d: %w", entry.Revision, err)
		}
		changes, err := diff.ChangesJSON(doc.JSON(), newer.JSON(), diff.Condense(), ListsByName())
		if err != nil {
			return nil, err
		}
		past, newer = append(past, PastDesire{entry.Revision, doc, changes}), doc
	}
	return past, nil
}

// Revert writes the newest desire of History as a new revision. A second Revert
// therefore undoes the first.
func (s *Shadow) Revert(opts ...Option) (changed bool, err error) {
	h := s.Desired.history
	if h == nil {
		return false, ErrNoHistory
	}
	return s.Desired.write(opts, func() (diff.Document, error) { return h.entries[0].applyTo(h.base) })
}
