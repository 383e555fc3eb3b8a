package main

import (
	"fmt"
	"reflect"

	"google.golang.org/protobuf/encoding/protowire"
)

// payload is the expression for the content of a length-delimited field.
const payload = "b[i-int(v):i]"

// writeDecoder writes the method that merges b into m. Its cases are whole tags,
// so a field with another wire type is skipped as unknown.
func (w *sourceWriter) writeDecoder(m *message) {
	w.writeLine("\nfunc (d *decoder) decode%s(b []byte, m *%s) {", m.id, m.goType)
	if m.listCount > 0 {
		w.writeLine("lengths := d.takeListLengths(%d)", m.listCount)
	}
	for _, f := range m.fields {
		if f.isList {
			grow := fmt.Sprintf("slices.Grow(m.%s, int(n))", f.goName)
			if f.message != nil {
				grow = fmt.Sprintf("d.of%s.growList(m.%s, n, &d.totals[type%[1]s])", f.message.id, f.goName)
			}
			w.writeLine("if n := lengths[%d]; n > 0 {\nm.%s = %s\n}", f.listIndex, f.goName, grow)
		}
	}
	w.writeLine("var tag, v uint64\nfor i := 0; i < len(b); {\nswitch tag, v, i = d.readField(b, i); tag {")
	for _, f := range m.fields {
		w.writeDecoderCase(f)
	}
	w.writeLine("}\n}\n}")
}

func (w *sourceWriter) writeDecoderCase(f field) {
	target := "m." + f.goName
	w.writeLine("case %s:", formatTag(f.number, f.wireType))
	switch {
	case f.isMap():
		w.writeLine("var entry %s\nd.decode%s(%s, &entry)", f.message.goType, f.message.id, payload)
		if value := f.message.fields[1]; value.message != nil {
			w.writeLine("if entry.Value == nil {\nentry.Value = new(%s)\n}", value.message.goType)
		}
		w.writeLine("if %s == nil {\n%[1]s = %s{}\n}\n%[1]s[entry.Key] = entry.Value", target, f.element)
	case f.message != nil && f.isList:
		w.writeLine("item := %s\n%s = append(%[2]s, item)\nd.decode%s(%s, item)", formatValue(f), target, f.message.id, payload)
	case f.message != nil:
		w.writeLine("if %s == nil {\n%[1]s = %s\n}\nd.decode%s(%s, %[1]s)", target, formatValue(f), f.message.id, payload)
	case f.isList:
		w.writeLine("%s = append(%[1]s, %s)", target, formatValue(f))
	default:
		w.writeLine("%s = %s", target, formatValue(f))
	}
	if f.isPacked() {
		w.writeLine("case %s:\n%s = appendPacked(d, %[2]s, %s)", formatTag(f.number, protowire.BytesType), target, payload)
	}
}

// formatValue returns the expression for one element of f: its value, or a new message.
func formatValue(f field) string {
	switch f.element.Kind() {
	case reflect.Pointer:
		return fmt.Sprintf("d.of%s.allocate(&d.totals[type%[1]s])", f.message.id)
	case reflect.String:
		return fmt.Sprintf("%s(d.readString(%s, %q))", f.element, payload, f.path)
	case reflect.Slice:
		return "append([]byte(nil), " + payload + "...)"
	case reflect.Bool:
		return "v != 0"
	case reflect.Float32, reflect.Float64:
		return fmt.Sprintf("math.Float%dfrombits(uint%[1]d(v))", f.element.Bits())
	}
	return f.element.String() + "(v)"
}
