package types

import (
	"bytes"
	"encoding/json"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/internal/redact"
)

// LazyValue is content whose type the receiver determines from context.
// A sender sets Value; a receiver holds the JSON until it calls Unmarshal or
// [As]. The last write wins: decoding and SetJSON clear Value, and a Value
// set afterwards hides the JSON.
type LazyValue struct {
	Value any
	doc   []byte // never changed in place, so copies may share it
}

func (v LazyValue) holdsJSON() bool { return v.Value == nil && len(v.doc) > 0 }

// JSONContent returns Value, or a copy of the JSON as a [json.RawMessage].
func (v LazyValue) JSONContent() any {
	if v.holdsJSON() {
		return json.RawMessage(bytes.Clone(v.doc))
	}
	return v.Value
}

// IsZero reports whether there is no content. YAML's omitempty calls it.
func (v LazyValue) IsZero() bool { return v.Value == nil && len(v.doc) == 0 }

// SetJSON makes a copy of doc the content. It is checked when it is used.
func (v *LazyValue) SetJSON(doc []byte) { *v = LazyValue{doc: bytes.Clone(jsonscan.TrimBOM(doc))} }

// GetJSON returns a copy of the JSON that was decoded or set, or nil if the
// content is Value.
func (v *LazyValue) GetJSON() []byte {
	if !v.holdsJSON() {
		return nil
	}
	return bytes.Clone(v.doc)
}

// Unmarshal copies the content into obj by the rules of [Unmarshal]. With no
// content it does nothing.
func (v *LazyValue) Unmarshal(obj any) error {
	switch {
	case v.holdsJSON():
		return Unmarshal(v.doc, obj)
	case v.Value == nil:
		return nil
	}
	return codec.Convert(v.Value, obj)
}

// ExactUnmarshal is Unmarshal, but every number whose target is any becomes a
// json.Number, with its original text.
func (v *LazyValue) ExactUnmarshal(obj any) error {
	if v.IsZero() {
		return nil
	}
	doc, err := v.encode()
	if err != nil {
		return err
	}
	return codec.Unmarshal(doc, obj, jsonvalue.LiteralNumbers)
}

// MarshalJSON writes the content, or null if there is none. When log/slog is
// the caller it writes what LogValue shows.
func (v LazyValue) MarshalJSON() ([]byte, error) {
	if !v.IsZero() && redact.Logging() {
		return json.Marshal(v.summary())
	}
	return v.encode()
}

func (v LazyValue) encode() ([]byte, error) {
	if v.holdsJSON() {
		doc, err := jsonscan.Check(v.doc)
		return bytes.Clone(doc), err
	}
	return jsonvalue.Marshal(v.Value)
}

// UnmarshalJSON is SetJSON.
func (v *LazyValue) UnmarshalJSON(b []byte) error {
	v.SetJSON(b)
	return nil
}

// MarshalYAML writes the content's JSON form as YAML.
func (v LazyValue) MarshalYAML() (any, error) { return jsonvalue.ForYAML(v) }

// UnmarshalYAML holds the content as JSON.
func (v *LazyValue) UnmarshalYAML(decode func(any) error) error { return fromYAML(decode, v) }

// VariableValue is a [LazyValue] whose JSON is the field Data. Decoding sets
// Data and clears Value; a Value that is not nil hides Data.
type VariableValue struct {
	Data  []byte
	Value any
}

func (v VariableValue) lazy() *LazyValue { return &LazyValue{Value: v.Value, doc: v.Data} }

// JSONContent is [LazyValue.JSONContent].
func (v VariableValue) JSONContent() any { return v.lazy().JSONContent() }

// Unmarshal is [LazyValue.Unmarshal].
func (v VariableValue) Unmarshal(obj any) error { return v.lazy().Unmarshal(obj) }

// MarshalJSON writes the content, or null if there is none.
func (v VariableValue) MarshalJSON() ([]byte, error) { return v.lazy().MarshalJSON() }

// UnmarshalJSON makes a copy of b the content.
func (v *VariableValue) UnmarshalJSON(b []byte) error {
	*v = VariableValue{Data: bytes.Clone(b)}
	return nil
}

// MarshalYAML writes the content's JSON form as YAML.
func (v VariableValue) MarshalYAML() (any, error) { return jsonvalue.ForYAML(v) }

// UnmarshalYAML holds the content as JSON.
func (v *VariableValue) UnmarshalYAML(decode func(any) error) error { return fromYAML(decode, v) }
