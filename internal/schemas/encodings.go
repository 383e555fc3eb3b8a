package main

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/fleetspec/fleetspec/types"
)

// base64Pattern matches padded base64, in which Go's decoder skips line breaks. The first
// alternative lets a backtracking engine match megabytes without exhausting its stack.
const (
	base64Digit   = `[A-Za-z0-9+/]`
	base64Pattern = `^(?:` + base64Digit + base64Digit + base64Digit + base64Digit + `)*(?:` + base64Digit + `{2}==|` + base64Digit + `{3}=)?$` +
		`|^[\r\n]*(?:(?:` + base64Digit + `[\r\n]*){4})*(?:(?:` + base64Digit + `[\r\n]*){2}(?:=|` + base64Digit + `)[\r\n]*=[\r\n]*)?$`
)

// getEncodingSchema returns nil unless the JSON of t differs from what its kind implies.
func (b *builder) getEncodingSchema(t reflect.Type) *schema {
	switch t {
	case reflect.TypeFor[[]byte]():
		return &schema{Type: "string", ContentEncoding: "base64", Pattern: base64Pattern}
	case reflect.TypeFor[types.IntOrString]():
		s := &schema{Type: "integer", Minimum: toNumber(math.MinInt32), Maximum: toNumber(math.MaxInt32)}
		allowType(s, "string")
		return s
	case reflect.TypeFor[types.LazyValue](), reflect.TypeFor[types.VariableValue]():
		return &schema{}
	case reflect.TypeFor[types.Desire](), reflect.TypeFor[types.Report]():
		// A server stores any object as a report, but only a readable desire.
		if b.hasRules || b.isProtocol && t == reflect.TypeFor[types.Desire]() {
			return newDocumentSchema()
		}
	}
	return nil
}

// newDocumentSchema describes a free-form object with lists of names and versions.
func newDocumentSchema() *schema {
	document := &schema{Type: "object", Properties: jsonschema.NewProperties()}
	for _, key := range []string{types.KeyApps, types.KeySysApps, types.KeyDevices} {
		entry := newObjectSchema("name", &schema{Type: "string"})
		entry.Properties.Set("version", &schema{Type: "string", Description: "opaque: compare for equality only"})
		for property := range entry.Properties.ValuesFromOldest() {
			allowType(property, "null")
		}
		list := &schema{Type: "array", Items: entry, Description: `in a desire, absent or null means "leave unchanged", and empty means "remove all"`}
		allowType(list, "null")
		document.Properties.Set(key, list)
	}
	return document
}

func newObjectSchema(name string, property *schema) *schema {
	s := &schema{Type: "object", Properties: jsonschema.NewProperties()}
	s.Properties.Set(name, property)
	return s
}

// completeType adds the ranges of integers, and null where t or its elements can be nil.
// It adds null for t itself only if allowNil.
func completeType(s *schema, t reflect.Type, allowNil bool) {
	switch t.Kind() {
	case reflect.Int32:
		setRange(s, "int32", math.MinInt32, math.MaxInt32)
	case reflect.Uint32:
		setRange(s, "int64", 0, math.MaxUint32)
	case reflect.Int, reflect.Int64:
		s.Format = "int64"
	case reflect.Pointer:
		completeType(s, t.Elem(), false)
	case reflect.Slice:
		if s.Items != nil {
			completeType(s.Items, t.Elem(), true)
		}
	case reflect.Map:
		if s.AdditionalProperties != nil {
			completeType(s.AdditionalProperties, t.Elem(), true)
		}
	}
	if allowNil && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Kind()) {
		allowType(s, "null")
	}
}

// setRange keeps the bounds that a rule has set.
func setRange(s *schema, format string, minimum, maximum int64) {
	s.Format = format
	if s.Minimum == "" {
		s.Minimum = toNumber(minimum)
	}
	if s.Maximum == "" {
		s.Maximum = toNumber(maximum)
	}
}

func toNumber(n int64) json.Number { return json.Number(fmt.Sprint(n)) }

// allowType makes s also accept the JSON type typeName. The library's Type holds
// one name, so a list of them goes into Extras.
func allowType(s *schema, typeName string) {
	typeNames, _ := s.Extras["type"].([]string)
	switch {
	case s.Ref != "":
		s.AnyOf, s.Ref = []*schema{{Ref: s.Ref}, {Type: typeName}}, ""
		return
	case s.Type != "":
		typeNames = []string{s.Type}
	case typeNames == nil || slices.Contains(typeNames, typeName):
		return
	}
	s.Type, s.Extras = "", map[string]any{"type": append(typeNames, typeName)}
	if s.Enum != nil && typeName == "null" {
		s.Enum = append(s.Enum, nil)
	}
}
