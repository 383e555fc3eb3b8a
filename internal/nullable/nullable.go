// Package nullable has slice and map types whose nil value is null under every
// JSON encoder. By default json/v2 writes [] and {} where the others write null.
package nullable

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
)

var nilAsNull = json.JoinOptions(json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true))

// Slice is assignable to and from []E.
type Slice[E any] []E

// MarshalJSONTo writes null for s and for each slice or map in it that is nil.
func (s Slice[E]) MarshalJSONTo(e *jsontext.Encoder) error {
	return json.MarshalEncode(e, []E(s), nilAsNull)
}

// Map is assignable to and from map[string]V.
type Map[V any] map[string]V

// MarshalJSONTo writes null for m and for each slice or map in it that is nil.
func (m Map[V]) MarshalJSONTo(e *jsontext.Encoder) error {
	return json.MarshalEncode(e, map[string]V(m), nilAsNull)
}
