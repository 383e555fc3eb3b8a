package jsonvalue

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Field is an exported struct field that encoding/json encodes under Name.
type Field struct {
	Name  string
	Index []int // through embedded structs, none of which is a pointer

	omitEmpty, omitZero bool
	hasIsZero           bool // the type has that method
	isString            bool // the type is string
}

// Struct lists the fields of a struct type whose encoding is certain.
type Struct struct {
	Fields []Field // in declaration order
	// Complete is false if the type needs any other rule of encoding/json, such as
	// those for tag options and conflicting names. Only that package can encode it then.
	Complete bool

	byName  map[string]int
	buckets [32][]int // indices into Fields, by bucketOf
}

// Lookup returns the index of the field that matches key, or -1. As in
// encoding/json, an exact match has priority over a case-insensitive one.
func (s *Struct) Lookup(key string) int {
	candidates := s.buckets[bucketOf(key)]
	if len(candidates) > 8 {
		if i, ok := s.byName[key]; ok {
			return i
		}
	}
	for _, i := range candidates {
		if s.Fields[i].Name == key {
			return i
		}
	}
	for _, i := range candidates {
		if strings.EqualFold(s.Fields[i].Name, key) {
			return i
		}
	}
	return -1
}

// bucketOf returns the same index for all names that differ only in case.
func bucketOf(name string) int {
	first, _ := utf8.DecodeRuneInString(name)
	if first >= utf8.RuneSelf { // its smallest case variant, which for the Kelvin sign is K
		for other, start := unicode.SimpleFold(first), first; other != start; other = unicode.SimpleFold(other) {
			first = min(first, other)
		}
	}
	return int(first) % len(Struct{}.buckets)
}

var structs sync.Map // reflect.Type to *Struct

// StructOf returns the cached field table of the struct type t.
func StructOf(t reflect.Type) *Struct {
	if s, ok := structs.Load(t); ok {
		return s.(*Struct)
	}
	s := &Struct{Complete: true, byName: map[string]int{}}
	s.addFields(t, nil)
	structs.Store(t, s)
	return s
}

func (s *Struct) addFields(t reflect.Type, parentIndex []int) {
	for declared := range t.Fields() {
		tag, index := declared.Tag.Get("json"), slices.Concat(parentIndex, declared.Index)
		switch {
		case tag == "-" || (!declared.IsExported() && !declared.Anonymous):
		case declared.Anonymous && declared.Type.Kind() == reflect.Struct && (tag == "" || tag == ",inline"):
			s.addFields(declared.Type, index)
		case !s.addField(declared, tag, index):
			s.Complete = false
		}
	}
}

// addField reports whether the encoding of the field is certain.
func (s *Struct) addField(declared reflect.StructField, tag string, index []int) bool {
	name, options, _ := strings.Cut(tag, ",")
	if !declared.IsExported() || (declared.Anonymous && name == "") || strings.Trim(name, identifierCharacters+"./") != "" {
		return false
	}
	t := declared.Type
	field := Field{
		Name: cmp.Or(name, declared.Name), Index: index, isString: t == reflect.TypeFor[string](),
		hasIsZero: t.Implements(reflect.TypeFor[zeroChecker]()) || reflect.PointerTo(t).Implements(reflect.TypeFor[zeroChecker]()),
	}
	for option := range strings.SplitSeq(options, ",") {
		switch {
		case option == "omitempty":
			field.omitEmpty = true
		case option == "omitzero" && (!field.hasIsZero || (t.Kind() == reflect.Struct && t.Implements(reflect.TypeFor[zeroChecker]()))):
			field.omitZero = true
		case options != "":
			return false
		}
	}
	if s.Lookup(field.Name) >= 0 {
		return false
	}
	bucket := &s.buckets[bucketOf(field.Name)]
	s.byName[field.Name], *bucket = len(s.Fields), append(*bucket, len(s.Fields))
	s.Fields = append(s.Fields, field)
	return true
}

type zeroChecker interface{ IsZero() bool }

func (f *Field) isOmitted(v reflect.Value) bool {
	if f.omitZero && ((f.hasIsZero && v.Interface().(zeroChecker).IsZero()) || (!f.hasIsZero && v.IsZero())) {
		return true
	}
	if !f.omitEmpty {
		return false
	}
	switch v.Kind() {
	case reflect.String, reflect.Map, reflect.Slice, reflect.Array:
		return v.Len() == 0
	case reflect.Struct, reflect.Chan, reflect.Func, reflect.Complex64, reflect.Complex128, reflect.UnsafePointer:
		return false
	}
	return v.IsZero()
}
