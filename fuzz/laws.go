package fuzz

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/clone"
)

// CheckDiffLaws returns an error unless, for two JSON objects and under opts:
//
//   - every operation gives the same on maps, on text and on Documents;
//   - Patch(a, Between(a, b)) is b, once b's null members are gone;
//   - Pending(a, b) is empty once applied;
//   - Changes is empty exactly when they are equal.
func CheckDiffLaws(a, b []byte, opts ...diff.Option) error {
	var l lawChecker
	from, to := l.decodeResult(a, nil), l.decodeResult(b, nil)
	fromDocument, fromErr := diff.Parse(a)
	toDocument, toErr := fromDocument.Replace(b)
	l.recordError(errors.Join(fromErr, toErr))
	l.checkEqual("Replace and b", l.decodeDocument(toDocument, nil), to)

	merged := l.decodeResult(a, nil)
	l.recordError(diff.Merge(merged, to))
	l.checkForms("Merge", merged, l.decodeResult(diff.MergeJSON(a, b)), l.decodeDocument(fromDocument.Merge(b)))
	l.checkForms("Between", l.recordResult(diff.Between(from, to, opts...)),
		l.decodeResult(diff.BetweenJSON(a, b, opts...)), l.decodeResult(fromDocument.Between(toDocument, opts...), nil))
	pending := l.recordResult(diff.Pending(from, to, opts...))
	l.checkForms("Pending", pending, l.decodeResult(diff.PendingJSON(a, b, opts...)), l.decodeResult(fromDocument.Pending(toDocument, opts...), nil))
	if len(to) > 0 { // on text, a null patch replaces the document
		l.checkForms("Patch", l.recordResult(diff.Patch(from, to)), l.decodeResult(diff.PatchJSON(a, b)), l.decodeDocument(fromDocument.Patch(b)))
	}

	target := l.recordResult(diff.Patch(nil, to))
	patched := l.recordResult(diff.Patch(from, l.recordResult(diff.Between(from, target, opts...))))
	l.checkEqual("Patch(a, Between(a, b)) and b", patched, target, opts...)
	l.checkEqual("Pending once applied and {}", l.recordResult(diff.Pending(l.recordResult(diff.Patch(from, pending)), to, opts...)), nil)

	equal, equalErr := diff.Equal(from, to, opts...)
	changes, err := diff.Changes(from, to, opts...)
	l.recordError(errors.Join(equalErr, err))
	l.checkTrue("Equal and Changes agree", equal == (len(changes) == 0))
	l.checkTrue("Equal agrees on maps and on Documents", equal == fromDocument.Equal(toDocument, opts...))
	return l.err
}

// CheckMergeLaws returns an error unless, for three JSON objects and under opts,
// [diff.Merge3JSON]:
//
//   - returns the only edit, or two equal edits, without a conflict;
//   - finds as many conflicts with ours and theirs swapped, and the same result if none;
//   - holds Ours at the path of each conflict that has one.
func CheckMergeLaws(base, ours, theirs []byte, opts ...diff.Option) error {
	var l lawChecker
	for _, edit := range [][]byte{ours, theirs} {
		for _, sides := range [][2][]byte{{edit, base}, {base, edit}, {edit, edit}} {
			merged, conflicts, err := diff.Merge3JSON(base, sides[0], sides[1], opts...)
			l.checkEqual("the merge of one edit and that edit", l.decodeResult(merged, err), l.decodeResult(edit, nil), opts...)
			l.checkTrue("one edit has no conflict", len(conflicts) == 0)
		}
	}
	merged, conflicts, err := diff.Merge3JSON(base, ours, theirs, opts...)
	swapped, swappedConflicts, swappedErr := diff.Merge3JSON(base, theirs, ours, opts...)
	document, parseErr := diff.Parse(merged)
	l.recordError(errors.Join(err, swappedErr, parseErr))
	l.checkTrue("swapping the sides keeps the conflict count", len(conflicts) == len(swappedConflicts))
	if len(conflicts) == 0 {
		l.checkEqual("the merge and the merge of the swapped sides", l.decodeResult(merged, nil), l.decodeResult(swapped, nil), opts...)
	}
	for _, conflict := range conflicts {
		value, _ := document.Get(conflict.Path)
		l.checkTrue("the merge holds Ours at "+conflict.Path, string(value) == string(conflict.Ours))
	}
	return l.err
}

// CheckValueLaws returns an error unless, for two values that encode as JSON objects:
//
//   - BetweenValues is BetweenJSON of what encoding/json writes for them;
//   - PatchValue(from, BetweenValues(from, to)) encodes as to does, apart from members
//     that are null or {};
//   - from is unchanged, and an empty patch gives a copy that shares no memory with it.
func CheckValueLaws[T any](from, to T) error {
	var l lawChecker
	original := clone.Of(from)
	a, fromErr := json.Marshal(&from)
	b, toErr := json.Marshal(&to)
	patch, err := diff.BetweenValues(from, to)
	if err := errors.Join(fromErr, toErr, err); err != nil {
		return err
	}
	l.checkEqual("Between on values and on text", l.decodeResult(patch, nil), l.decodeResult(diff.BetweenJSON(a, b)))
	patched, err := diff.PatchValue(from, patch)
	l.recordError(err)
	l.checkEqual("PatchValue(from, BetweenValues(from, to)) and to", removeEmptyMembers(l.decodeResult(json.Marshal(&patched))), removeEmptyMembers(l.decodeResult(b, nil)))
	if err := compare(comparison{exact: true}, original, from); err != nil {
		l.recordError(fmt.Errorf("patching changed the %T: %w", from, err))
	}
	duplicate, err := diff.PatchValue(from, []byte("{}"))
	l.recordError(err)
	l.recordError(CheckClone(from, func(T) T { return duplicate }))
	return l.err
}

// removeEmptyMembers deletes nulls, which a merge patch cannot set, and empty objects,
// which omitempty drops once their nulls are gone.
func removeEmptyMembers(doc map[string]any) map[string]any {
	maps.DeleteFunc(doc, func(_ string, value any) bool {
		object, isObject := value.(map[string]any)
		return value == nil || (isObject && len(removeEmptyMembers(object)) == 0)
	})
	return doc
}

// lawChecker keeps the first error, so that the laws can be written as expressions.
type lawChecker struct{ err error }

func (l *lawChecker) recordError(err error) {
	if l.err == nil {
		l.err = err
	}
}

func (l *lawChecker) recordResult(doc map[string]any, err error) map[string]any {
	l.recordError(err)
	return doc
}

func (l *lawChecker) decodeResult(text []byte, err error) map[string]any {
	l.recordError(err)
	return l.recordResult(diff.Decode(text))
}

// decodeDocument also checks the index that doc carries against that of a new parse.
func (l *lawChecker) decodeDocument(doc diff.Document, err error) map[string]any {
	parsed, parseErr := diff.Parse(doc.JSON())
	l.recordError(errors.Join(err, parseErr))
	decoded := l.decodeResult(doc.JSON(), nil)
	var empty diff.Document
	l.checkEqual("a Document and its text", l.decodeResult(empty.Pending(doc), nil), l.decodeResult(empty.Pending(parsed), nil))
	return decoded
}

func (l *lawChecker) checkForms(operation string, onMaps, onText, onDocuments map[string]any) {
	l.checkEqual(operation+" on maps and on text", onMaps, onText)
	l.checkEqual(operation+" on maps and on Documents", onMaps, onDocuments)
}

func (l *lawChecker) checkEqual(description string, a, b map[string]any, opts ...diff.Option) {
	changes, err := diff.Changes(a, b, opts...)
	if len(changes) > 0 {
		err = fmt.Errorf("%s differ: %v", description, changes[0])
	}
	l.recordError(err)
}

func (l *lawChecker) checkTrue(law string, holds bool) {
	if !holds {
		l.recordError(fmt.Errorf("violated law: %s", law))
	}
}
