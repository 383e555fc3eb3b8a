package jsonvalue

import (
	"encoding/json"
	"encoding/json/jsontext"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// Append appends the JSON of v to dst. It gives the value and the errors of Copy
// without building a copy. Fields are in declaration order and map keys are sorted.
func Append(dst []byte, v any) ([]byte, error) {
	if content, err := Dereference(reflect.ValueOf(v)); err == nil && content.IsValid() {
		v = toInterface(content) // a pointer to a pointer has no layout
	}
	return appendDynamic(dst, v, 0)
}

// layout caches how Append traverses a type.
type layout struct {
	kind   reflect.Kind // Invalid for a type that is left to Shallow
	elem   *layout
	fields []fieldLayout
}

type fieldLayout struct {
	Field
	prefix string // the quoted name and a colon
	layout *layout
}

var layouts sync.Map // reflect.Type to *layout

func getLayout(t reflect.Type) *layout {
	l, ok := layouts.Load(t)
	if !ok {
		l, _ = layouts.LoadOrStore(t, newLayout(t, map[reflect.Type]*layout{}))
	}
	return l.(*layout)
}

func newLayout(t reflect.Type, visited map[reflect.Type]*layout) *layout {
	if l := visited[t]; l != nil {
		return l
	}
	l := new(layout)
	visited[t] = l
	switch kind := t.Kind(); {
	case t == numberType || HasEncodingMethod(t):
	case kind == reflect.String, kind == reflect.Bool, reflect.Int <= kind && kind <= reflect.Int64:
		l.kind = kind
	case kind == reflect.Pointer && t.Elem().Kind() != reflect.Pointer && t.Elem().Kind() != reflect.Interface,
		kind == reflect.Slice && t.Elem().Kind() != reflect.Uint8,
		kind == reflect.Map && t.Key() == reflect.TypeFor[string]():
		l.kind, l.elem = kind, newLayout(t.Elem(), visited)
	case kind == reflect.Struct && StructOf(t).Complete:
		l.kind = kind
		for _, field := range StructOf(t).Fields {
			prefix := string(appendQuoted(nil, field.Name)) + ":"
			l.fields = append(l.fields, fieldLayout{field, prefix, newLayout(t.FieldByIndex(field.Index).Type, visited)})
		}
	}
	return l
}

// HasEncodingMethod reports whether a method of t or *t determines its JSON.
func HasEncodingMethod(t reflect.Type) bool {
	return methodReceiver(reflect.New(t).Elem()) != nil && !HasDefaultEncoding(t)
}

func appendDynamic(dst []byte, v any, depth int) ([]byte, error) {
	if v != nil {
		if l := getLayout(reflect.TypeOf(v)); l.kind != reflect.Invalid {
			return l.appendValue(dst, reflect.ValueOf(v), depth)
		}
	}
	return appendShallow(dst, v, depth)
}

func appendShallow(dst []byte, v any, depth int) ([]byte, error) {
	v, err := Shallow(v, depth)
	if err != nil {
		return dst, err
	}
	switch v := v.(type) {
	case nil:
		return append(dst, "null"...), nil
	case float64:
		return jsontext.AppendFloat(dst, v, 64), nil
	case json.Number:
		return append(dst, v...), nil
	}
	return appendDynamic(dst, v, depth)
}

func (l *layout) appendValue(dst []byte, v reflect.Value, depth int) ([]byte, error) {
	switch l.kind {
	case reflect.Invalid:
		if v.Kind() == reflect.Interface {
			return appendDynamic(dst, v.Interface(), depth)
		}
		return appendShallow(dst, toInterface(v), depth)
	case reflect.String:
		return appendString(dst, v.String())
	case reflect.Bool:
		return strconv.AppendBool(dst, v.Bool()), nil
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return strconv.AppendInt(dst, v.Int(), 10), nil
	}
	switch {
	case l.kind != reflect.Struct && v.IsNil():
		return append(dst, "null"...), nil
	case l.kind == reflect.Pointer:
		return l.elem.appendValue(dst, v.Elem(), depth)
	case depth >= jsonscan.MaxDepth:
		return dst, jsonscan.ErrTooDeep
	case l.kind == reflect.Struct:
		return l.appendStruct(dst, v, depth)
	case l.kind == reflect.Slice:
		return l.appendSlice(dst, v, depth)
	}
	return l.appendMap(dst, v, depth)
}

func (l *layout) appendStruct(dst []byte, v reflect.Value, depth int) (_ []byte, err error) {
	dst = append(dst, '{')
	for i := range l.fields {
		field := &l.fields[i]
		value := v.Field(field.Index[0])
		for _, index := range field.Index[1:] {
			value = value.Field(index)
		}
		if field.isOmitted(value) {
			continue
		}
		if dst, err = field.layout.appendValue(append(dst, field.prefix...), value, depth+1); err != nil {
			return dst, AtKey(field.Name, err)
		}
		dst = append(dst, ',')
	}
	return closeContainer(dst, '}'), nil
}

func (l *layout) appendSlice(dst []byte, v reflect.Value, depth int) (_ []byte, err error) {
	dst = append(dst, '[')
	for i := range v.Len() {
		if dst, err = l.elem.appendValue(dst, v.Index(i), depth+1); err != nil {
			return dst, AtIndex(i, err)
		}
		dst = append(dst, ',')
	}
	return closeContainer(dst, ']'), nil
}

func (l *layout) appendMap(dst []byte, v reflect.Value, depth int) (_ []byte, err error) {
	type entry struct {
		key   string
		value reflect.Value
	}
	entries, key := make([]entry, 0, 8), reflect.New(v.Type().Key()).Elem()
	for iterator := v.MapRange(); iterator.Next(); {
		key.SetIterKey(iterator)
		entries = append(entries, entry{key.String(), iterator.Value()})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	dst = append(dst, '{')
	for _, e := range entries {
		if dst, err = appendString(dst, e.key); err == nil {
			dst, err = l.elem.appendValue(append(dst, ':'), e.value, depth+1)
		}
		if err != nil {
			return dst, AtKey(e.key, err)
		}
		dst = append(dst, ',')
	}
	return closeContainer(dst, '}'), nil
}

func appendString(dst []byte, s string) ([]byte, error) {
	for i := range len(s) {
		if c := s[i]; c-' ' >= 0x80-' ' || c == '"' || c == '\\' {
			return appendQuoted(dst, s), CheckText(s)
		}
	}
	return append(append(append(dst, '"'), s...), '"'), nil
}

func appendQuoted(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // fails only for invalid UTF-8, which CheckText reports
	return dst
}

// closeContainer writes closer over a trailing comma, if there is one.
func closeContainer(dst []byte, closer byte) []byte {
	if last := len(dst) - 1; dst[last] == ',' {
		dst = dst[:last]
	}
	return append(dst, closer)
}
