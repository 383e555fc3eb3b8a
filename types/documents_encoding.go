package types

import (
	"encoding/json/jsontext"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// UnmarshalJSON keeps large integers exact, also under encoding/json.
func (d *Desire) UnmarshalJSON(data []byte) error { return Unmarshal(data, (*map[string]any)(d)) }

// UnmarshalJSON keeps large integers exact, also under encoding/json.
func (r *Report) UnmarshalJSON(data []byte) error { return Unmarshal(data, (*map[string]any)(r)) }

// UnmarshalJSON keeps large integers exact, also under encoding/json.
func (d *Delta) UnmarshalJSON(data []byte) error { return Unmarshal(data, (*map[string]any)(d)) }

// UnmarshalYAML gives the values that the same document in JSON would.
func (d *Desire) UnmarshalYAML(decode func(any) error) error { return fromYAML(decode, d) }

// UnmarshalYAML gives the values that the same document in JSON would.
func (r *Report) UnmarshalYAML(decode func(any) error) error { return fromYAML(decode, r) }

// UnmarshalYAML gives the values that the same document in JSON would.
func (d *Delta) UnmarshalYAML(decode func(any) error) error { return fromYAML(decode, d) }

// MarshalYAML writes the document's JSON form, with numbers kept exact.
func (d Desire) MarshalYAML() (any, error) { return jsonvalue.ForYAML(d) }

// MarshalYAML writes the document's JSON form, with numbers kept exact.
func (r Report) MarshalYAML() (any, error) { return jsonvalue.ForYAML(r) }

// MarshalYAML writes the document's JSON form, with numbers kept exact.
func (d Delta) MarshalYAML() (any, error) { return jsonvalue.ForYAML(d) }

// UnmarshalJSON keeps large integers exact, also under encoding/json.
func (r *EventReport) UnmarshalJSON(data []byte) error { return Unmarshal(data, (*map[string]any)(r)) }

// UnmarshalYAML gives the values that the same document in JSON would.
func (r *EventReport) UnmarshalYAML(decode func(any) error) error { return fromYAML(decode, r) }

// MarshalYAML writes the document's JSON form, with numbers kept exact.
func (r EventReport) MarshalYAML() (any, error) { return jsonvalue.ForYAML(r) }

// MarshalJSONTo makes encoding/json/v2 write what encoding/json writes.
func (d Desire) MarshalJSONTo(enc *jsontext.Encoder) error { return jsonvalue.EncodeObject(enc, d) }

// MarshalJSONTo makes encoding/json/v2 write what encoding/json writes.
func (r Report) MarshalJSONTo(enc *jsontext.Encoder) error { return jsonvalue.EncodeObject(enc, r) }

// MarshalJSONTo makes encoding/json/v2 write what encoding/json writes.
func (d Delta) MarshalJSONTo(enc *jsontext.Encoder) error { return jsonvalue.EncodeObject(enc, d) }

// MarshalJSONTo makes encoding/json/v2 write what encoding/json writes.
func (r EventReport) MarshalJSONTo(enc *jsontext.Encoder) error {
	return jsonvalue.EncodeObject(enc, r)
}

// fromYAML implements the form of UnmarshalYAML that every YAML library for Go
// calls, so that none has to be imported.
func fromYAML(decode func(any) error, target any) error {
	var v any
	if err := decode(&v); err != nil {
		return err
	}
	return codec.Convert(v, target)
}
