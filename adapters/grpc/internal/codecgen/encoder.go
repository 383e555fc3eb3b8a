package main

import (
	"fmt"
	"reflect"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// writeEncoder writes the method that encodes m, last field first.
func (w *sourceWriter) writeEncoder(m *message) {
	if m.isMapEntry {
		w.writeLine("\ntype %s struct {\nKey %s\nValue %s\n}", m.goType, m.fields[0].element, m.fields[1].element)
	}
	w.writeLine("\nfunc (e *encoder) encode%s(n int, m *%s) int {\nif m == nil {\nreturn n\n}", m.id, m.goType)
	for _, f := range slices.Backward(m.fields) {
		value := "m." + f.goName
		switch {
		case m.isMapEntry: // An entry includes a zero key or value.
			w.writeLine("%s", formatPrepend(f, value))
		case f.isMap():
			w.writeLine("for _, key := range slices.Backward(slices.Sorted(maps.Keys(%s))) {", value)
			w.writeLine("%s\n}", formatPrepend(f, fmt.Sprintf("&%s{key, %s[key]}", f.message.goType, value)))
		case f.isPacked():
			w.writeLine("n = prependPacked(e, n, %s, %s)", formatTag(f.number, protowire.BytesType), value)
		case f.isList:
			if f.message == nil {
				w.writeLine("e.elementCount += len(%s)", value)
			}
			w.writeLine("for _, v := range slices.Backward(%s) {\n%s\n}", value, formatPrepend(f, "v"))
		default:
			w.writeLine("if %s {\n%s\n}", formatIsSet(f, value), formatPrepend(f, value))
		}
	}
	w.writeLine("return n\n}")
}

// formatIsSet returns the condition under which proto3 writes value.
func formatIsSet(f field, value string) string {
	switch f.element.Kind() {
	case reflect.Pointer:
		return value + " != nil"
	case reflect.String, reflect.Slice:
		return "len(" + value + ") > 0"
	}
	return formatBits(f, value) + " != 0"
}

// formatBits returns the integer that represents a numeric value on the wire.
func formatBits(f field, value string) string {
	switch f.element.Kind() {
	case reflect.Bool:
		return "encodeBool(" + value + ")"
	case reflect.Float32, reflect.Float64:
		return fmt.Sprintf("math.Float%dbits(%s)", f.element.Bits(), value)
	}
	return "uint64(" + value + ")"
}

// formatPrepend returns the statement that writes value as one element of f.
func formatPrepend(f field, value string) string {
	tag := formatTag(f.number, f.wireType)
	switch kind := f.element.Kind(); {
	case f.message != nil:
		return fmt.Sprintf("n = e.prependHeader(n, e.encode%s(n, %s), %s)", f.message.id, value, tag)
	case kind == reflect.String:
		return fmt.Sprintf("n = e.prependString(n, %s, string(%s), %q)", tag, value, f.path)
	case kind == reflect.Slice:
		return fmt.Sprintf("n = e.prependBytes(n, %s, %s)", tag, value)
	case f.wireType == protowire.VarintType:
		return fmt.Sprintf("n = e.prependVarint(n, %s, %s)", tag, formatBits(f, value))
	}
	return fmt.Sprintf("n = e.prependFixed(n, %s, uint64(%s), %d)", tag, formatBits(f, value), f.element.Size())
}
