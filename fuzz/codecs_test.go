package fuzz_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	jsoniter "github.com/json-iterator/go"
	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/fuzz"
)

var (
	encodingJSON = fuzz.Codec{Marshal: json.Marshal, Unmarshal: json.Unmarshal}
	stockConfig  = jsoniter.ConfigCompatibleWithStandardLibrary
)

// A codecCase is a codec and the reference that it must agree with.
type codecCase struct {
	name             string
	codec, reference fuzz.Codec
	// omitsEmptyPointees allows a non-nil pointer or interface to be omitted if it encodes as
	// an empty value. No tag prevents that in json/v2 and also omits nil in json-iterator.
	omitsEmptyPointees bool
}

var codecCases = []codecCase{
	{"json/v2", fuzz.JSONv2(), encodingJSON, true},
	{"json/v2 with legacy omitempty", fuzz.JSONv2(json.OmitEmptyWithLegacySemantics(true)), encodingJSON, false},
	{"json-iterator", fuzz.Codec{Marshal: stockConfig.Marshal, Unmarshal: stockConfig.Unmarshal}, encodingJSON, false},
	{"jsoniterext", fuzz.JSONIterator(), fuzz.JSON(), false},
}

func TestEveryTypeHasTheSameJSONUnderEveryCodec(t *testing.T) {
	for _, typ := range fuzz.Types() {
		t.Run(typ.String(), func(t *testing.T) {
			t.Parallel()
			// json/v2 writes any nil slice as []. The structs that contain one are checked.
			if typ.Kind() != reflect.Slice {
				assert.NoError(t, compareCodecs(reflect.New(typ), false), "zero value")
			}
			for pointerDepth := range 3 {
				empty := reflect.New(typ)
				allocateEmpty(empty.Elem(), pointerDepth)
				assert.NoError(t, compareCodecs(empty, pointerDepth > 0), "empty value")
			}
			fuzz.Run(t, fuzz.Valid, 10, func(g *fuzz.Generator) error {
				p := reflect.ValueOf(g.Pointer(typ))
				if typ.Kind() == reflect.Slice && p.Elem().IsNil() {
					return nil
				}
				return compareCodecs(p, true)
			})
		})
	}
}

// allocateEmpty makes the slices and maps in v empty but not nil, and allocates pointerDepth levels of pointers.
func allocateEmpty(v reflect.Value, pointerDepth int) {
	switch t := v.Type(); {
	case !v.CanSet(), t == reflect.TypeFor[json.RawMessage](): // an empty RawMessage is not JSON
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, 0, 0))
	case t.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(t))
	case t.Kind() == reflect.Pointer && pointerDepth > 0:
		v.Set(reflect.New(t.Elem()))
		allocateEmpty(v.Elem(), pointerDepth-1)
	case t.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			allocateEmpty(field, pointerDepth)
		}
	}
}

func compareCodecs(pointer reflect.Value, hasPointees bool) error {
	for _, c := range codecCases {
		// json-iterator ignores omitzero and writes an absent side as null. With omitempty, json/v2 would drop real values.
		if _, isConflict := pointer.Interface().(*diff.Conflict); isConflict && strings.Contains(c.name, "iter") {
			continue
		}
		c.omitsEmptyPointees = c.omitsEmptyPointees && hasPointees
		if err := c.compare(pointer); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

func (c codecCase) compare(pointer reflect.Value) error {
	expected, expectedErr := c.reference.Marshal(pointer.Interface())
	for _, v := range []any{pointer.Interface(), pointer.Elem().Interface()} {
		actual, err := c.codec.Marshal(v)
		if err != nil && expectedErr != nil {
			return nil
		}
		if err := cmp.Or(err, expectedErr, c.compareJSON(expected, actual)); err != nil {
			return fmt.Errorf("encoding %T: %w", v, err)
		}
	}

	expectedValue, actualValue := reflect.New(pointer.Type().Elem()).Interface(), reflect.New(pointer.Type().Elem()).Interface()
	expectedErr, err := c.reference.Unmarshal(expected, expectedValue), c.codec.Unmarshal(expected, actualValue)
	if err != nil && expectedErr != nil {
		return nil
	}
	if err := cmp.Or(err, expectedErr, fuzz.CheckClone(expectedValue, func(any) any { return actualValue })); err != nil {
		return fmt.Errorf("decoding %.200s: %w", expected, err)
	}
	return nil
}

// compareJSON ignores member order and escaping. A null member differs from an absent one.
func (c codecCase) compareJSON(expected, actual []byte) error {
	expectedDocument, expectedErr := diff.Decode(fmt.Appendf(nil, `{"value":%s}`, expected))
	actualDocument, actualErr := diff.Decode(fmt.Appendf(nil, `{"value":%s}`, actual))
	changes, err := diff.Changes(expectedDocument, actualDocument)
	for _, change := range changes {
		isOmission := change.Op == diff.Remove && isEmptyJSON(change.Old)
		keepsEmptyDir := strings.HasSuffix(change.Path, "/emptyDir/medium") && change.New == ""
		if !c.omitsEmptyPointees || !isOmission && !keepsEmptyDir {
			return fmt.Errorf("differs from encoding/json: %v", change)
		}
	}
	return errors.Join(expectedErr, actualErr, err)
}

// isEmptyJSON reports whether v is "", [] or an object whose members are all empty.
func isEmptyJSON(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return !slices.ContainsFunc(slices.Collect(maps.Values(v)), func(member any) bool { return !isEmptyJSON(member) })
	case []any:
		return len(v) == 0
	}
	return v == ""
}
