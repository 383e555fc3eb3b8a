package jsonvalue

import (
	"maps"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// Pair returns the values of an object that holds just two strings, under the
// given keys. Reports contain many such objects, and two lookups cost less than
// iterating over the map.
func Pair(object map[string]any, firstKey, secondKey string) (first, second string, ok bool) {
	if len(object) == 2 {
		if first, ok = object[firstKey].(string); ok {
			second, ok = object[secondKey].(string)
		}
	}
	return first, second, ok
}

// readVersionEntry reads an entry of a list of applications or devices.
func readVersionEntry(v any, depth int) (version, name string, ok bool) {
	object, _ := v.(map[string]any)
	version, name, ok = Pair(object, "version", "name")
	return version, name, ok && depth < jsonscan.MaxDepth
}

// equalElement is Equal for the elements of arrays.
func equalElement(a, b any, depth int) (bool, error) {
	if aVersion, aName, ok := readVersionEntry(a, depth); ok {
		if bVersion, bName, ok := readVersionEntry(b, depth); ok {
			return aVersion == bVersion && aName == bName, nil
		}
	}
	return Equal(a, b, depth)
}

// copyElement is Copy for the element of an array.
func copyElement(v any, depth int) (any, error) {
	if version, name, ok := readVersionEntry(v, depth); ok && jsonscan.ValidUTF8(version) && jsonscan.ValidUTF8(name) {
		return maps.Clone(v.(map[string]any)), nil
	}
	return Copy(v, depth)
}
