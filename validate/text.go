package validate

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/typeinfo"
	"github.com/fleetspec/fleetspec/types"
)

const (
	messageInvalidText = "must be valid UTF-8"
	messageInvalidKey  = "must have a key of valid UTF-8"
)

// appendTextErrors appends an error for each string or key in v that JSON cannot
// represent, unless errs already has one for its path.
func appendTextErrors(errs Errors, v reflect.Value) Errors {
	w := walker{visited: map[typeinfo.Reference]bool{}}
	textErrs := w.visitText(v, typeinfo.Of(v.Type()), 0)
	if len(textErrs) == 0 {
		return errs
	}
	hasError := make(map[string]bool, len(errs))
	for _, e := range errs {
		hasError[e.Path] = true
	}
	for _, e := range textErrs {
		if !hasError[e.Path] {
			errs = append(errs, e)
		}
	}
	return errs
}

func (w *walker) visitText(v reflect.Value, info *typeinfo.Type, depth int) (errs Errors) {
	if v.Kind() == reflect.String {
		if hasInvalidText(v) {
			return newErrors(Invalid, messageInvalidText)
		}
		return nil
	}
	if depth++; depth > maxSearchDepth || info.Unbounded && w.markVisited(v) {
		return nil
	}
	switch v.Kind() {
	case reflect.Interface:
		if !v.IsNil() {
			return w.visitText(v.Elem(), typeinfo.Of(v.Elem().Type()), depth)
		}
	case reflect.Pointer:
		if !v.IsNil() {
			return w.visitText(v.Elem(), info.Elem, depth)
		}
	case reflect.Struct:
		return w.visitFieldText(v, info, depth)
	case reflect.Slice, reflect.Array:
		if _, isJSON := info.Zero.(json.RawMessage); isJSON && !utf8.Valid(v.Bytes()) {
			return newErrors(Invalid, messageInvalidText)
		}
		if v.Len() == 0 || v.Type().Elem().Kind() <= reflect.Complex128 { // booleans and numbers
			return nil
		}
		for i := range v.Len() {
			if elementErrs := w.visitText(v.Index(i), info.Elem, depth); elementErrs != nil {
				errs = append(errs, elementErrs.withPathPrefix(fmt.Sprintf("[%d]", i))...)
			}
		}
	case reflect.Map:
		return w.visitEntryText(v, info.Elem, depth)
	}
	return errs
}

func (w *walker) visitFieldText(v reflect.Value, info *typeinfo.Type, depth int) (errs Errors) {
	if _, isLazy := info.Zero.(types.LazyValue); isLazy && v.CanInterface() {
		content := v.Interface().(types.LazyValue).JSONContent()
		if content == nil {
			return nil
		}
		return w.visitText(reflect.ValueOf(content), typeinfo.Of(reflect.TypeOf(content)), depth)
	}
	for i := range info.Fields {
		f := &info.Fields[i]
		field := v.Field(f.Index)
		if kind := field.Kind(); kind <= reflect.Complex128 || kind == reflect.String && jsonscan.ValidUTF8(field.String()) ||
			(kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && field.IsNil() {
			continue
		}
		if f.ValidateTag != "" && isExcluded(field, f.ValidateTag) || !f.Exported && !f.Type.HasExportedFields {
			continue
		}
		if fieldErrs := w.visitText(field, f.Type, depth); fieldErrs != nil {
			if structField := v.Type().Field(f.Index); structField.Tag.Get("json") != "-" {
				errs = append(errs, fieldErrs.withPathPrefix(namespaceToPath(formatFieldStep(structField)))...)
			}
		}
	}
	return errs
}

func (w *walker) visitEntryText(v reflect.Value, elem *typeinfo.Type, depth int) (errs Errors) {
	if v.Len() == 0 {
		return nil
	}
	// Labels and resources are most of the maps, and reflection allocates for each.
	if v.CanInterface() {
		if entries, ok := reflect.TypeAssert[map[string]string](v); ok && hasOnlyValidText(entries) {
			return nil
		}
	}
	key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
	for entries := v.MapRange(); entries.Next(); {
		key.SetIterKey(entries)
		value.SetIterValue(entries)
		entryErrs, name := w.visitText(value, elem, depth), key
		if name.Kind() == reflect.Interface { // as in a map from YAML
			name = name.Elem()
		}
		if name.Kind() == reflect.String && hasInvalidText(name) {
			entryErrs = append(entryErrs, Error{Kind: Invalid, Message: messageInvalidKey})
		}
		if entryErrs != nil {
			errs = append(errs, entryErrs.withPathPrefix(strings.TrimPrefix(formatSubscript(fmt.Sprint(key)), "."))...)
		}
	}
	return errs
}

func hasOnlyValidText(entries map[string]string) bool {
	for key, value := range entries {
		if !jsonscan.ValidUTF8(key) || !jsonscan.ValidUTF8(value) {
			return false
		}
	}
	return true
}

// hasInvalidText exempts a caller's string type that encodes itself, since it may hold bytes.
func hasInvalidText(v reflect.Value) bool {
	if jsonscan.ValidUTF8(v.String()) {
		return false
	}
	t := reflect.PointerTo(v.Type())
	return isFleetspecType(v.Type()) ||
		!t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && !t.Implements(reflect.TypeFor[json.Marshaler]())
}
