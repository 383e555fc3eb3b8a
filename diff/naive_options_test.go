package diff_test

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/fleetspec/fleetspec/diff"
)

// naiveOptions is the reference implementation of ByKey("name") and Ignore.
type naiveOptions struct{ keyed, ignored [][]string }

// keyedItem is the path segment of an item of a keyed list.
const keyedItem = "(item)"

func (o naiveOptions) toOptions() (opts []diff.Option) {
	for _, pattern := range o.keyed {
		opts = append(opts, diff.ByKey("name", formatPointer(pattern)))
	}
	for _, pattern := range o.ignored {
		opts = append(opts, diff.Ignore(formatPointer(pattern)))
	}
	return opts
}

func matchesAny(patterns [][]string, path []string) bool {
	return slices.ContainsFunc(patterns, func(pattern []string) bool {
		return slices.EqualFunc(pattern, path, func(p, segment string) bool { return p == "*" || p == segment })
	})
}

func extend(path []string, segment string) []string { return append(slices.Clip(path), segment) }

// itemID is an item's key and the number of earlier items that have it.
type itemID struct {
	key        any
	occurrence int
}

// getItemIDs returns false unless v is a keyed list whose items all have a key.
func (o naiveOptions) getItemIDs(v any, path []string) (ids []itemID, ok bool) {
	list, ok := v.([]any)
	for _, item := range list {
		members, _ := item.(object)
		id := itemID{key: members["name"]}
		switch id.key.(type) {
		case string, rational:
		default:
			return nil, false
		}
		for slices.Contains(ids, id) {
			id.occurrence++
		}
		ids = append(ids, id)
	}
	return ids, ok && matchesAny(o.keyed, path)
}

// absent stands for a missing member or item.
type absent struct{}

func getMember(v any, key string) any {
	members, _ := v.(object)
	if member, ok := members[key]; ok {
		return member
	}
	return absent{}
}

func getItem(list any, ids []itemID, id itemID) any {
	if i := slices.Index(ids, id); i >= 0 {
		return list.([]any)[i]
	}
	return absent{}
}

func listKeys(values ...any) (keys []string) {
	for _, v := range values {
		members, _ := v.(object)
		for key := range members {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (o naiveOptions) equal(a, b any, path []string) bool {
	if matchesAny(o.ignored, path) {
		return true
	}
	if _, _, ok := bothObjects(a, b); ok {
		return !slices.ContainsFunc(listKeys(a, b), func(key string) bool {
			return !o.equal(getMember(a, key), getMember(b, key), extend(path, key))
		})
	}
	x, aIsArray := a.([]any)
	y, bIsArray := b.([]any)
	if !aIsArray || !bIsArray || len(x) != len(y) {
		return reflect.DeepEqual(a, b)
	}
	aIDs, aKeyed := o.getItemIDs(a, path)
	bIDs, bKeyed := o.getItemIDs(b, path)
	for i := range x {
		other, segment := y[i], strconv.Itoa(i)
		if aKeyed && bKeyed {
			other, segment = getItem(b, bIDs, aIDs[i]), keyedItem
		}
		if other == (absent{}) || !o.equal(x[i], other, extend(path, segment)) {
			return false
		}
	}
	return true
}

func (o naiveOptions) computeDelta(from, to any, removals bool, path []string) object {
	delta := object{}
	for _, key := range listKeys(from, to) {
		prev, next, path := getMember(from, key), getMember(to, key), extend(path, key)
		_, wasObject := prev.(object)
		_, isObject := next.(object)
		switch {
		case o.equal(prev, next, path), !removals && (next == nil || next == absent{}):
		case next == absent{}:
			delta[key] = nil
		case !isObject:
			delta[key] = next
		default:
			if nested := o.computeDelta(prev, next, removals, path); len(nested) > 0 || !wasObject {
				delta[key] = nested
			}
		}
	}
	return delta
}

// merge3 returns the merged value and the number of conflicts.
func (o naiveOptions) merge3(base, ours, theirs any, path []string) (merged any, conflictCount int) {
	ourIDs, oursKeyed := o.getItemIDs(ours, path)
	theirIDs, theirsKeyed := o.getItemIDs(theirs, path)
	baseIDs, baseKeyed := o.getItemIDs(base, path)
	_, baseIsArray := base.([]any)
	_, _, areObjects := bothObjects(ours, theirs)
	switch {
	case reflect.DeepEqual(base, theirs):
		return ours, 0
	case reflect.DeepEqual(base, ours):
		return theirs, 0
	case matchesAny(o.ignored, path):
		return ours, 0
	case areObjects:
		members := object{}
		for _, key := range listKeys(ours, theirs) {
			v, count := o.merge3(getMember(base, key), getMember(ours, key), getMember(theirs, key), extend(path, key))
			if conflictCount += count; v != (absent{}) {
				members[key] = v
			}
		}
		return members, conflictCount
	case oursKeyed && theirsKeyed && (baseKeyed || !baseIsArray):
		items := []any{}
		added := slices.DeleteFunc(slices.Clone(theirIDs), func(id itemID) bool { return slices.Contains(ourIDs, id) })
		for _, id := range slices.Concat(ourIDs, added) {
			v, count := o.merge3(getItem(base, baseIDs, id), getItem(ours, ourIDs, id), getItem(theirs, theirIDs, id), extend(path, keyedItem))
			if conflictCount += count; v != (absent{}) {
				items = append(items, v)
			}
		}
		return items, conflictCount
	case o.equal(ours, theirs, path), o.equal(base, theirs, path):
		return ours, 0
	case o.equal(base, ours, path):
		return theirs, 0
	}
	return ours, 1
}
