// Package redact has the types of secret fields. They mask themselves under
// fmt, log/slog and a logger's JSON encoder, so the struct around them needs no
// method and can be embedded. Every other encoding keeps their data.
//
// Public packages export [String], [URL], [Strings] and [Map] through aliases.
// A type with a rule of its own defines a mask method, which returns a value of
// a type without methods, and forwards three methods:
//
//	func (l List) Format(f fmt.State, verb rune)           { redact.Print(f, verb, l.mask()) }
//	func (l List) LogValue() slog.Value                    { return slog.AnyValue(l.mask()) }
//	func (l List) MarshalJSONTo(e *jsontext.Encoder) error { return redact.Encode(e, []Item(l), l.mask) }
package redact

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
)

// Mask replaces a secret in printed and logged output.
const Mask = "[REDACTED]"

// Print formats masked with the verb, flags, width and precision of f.
func Print[M any](f fmt.State, verb rune, masked M) {
	fmt.Fprintf(f, fmt.FormatString(f, verb), masked)
}

// wireOptions make json/v2 write maps and slices as encoding/json does.
var wireOptions = json.JoinOptions(json.Deterministic(true), json.FormatNilMapAsNull(true), json.FormatNilSliceAsNull(true))

// Encode writes the result of mask if [Logging] reports true, and data
// otherwise. The type of data must not have the calling MarshalJSONTo method.
func Encode[D, M any](e *jsontext.Encoder, data D, mask func() M) error {
	if Logging() {
		return json.MarshalEncode(e, mask(), wireOptions)
	}
	return json.MarshalEncode(e, &data, wireOptions)
}

// MaskMap returns a map with the keys of m and the results of mask as values.
// It returns nil for a nil m.
func MaskMap[V any](m map[string]V, mask func(key string, value V) string) map[string]string {
	if m == nil {
		return nil
	}
	masked := make(map[string]string, len(m))
	for key, value := range m {
		masked[key] = mask(key, value)
	}
	return masked
}

// MaskSlice returns the results of mask for the elements of s. It returns nil
// for a nil s.
func MaskSlice[E, M any](s []E, mask func(E) M) []M {
	if s == nil {
		return nil
	}
	masked := make([]M, len(s))
	for i, element := range s {
		masked[i] = mask(element)
	}
	return masked
}
