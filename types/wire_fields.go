package types

import (
	"encoding/json/jsontext"
	"time"

	"github.com/fleetspec/fleetspec/internal/nullable"
)

// A field that needs an encoding of its own has a named type. A method on the
// struct would be promoted into a struct that embeds it, and omit that one's fields.

type (
	// NullableSlice is a []E whose nil value is null under every JSON encoder.
	NullableSlice[E any] = nullable.Slice[E]
	// NullableMap is a map[string]V whose nil value is null under every JSON encoder.
	NullableMap[V any] = nullable.Map[V]
)

// Attributes is a map[string]any whose JSON and YAML decode as a [Report]'s do.
type Attributes map[string]any

// UnmarshalJSON keeps large integers exact, also under encoding/json.
func (a *Attributes) UnmarshalJSON(data []byte) error { return (*Report)(a).UnmarshalJSON(data) }

// MarshalJSONTo makes encoding/json/v2 write what encoding/json writes.
func (a Attributes) MarshalJSONTo(e *jsontext.Encoder) error { return Report(a).MarshalJSONTo(e) }

// UnmarshalYAML gives the values that the same document in JSON would.
func (a *Attributes) UnmarshalYAML(decode func(any) error) error { return decode((*Report)(a)) }

// MarshalYAML writes the JSON form of a, with numbers kept exact.
func (a Attributes) MarshalYAML() (any, error) { return Report(a).MarshalYAML() }

// Duration is a time.Duration that json/v2 can encode. It is a number of
// nanoseconds in JSON, and text such as "12h0m0s" in YAML.
type Duration time.Duration

// String is [time.Duration.String].
func (d Duration) String() string { return time.Duration(d).String() }

// MarshalYAML returns the text of d, which is how YAML libraries write a time.Duration.
func (d Duration) MarshalYAML() (any, error) { return d.String(), nil }

// UnmarshalYAML decodes d as a time.Duration.
func (d *Duration) UnmarshalYAML(decode func(any) error) error { return decode((*time.Duration)(d)) }
