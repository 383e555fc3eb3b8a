package jsonpatch_test

import (
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/diff/jsonpatch"
)

// naiveApply follows the words of RFC 6902, and never changes a value in place.
// It returns the index of the operation that fails, or -1.
func naiveApply(doc any, patch jsonpatch.Patch) (_ any, failed int) {
	for i, o := range patch {
		var ok bool
		if doc, ok = naiveStep(doc, o); !ok {
			return nil, i
		}
	}
	return doc, -1
}

func naiveStep(doc any, o jsonpatch.Operation) (any, bool) {
	path, from := tokens(o.Path), tokens(o.From)
	switch o.Op {
	case jsonpatch.Test:
		v, ok := naiveGet(doc, path)
		same, _ := diff.Equal(v, o.Value)
		return doc, ok && same
	case jsonpatch.Move, jsonpatch.Copy:
		v, ok := naiveGet(doc, from)
		if !ok {
			return nil, false
		}
		if o.Op == jsonpatch.Move {
			doc, _ = naiveEdit(doc, from, jsonpatch.Remove, nil)
		}
		return naiveEdit(doc, path, jsonpatch.Add, v)
	}
	return naiveEdit(doc, path, o.Op, o.Value)
}

func tokens(pointer string) []string {
	parts := strings.Split(pointer, "/")[1:]
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(strings.ReplaceAll(part, "~1", "/"), "~0", "~")
	}
	return parts
}

func indexBelow(token string, limit int) (int, bool) {
	i, err := strconv.Atoi(token)
	return i, err == nil && strconv.Itoa(i) == token && 0 <= i && i < limit
}

func naiveGet(v any, path []string) (any, bool) {
	if len(path) == 0 {
		return v, true
	}
	switch v := v.(type) {
	case map[string]any:
		if item, ok := v[path[0]]; ok {
			return naiveGet(item, path[1:])
		}
	case []any:
		if i, ok := indexBelow(path[0], len(v)); ok {
			return naiveGet(v[i], path[1:])
		}
	}
	return nil, false
}

func naiveEdit(v any, path []string, op jsonpatch.Op, value any) (any, bool) {
	if len(path) == 0 {
		return value, true
	}
	child, ok := naiveGet(v, path[:1])
	if ok && len(path) > 1 {
		value, ok = naiveEdit(child, path[1:], op, value)
		op = jsonpatch.Replace
	}
	if !ok && (op != jsonpatch.Add || len(path) > 1) {
		return nil, false
	}
	switch v := v.(type) {
	case map[string]any:
		v = maps.Clone(v)
		if v[path[0]] = value; op == jsonpatch.Remove {
			delete(v, path[0])
		}
		return v, true
	case []any:
		v = slices.Clone(v)
		i, ok := indexBelow(path[0], len(v)+1)
		switch {
		case path[0] == "-":
			return append(v, value), true
		case !ok:
			return nil, false
		case op == jsonpatch.Add:
			return slices.Insert(v, i, value), true
		case op == jsonpatch.Remove:
			return slices.Delete(v, i, i+1), true
		}
		v[i] = value
		return v, true
	}
	return nil, false
}

// naiveHasRepeatedMember reports an operation that names a member twice.
func naiveHasRepeatedMember(patchText []byte) bool {
	var operations []json.RawMessage
	return json.Unmarshal(patchText, &operations) == nil && slices.ContainsFunc(operations, func(text json.RawMessage) bool {
		syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](jsonv2.Unmarshal(text, new(jsontext.Value)))
		return ok && errors.Is(syntaxErr, jsontext.ErrDuplicateName) && syntaxErr.JSONPointer.Parent() == ""
	})
}
