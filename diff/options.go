package diff

import (
	"encoding/json/jsontext"
	"slices"
	"strconv"
	"strings"
)

// Option adjusts a comparison. It means the same on maps, text, Documents and
// typed values.
type Option struct {
	root      *rule
	condensed bool
}

// ByKey compares lists as sets of objects, paired by the string or number under
// key, so that the same items in another order are no change. Each of lists is a
// top-level name, or a JSON Pointer in which * is any one segment.
//
// In a merge patch, a list that does differ is still taken whole. Items that share
// a key are paired in order, and a list with an item that lacks the key is
// compared as usual.
func ByKey(key string, lists ...string) Option {
	return newOption(rule{keyed: true, key: key}, lists)
}

// Ignore leaves values out of a comparison, such as timestamps. Each of pointers
// is a top-level name, or a JSON Pointer in which * is any one segment.
//
// An ignored member is never changed, added or removed on its own, and is left
// out of an added object. A list that is taken whole keeps it. The items of a
// keyed list have no position, so only * matches them.
func Ignore(pointers ...string) Option { return newOption(rule{ignored: true}, pointers) }

// Condense makes [Changes] and [ChangesJSON] replace an object or array in one
// change, where the JSON Patch of its changes would be much larger than that or
// longer than [MaxOperations]. An object with an ignored path in it is never replaced.
func Condense() Option { return Option{condensed: true} }

// rule is a node of the tree of path patterns. A nil rule applies no option to a
// value or its descendants.
type rule struct {
	segment  string
	wildcard bool
	children []*rule

	ignored      bool
	ignoredBelow bool // some descendant is ignored
	keyed        bool
	key          string
}

func newOption(leaf rule, pointers []string) Option {
	root := &rule{ignoredBelow: leaf.ignored && len(pointers) > 0}
	for _, pointer := range pointers {
		segments, isPointer := []string{pointer}, strings.HasPrefix(pointer, "/")
		if isPointer {
			segments = slices.Collect(jsontext.Pointer(pointer).Tokens())
		}
		parent := root
		for i, segment := range segments {
			child := rule{ignoredBelow: leaf.ignored}
			if i == len(segments)-1 {
				child = leaf
			}
			child.segment, child.wildcard = segment, isPointer && segment == "*"
			parent.children, parent = append(parent.children, &child), &child
		}
	}
	return Option{root: root}
}

func combineOptions(opts []Option) (root *rule) {
	for _, option := range opts {
		root = root.union(option.root)
	}
	return root
}

// union returns the rule that applies both r and other. The key of r takes precedence.
func (r *rule) union(other *rule) *rule {
	switch {
	case r == nil:
		return other
	case other == nil:
		return r
	}
	both := *r
	both.children = slices.Concat(r.children, other.children)
	both.ignored, both.ignoredBelow = r.ignored || other.ignored, r.ignoredBelow || other.ignoredBelow
	if !r.keyed {
		both.keyed, both.key = other.keyed, other.key
	}
	return &both
}

func (r *rule) isIgnored() bool       { return r != nil && r.ignored }
func (r *rule) hasIgnoredPaths() bool { return r != nil && r.ignoredBelow }
func (r *rule) isKeyed() bool         { return r != nil && r.keyed }

// forMember returns the rule for an object member.
func (r *rule) forMember(name []byte) (matched *rule) {
	if r != nil {
		for _, child := range r.children {
			if child.wildcard || child.segment == string(name) {
				matched = matched.union(child)
			}
		}
	}
	return matched
}

// forElement returns the rule for an array element. A negative index, which
// stands for an item of a keyed list, matches only wildcards.
func (r *rule) forElement(index int) (matched *rule) {
	if r != nil {
		for _, child := range r.children {
			if child.wildcard || (index >= 0 && child.segment == strconv.Itoa(index)) {
				matched = matched.union(child)
			}
		}
	}
	return matched
}
