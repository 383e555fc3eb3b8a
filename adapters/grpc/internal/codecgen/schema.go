package main

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// maxFieldNumber is the largest number whose tag fits the encoder's two bytes.
const maxFieldNumber = 1<<11 - 1

// A message is a struct with protobuf tags, or the entry of a map field.
type message struct {
	id         string // the suffix of its generated names
	goType     string
	fields     []field // in number order
	listCount  int
	isMapEntry bool
	isComplete bool // false while its fields are being parsed
}

type field struct {
	goName    string
	path      string // names the field in errors
	number    protowire.Number
	wireType  protowire.Type // of one element
	element   reflect.Type   // the field's type, or a list's element type
	message   *message       // nil for a scalar
	isList    bool
	listIndex int // among the lists of its message
}

func (f field) isMap() bool    { return f.message != nil && f.message.isMapEntry }
func (f field) isPacked() bool { return f.isList && f.wireType == protowire.VarintType }

// A schema holds the messages that are reachable from the roots.
type schema struct {
	messages map[string]*message // by Go type
	imports  map[string]bool
}

func (s *schema) addStruct(t reflect.Type) (*message, error) {
	if m := s.messages[t.String()]; m != nil {
		if !m.isComplete {
			return nil, errors.New("recursive messages are not supported: the decoder has no depth limit")
		}
		return m, nil
	}
	s.imports[t.PkgPath()] = true
	packageName, _, _ := strings.Cut(t.String(), ".")
	m := &message{id: strings.ToUpper(packageName[:1]) + packageName[1:] + t.Name(), goType: t.String()}
	return m, s.addMessage(m, m.goType, slices.Collect(t.Fields()))
}

func (s *schema) addMessage(m *message, path string, structFields []reflect.StructField) error {
	s.messages[m.goType] = m
	for _, structField := range structFields {
		if !structField.IsExported() {
			continue
		}
		f, err := s.parseField(m, path, structField)
		if err == nil && slices.ContainsFunc(m.fields, func(other field) bool { return other.number == f.number }) {
			err = fmt.Errorf("duplicate field number %d", f.number)
		}
		if err != nil {
			return fmt.Errorf("%s.%s: %w", path, structField.Name, err)
		}
		if f.isList {
			f.listIndex = m.listCount
			m.listCount++
		}
		m.fields = append(m.fields, f)
	}
	slices.SortFunc(m.fields, func(a, b field) int { return cmp.Compare(a.number, b.number) })
	m.isComplete = true
	return nil
}

var (
	tagPattern = regexp.MustCompile(`^(\w+),(\d+),(opt|rep|rep,packed),name=(\w+),proto3$`)
	encodings  = map[protowire.Type]string{
		protowire.VarintType: "varint", protowire.BytesType: "bytes", protowire.Fixed32Type: "fixed32", protowire.Fixed64Type: "fixed64",
	}
)

func (s *schema) parseField(parent *message, path string, structField reflect.StructField) (f field, err error) {
	tag := structField.Tag.Get("protobuf")
	match := tagPattern.FindStringSubmatch(tag)
	if match == nil {
		return f, fmt.Errorf("protobuf tag %q does not match %s", tag, tagPattern)
	}
	number, err := strconv.Atoi(match[2])
	if err != nil || number < 1 || number > maxFieldNumber {
		return f, fmt.Errorf("field number %s is not in 1..%d", match[2], maxFieldNumber)
	}
	t := structField.Type
	f = field{goName: structField.Name, path: path + "." + match[4], number: protowire.Number(number), wireType: protowire.BytesType}
	if t.Kind() == reflect.Slice && !isBytes(t) {
		f.isList, t = true, t.Elem()
	}
	f.element = t
	switch kind := t.Kind(); {
	case kind == reflect.Bool, kind == reflect.Int32, kind == reflect.Int64, kind == reflect.Uint32, kind == reflect.Uint64:
		f.wireType = protowire.VarintType
	case kind == reflect.Float32 && !f.isList:
		f.wireType = protowire.Fixed32Type
	case kind == reflect.Float64 && !f.isList:
		f.wireType = protowire.Fixed64Type
	case kind == reflect.String, isBytes(t):
	case kind == reflect.Pointer && t.Elem().Kind() == reflect.Struct:
		f.message, err = s.addStruct(t.Elem())
	case kind == reflect.Map && !f.isList:
		f.message = &message{id: parent.id + f.goName, goType: "entryOf" + parent.id + f.goName, isMapEntry: true}
		err = s.addMessage(f.message, f.path, []reflect.StructField{
			{Name: "Key", Type: t.Key(), Tag: renameTag(structField.Tag, "protobuf_key")},
			{Name: "Value", Type: t.Elem(), Tag: renameTag(structField.Tag, "protobuf_val")},
		})
	default:
		err = fmt.Errorf("type %s is not supported", structField.Type)
	}
	if err != nil {
		return f, err
	}
	if t.PkgPath() != "" {
		s.imports[t.PkgPath()] = true
	}
	label := "opt"
	if f.isPacked() {
		label = "rep,packed"
	} else if f.isList || f.isMap() {
		label = "rep"
	}
	if match[1] != encodings[f.wireType] || match[3] != label {
		return f, fmt.Errorf("type %s requires %s and %s in its protobuf tag", structField.Type, encodings[f.wireType], label)
	}
	return f, nil
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

func renameTag(tag reflect.StructTag, key string) reflect.StructTag {
	return reflect.StructTag(fmt.Sprintf("protobuf:%q", tag.Get(key)))
}
