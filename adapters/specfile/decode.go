package specfile

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/validate"
)

// decoder stores nodes in Go values, and continues after an error.
type decoder struct {
	format format
	path   []step
	errs   errorList
}

// step is a member of a mapping or, if member is nil, an index of a list.
type step struct {
	member *node
	index  int
}

func (d *decoder) push(s step) { d.path = append(d.path, s) }
func (d *decoder) pop()        { d.path = d.path[:len(d.path)-1] }

// report records e with the current path.
func (d *decoder) report(e Error) {
	if d.errs.isFull() {
		return
	}
	var path strings.Builder
	for _, s := range d.path {
		if s.member == nil {
			path.WriteString("[" + strconv.Itoa(s.index) + "]")
		} else if !s.member.embedded {
			path.WriteString(jsonvalue.KeyStep(s.member.key))
		}
	}
	e.Path = strings.TrimPrefix(path.String(), ".")
	d.errs.add(e)
}

func (d *decoder) fail(n *node, kind validate.Kind, message string) {
	n.failed = true
	d.report(n.newError(kind, message))
}

func (d *decoder) failType(n *node, expected string) {
	d.fail(n, WrongType, "expected "+expected+", found "+n.describe())
}

func (d *decoder) failRepeated(member, first *node) {
	d.report(member.keyPosition.newError(validate.Duplicate, fmt.Sprintf("repeated key; the first is at line %d", first.keyPosition.line)))
}

// decode stores n in v, which is zero and addressable.
func (d *decoder) decode(n *node, v reflect.Value, p *plan) {
	if p.hasAppLists && d.format == yamlFormat {
		markAppInfoStrings(n)
	}
	switch kind := v.Kind(); {
	case n.kind == invalidKind:
		d.fail(n, Syntax, n.text)
	case p.hasMethod:
		d.decodeWithMethod(n, v, p)
	case n.kind == nullKind:
	case kind == reflect.Pointer:
		d.decode(n, allocate(v), p.elem)
	case kind == reflect.Struct:
		d.decodeStruct(n, v, p)
	case kind == reflect.Map:
		d.decodeMap(n, v, p)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 && n.kind != listKind:
		if data, ok := d.decodeBase64(n); ok {
			v.SetBytes(data)
		}
	case kind == reflect.Slice || kind == reflect.Array:
		d.decodeList(n, v, p)
	case kind == reflect.Interface && v.NumMethod() == 0:
		if value := d.decodeUntyped(n, false); value != nil {
			v.Set(reflect.ValueOf(value))
		}
	case p.isDuration:
		d.decodeDuration(n, v)
	default:
		d.decodeScalar(n, v)
	}
}

func (d *decoder) decodeStruct(n *node, v reflect.Value, p *plan) {
	if n.kind != mappingKind {
		d.failType(n, "a mapping")
		return
	}
	type assignment struct {
		field  *field
		member *node
	}
	assignments := make([]assignment, 0, 16)
	var content assignment
	var inlineMembers []*node
	for i := range n.children {
		member := &n.children[i]
		f := p.fields[d.format][member.key]
		if f == nil && d.format == yamlFormat && p.inlineMap != nil {
			inlineMembers = append(inlineMembers, member)
			continue
		}
		if f == nil || f.plan == nil {
			d.failUnknown(member, p.fields[d.format])
			continue
		}
		member.key, member.embedded = f.name, f.embedded
		d.push(step{member: member})
		if first := slices.IndexFunc(assignments, func(a assignment) bool { return a.field.overlaps(f) }); first >= 0 {
			d.failRepeated(member, assignments[first].member)
		} else if assignments = append(assignments, assignment{f, member}); f.isContent {
			content = assignment{f, member}
		} else if f.quoted && member.kind == stringKind {
			d.decodeQuoted(member, f.resolve(v), f.plan)
		} else {
			d.decode(member, f.resolve(v), f.plan)
		}
		d.pop()
	}
	if inlineMembers != nil {
		d.decodeInlineMap(n, inlineMembers, v, p.inlineMap)
	}
	if content.field != nil { // last, since its type depends on another member
		owner := field{index: content.field.index[:len(content.field.index)-1]}
		d.decodeResourceContent(content.member, allocate(owner.resolve(v)))
	}
}

// decodeInlineMap decodes members of n into the field f of v. They become one member
// of n under the name of f, where the paths of validation errors lead.
func (d *decoder) decodeInlineMap(n *node, members []*node, v reflect.Value, f *field) {
	mapping := node{position: members[0].keyPosition, kind: mappingKind, key: f.name}
	for _, member := range members {
		mapping.children = append(mapping.children, *member)
	}
	d.decode(&mapping, f.resolve(v), f.plan)
	*members[0] = mapping
}

func (d *decoder) failUnknown(member *node, table fieldTable) {
	if member.embedded {
		d.fail(member, Syntax, member.text)
		return
	}
	// A key such as "token:abc" in a flow mapping contains a value.
	if len(member.key) > maxKeyLength || strings.ContainsAny(member.key, ":= ") {
		d.report(member.keyPosition.newError(UnknownField, "unknown field; a key ends with a colon and a space"))
		return
	}
	message, nearest := "unknown field", ""
	if !d.errs.isFull() {
		nearest = table.findNearest(member.key)
	}
	if nearest != "" {
		message += fmt.Sprintf("; did you mean %q?", nearest)
	}
	d.push(step{member: member})
	d.report(member.keyPosition.newError(UnknownField, message))
	d.pop()
	if member.failed = true; nearest != "" {
		member.key = table[nearest].name // validation need not report that field as missing
	}
}

// visitMembers calls visit for each member of the mapping n whose key is not repeated.
func (d *decoder) visitMembers(n *node, visit func(member *node)) {
	seen := make(map[string]*node, len(n.children))
	for i := range n.children {
		member := &n.children[i]
		d.push(step{member: member})
		if member.embedded {
			d.fail(member, Syntax, member.text)
		} else if first := seen[member.key]; first != nil {
			d.failRepeated(member, first)
		} else {
			seen[member.key] = member
			visit(member)
		}
		d.pop()
	}
}

func (d *decoder) decodeMap(n *node, v reflect.Value, p *plan) {
	if n.kind != mappingKind {
		d.failType(n, "a mapping")
		return
	}
	t := v.Type()
	v.Set(reflect.MakeMapWithSize(t, len(n.children)))
	key, elem, keyPlan := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem(), getPlan(t.Key())
	keyNode := &node{}
	d.visitMembers(n, func(member *node) {
		key.SetZero()
		elem.SetZero()
		*keyNode = node{position: member.keyPosition, kind: plainKind, text: member.key}
		if keyPlan.hasMethod || key.Kind() == reflect.Interface {
			keyNode.kind = stringKind
		}
		d.decode(keyNode, key, keyPlan)
		d.decode(member, elem, p.elem)
		if length := v.Len(); !keyNode.failed {
			if v.SetMapIndex(key, elem); v.Len() == length {
				d.report(member.keyPosition.newError(validate.Duplicate, "repeated key, in another spelling"))
			}
		}
	})
}

func (d *decoder) decodeList(n *node, v reflect.Value, p *plan) {
	if n.kind != listKind {
		d.failType(n, "a list")
		return
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(n.children), len(n.children)))
	} else if v.Len() != len(n.children) {
		d.fail(n, WrongType, fmt.Sprintf("expected a list of length %d", v.Len()))
		return
	}
	for i := range n.children {
		d.push(step{index: i})
		if child := &n.children[i]; child.kind == nullKind && d.format == yamlFormat && v.Type().Elem().Kind() == reflect.String {
			d.fail(child, WrongType, "expected a string, found null; quote a string that is empty or that YAML reads as null")
		} else {
			d.decode(child, v.Index(i), p.elem)
		}
		d.pop()
	}
}
