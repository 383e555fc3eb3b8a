package shadow

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"maps"
	"slices"

	"github.com/fleetspec/fleetspec/diff"
)

// Delta returns what is desired and not yet reported, as JSON: {} once the node
// has converged. Of the options, only [Compare] matters.
//
// The default comparison disregards what only an encoder causes. In apps, sysapps
// and devices that is the order, a member that only the reported entry has, and an
// empty member that it omits. Anywhere, a reported null or absent member matches a
// desired [] or {}, once the node has reported at all.
func (s Shadow) Delta(opts ...Option) ([]byte, error) {
	if config := applyOptions(opts); config.hasCustomCompare {
		return s.Reported.doc.Pending(s.Desired.doc, config.compare...), nil
	}
	c := s.compareSides()
	if len(c.matched) == 0 {
		return c.pending, nil
	}
	removals, err := json.Marshal(c.matched)
	if err != nil {
		return nil, err
	}
	return diff.PatchJSON(c.pending, removals)
}

// Differences returns the sorted paths at which the report does not match the
// desire, by the comparison of Delta. A path is a JSON Pointer that names the
// entries of apps, sysapps and devices, as in /apps/name=camera/version.
func (s Shadow) Differences() []string {
	paths := s.compareSides().paths
	slices.Sort(paths)
	return slices.Compact(paths)
}

type comparison struct {
	pending []byte         // the exact delta
	matched map[string]any // a merge patch that removes from pending what is no real difference
	paths   []string       // the real differences
}

func (s *Shadow) compareSides() comparison {
	c := comparison{pending: s.Reported.doc.Pending(s.Desired.doc, listsByName...)}
	if bytes.Equal(c.pending, []byte("{}")) {
		return c
	}
	// Only what is pending is decoded. It comes from valid documents.
	pending, _ := diff.Decode(c.pending)
	reported := make(map[string]any, len(pending))
	for key := range pending {
		if text, found := s.Reported.doc.Get(appendSegment("", key)); found {
			member, _ := diff.Decode(slices.Concat([]byte(`{"":`), text, []byte(`}`)))
			reported[key] = member[""]
		}
	}
	if c.matched = c.compareMembers("", pending, reported); s.Reported.revision == 0 {
		c.matched, c.paths = nil, nil
		for key := range pending {
			c.paths = append(c.paths, appendSegment("", key))
		}
	}
	return c
}

func appendSegment(pointer, segment string) string {
	return string(jsontext.Pointer(pointer).AppendToken(segment))
}

// compareMembers records the real differences, and returns the merge patch that
// removes the other members from pending.
func (c *comparison) compareMembers(path string, pending, reported map[string]any) map[string]any {
	matched := map[string]any{}
	for key, desired := range pending {
		memberPath, pathCount := appendSegment(path, key), len(c.paths)
		desiredObject, isObject := desired.(map[string]any)
		reportedObject, wasObject := reported[key].(map[string]any)
		switch {
		case isObject && (wasObject || reported[key] == nil):
			if nested := c.compareMembers(memberPath, desiredObject, reportedObject); len(nested) > 0 {
				matched[key] = nested
			}
		case path == "" && slices.Contains(namedLists, key) && c.compareEntries(memberPath, desired, reported[key]):
		case reported[key] != nil || !isEmptyList(desired):
			c.paths = append(c.paths, memberPath)
		}
		if len(c.paths) == pathCount {
			matched[key] = nil
		}
	}
	return matched
}

func isEmptyList(v any) bool {
	list, isList := v.([]any)
	return isList && len(list) == 0
}

// compareEntries records the differences between two named lists. It returns false
// if either is not a list of uniquely named objects.
func (c *comparison) compareEntries(path string, desiredList, reportedList any) bool {
	desired, desiredOK := indexEntries(desiredList)
	reported, reportedOK := indexEntries(reportedList)
	if !desiredOK || !reportedOK {
		return false
	}
	for name, entry := range desired {
		actual, found := reported[name]
		if !found {
			c.paths = append(c.paths, appendSegment(path, "name="+name))
			continue
		}
		maps.DeleteFunc(entry, func(key string, v any) bool { return v == "" && actual[key] == nil })
		if pending, _ := diff.Pending(actual, entry); len(pending) > 0 { // decoded values are valid
			c.compareMembers(appendSegment(path, "name="+name), pending, actual)
		}
	}
	for name := range reported {
		if desired[name] == nil {
			c.paths = append(c.paths, appendSegment(path, "name="+name))
		}
	}
	return true
}

func indexEntries(list any) (entries map[string]map[string]any, ok bool) {
	items, ok := list.([]any)
	entries = make(map[string]map[string]any, len(items))
	for _, item := range items {
		entry, _ := item.(map[string]any)
		name, isNamed := entry["name"].(string)
		if !isNamed || entries[name] != nil {
			return nil, false
		}
		entries[name] = entry
	}
	return entries, ok || list == nil
}
