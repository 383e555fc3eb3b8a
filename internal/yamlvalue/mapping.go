package yamlvalue

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

var errNotMapping = errors.New("expected a mapping with unique keys")

// node is a YAML value whose decoding is deferred until its Go type is known.
// The zero value is null.
type node struct{ decode func(any) error }

func (n *node) UnmarshalYAML(decode func(any) error) error {
	n.decode = decode
	return nil
}

// UnmarshalText receives the quoted strings "null" and "~", for which yaml.v2 does not call UnmarshalYAML.
func (n *node) UnmarshalText(text []byte) error {
	n.decode = func(target any) error {
		resolved, ok := target.(*any)
		if !ok {
			return errors.New("unexpected string")
		}
		*resolved = string(text)
		return nil
	}
	return nil
}

func (n node) isEmpty() bool {
	var resolved any
	return n.decode == nil || n.decode(&resolved) == nil && (resolved == nil || resolved == "")
}

// DecodeMap adds the entries of a mapping to target. It reads a string value as
// [DecodeString] does and a []byte as [DecodeBytes] does.
func DecodeMap[V any](decode func(any) error, target *map[string]V) error {
	switch any(*new(V)).(type) {
	case string, []byte:
	default:
		return decode(target)
	}
	var nodes map[string]node
	if decode(&nodes) != nil {
		return errNotMapping
	}
	entries := make(map[string]V, len(nodes))
	maps.Copy(entries, *target)
	for _, key := range slices.Sorted(maps.Keys(nodes)) {
		var value V
		if err := nodes[key].decodeInto(reflect.ValueOf(&value).Elem()); err != nil {
			return fmt.Errorf("key %.64q: %w", key, err)
		}
		entries[key] = value
	}
	*target = entries
	return nil
}

// DecodeStruct reads a mapping into the struct that target points to, and into
// the structs that it contains. A field is found under its yaml, json or yamlalias
// tag, and the fields of an embedded struct are also found inline.
//
// A field that is set twice is an error. So is an unknown key with a value: when the
// calling method is promoted, that key may be a field of the embedding struct.
func DecodeStruct[T any](decode func(any) error, target *T) error {
	value := reflect.ValueOf(target).Elem()
	if err := decodeFields(decode, value); err != nil {
		return fmt.Errorf("%v: %w", value.Type(), err)
	}
	return nil
}

// CheckKeys returns the error of [DecodeStruct] for an unknown key, and decodes no field.
func CheckKeys[T any](decode func(any) error) error {
	var nodes map[string]node
	if decode(&nodes) != nil {
		return fmt.Errorf("%v: %w", reflect.TypeFor[T](), errNotMapping)
	}
	fields := reflect.VisibleFields(reflect.TypeFor[T]())
	for _, key := range slices.Sorted(maps.Keys(nodes)) {
		if _, err := findField(fields, key, nodes[key]); err != nil {
			return fmt.Errorf("%v: %w", reflect.TypeFor[T](), err)
		}
	}
	return nil
}

// findField returns the index of the field for key, or -1, which is an error unless value is empty.
func findField(fields []reflect.StructField, key string, value node) (int, error) {
	index := slices.IndexFunc(fields, func(f reflect.StructField) bool { return hasName(f, key) })
	if index < 0 && !value.isEmpty() {
		return index, fmt.Errorf("unknown field %.64q", key)
	}
	return index, nil
}

func decodeFields(decode func(any) error, target reflect.Value) error {
	var nodes map[string]node
	if decode(&nodes) != nil {
		return errNotMapping
	}
	fields := reflect.VisibleFields(target.Type())
	keysByField := map[int]string{}
	for _, key := range slices.Sorted(maps.Keys(nodes)) {
		index, err := findField(fields, key, nodes[key])
		if err != nil {
			return err
		} else if index < 0 {
			continue
		}
		field := fields[index]
		for otherIndex, otherKey := range keysByField {
			other := fields[otherIndex]
			if depth := min(len(field.Index), len(other.Index)); slices.Equal(field.Index[:depth], other.Index[:depth]) {
				return fmt.Errorf("%q and %q set the same field", otherKey, key)
			}
		}
		keysByField[index] = key
		if err := nodes[key].decodeInto(target.FieldByIndex(field.Index)); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func hasName(field reflect.StructField, key string) bool {
	return key != "" && slices.ContainsFunc([]string{"yaml", "json", "yamlalias"}, func(tag string) bool {
		name, _, _ := strings.Cut(field.Tag.Get(tag), ",")
		return name == key
	})
}

func (n node) decodeInto(target reflect.Value) error {
	if n.decode == nil {
		target.SetZero()
		return nil
	}
	switch pointer := target.Addr().Interface().(type) {
	case interface{ UnmarshalYAML(func(any) error) error }:
		return pointer.UnmarshalYAML(n.decode)
	case *string:
		return DecodeString(n.decode, pointer)
	case *[]byte:
		return DecodeBytes(n.decode, pointer)
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return n.decodeInto(target.Elem())
	case reflect.Slice:
		var elements []node
		if n.decode(&elements) != nil {
			return errors.New("expected a list")
		}
		target.Set(reflect.MakeSlice(target.Type(), len(elements), len(elements)))
		for i, element := range elements {
			if err := element.decodeInto(target.Index(i)); err != nil {
				return fmt.Errorf("index %d: %w", i, err)
			}
		}
		return nil
	case reflect.Struct:
		return decodeFields(n.decode, target)
	}
	return n.decode(target.Addr().Interface())
}
