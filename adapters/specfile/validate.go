package specfile

import (
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/validate"
)

// validateDocument records the validation errors of v, except those that follow from a decoding error.
func (d *decoder) validateDocument(root *node, v reflect.Value) error {
	found, err := validateValue(v)
	if err != nil {
		return err
	}
	index := memberIndex{}
	for _, e := range found {
		if at, failed := index.locate(root, e.Path); !failed {
			located := at.newError(e.Kind, e.Message)
			located.Path = e.Path
			d.errs.add(located)
		}
	}
	if checker, ok := allocate(v).Addr().Interface().(interface{ Validate() error }); ok && len(d.errs.errs) == 0 && !isPromotedFromNil(allocate(v), "Validate") {
		if err := checker.Validate(); err != nil {
			e := root.newError(validate.Invalid, "the Validate method of "+allocate(v).Type().String()+" rejects the document")
			e.cause = err
			d.errs.add(e)
		}
	}
	return nil
}

// validateValue is validate.Struct for a value that may also be a list or map of structs.
func validateValue(v reflect.Value) (all validate.Errors, _ error) {
	addElement := func(pathStep string, elem reflect.Value) error {
		found, err := validateValue(elem)
		for _, e := range found {
			if e.Path != "" && e.Path[0] != '[' {
				e.Path = "." + e.Path
			}
			e.Path = strings.TrimPrefix(pathStep+e.Path, ".")
			all = append(all, e)
		}
		return err
	}
	switch v.Kind() {
	case reflect.Pointer:
		return validateValue(v.Elem())
	case reflect.Struct:
		if v.CanAddr() {
			v = v.Addr()
		}
		err := validate.Struct(v.Interface())
		if found, ok := errors.AsType[validate.Errors](err); ok || errors.Is(err, validate.ErrNotStruct) {
			return found, nil
		}
		return nil, err
	case reflect.Array, reflect.Slice, reflect.Map:
		if !mayHoldStruct(v.Type().Elem()) {
			break
		}
		for key, elem := range v.Seq2() {
			if err := addElement(formatStep(key), elem); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

func formatStep(key reflect.Value) string {
	if key.CanInt() {
		return "[" + strconv.FormatInt(key.Int(), 10) + "]"
	}
	return jsonvalue.KeyStep(key.String())
}

// memberIndex holds the members of the mappings that locate has visited, by key.
type memberIndex map[*node]map[string]*node

// locate returns the position of the value at path or, if it is absent, of the nearest
// enclosing one. It reports whether a value on the path has a decoding error.
func (x memberIndex) locate(n *node, path string) (_ position, failed bool) {
	for path != "" && !n.failed {
		var key string
		key, path = cutStep(path)
		child := x.findChild(n, key)
		if child == nil {
			break
		}
		n = child
	}
	if n.keyPosition.line > 0 && (!n.isScalar() || path != "") {
		return n.keyPosition, n.failed
	}
	return n.position, n.failed
}

func (x memberIndex) findChild(n *node, key string) *node {
	if n.kind == listKind {
		if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(n.children) {
			return &n.children[i]
		}
		return nil
	}
	if x[n] == nil {
		x[n] = make(map[string]*node, len(n.children))
		addMembers(x[n], n)
	}
	return x[n][key]
}

func addMembers(members map[string]*node, n *node) {
	for i := range n.children {
		member := &n.children[i]
		if other := members[member.key]; member.embedded {
			addMembers(members, member)
		} else if other == nil || other.failed && !member.failed {
			members[member.key] = member
		}
	}
}

// cutStep splits off the first step of path: name, .name, [3] or ["odd key"].
func cutStep(path string) (key, rest string) {
	if inner, ok := strings.CutPrefix(path, "["); ok {
		if quoted, err := strconv.QuotedPrefix(inner); err == nil {
			key, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
			return key, strings.TrimPrefix(inner[len(quoted):], "]")
		}
		key, rest, _ = strings.Cut(inner, "]")
		return key, rest
	}
	path = strings.TrimPrefix(path, ".")
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end], path[end:]
	}
	return path, ""
}
