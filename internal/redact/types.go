package redact

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"log/slog"
	"strings"
)

// String is a secret string. The empty string is not masked, so a log shows
// that the secret is unset.
type String string

func (s String) mask() string {
	if s == "" {
		return ""
	}
	return Mask
}

// Format prints the mask.
func (s String) Format(f fmt.State, verb rune) { Print(f, verb, s.mask()) }

// LogValue returns the mask.
func (s String) LogValue() slog.Value { return slog.StringValue(s.mask()) }

// MarshalJSONTo writes the mask for a logger, and s for any other caller.
func (s String) MarshalJSONTo(e *jsontext.Encoder) error { return encodeString(e, string(s), s.mask()) }

// URL is a URL, or a part of one, whose user information, query and fragment
// are secret.
type URL string

// mask does not use net/url, because a URL that fails to parse must be masked too.
func (u URL) mask() string {
	scheme, rest, found := strings.Cut(string(u), "://")
	if !found || strings.ContainsAny(scheme, "?#@") {
		scheme, rest = "", string(u)
	} else {
		scheme += "://"
	}
	queryStart, userEnd := strings.IndexAny(rest, "?#"), strings.LastIndexByte(rest, '@')
	if queryStart >= 0 && queryStart < userEnd {
		return scheme + Mask
	}
	if queryStart >= 0 {
		rest = rest[:queryStart+1] + Mask
	}
	if userEnd >= 0 {
		rest = Mask + rest[userEnd:]
	}
	return scheme + rest
}

// Format prints u with its secret parts masked.
func (u URL) Format(f fmt.State, verb rune) { Print(f, verb, u.mask()) }

// LogValue returns u with its secret parts masked.
func (u URL) LogValue() slog.Value { return slog.StringValue(u.mask()) }

// MarshalJSONTo masks the secret parts for a logger, and writes u for any other caller.
func (u URL) MarshalJSONTo(e *jsontext.Encoder) error { return encodeString(e, string(u), u.mask()) }

func encodeString(e *jsontext.Encoder, data, masked string) error {
	if data != masked && Logging() {
		return e.WriteToken(jsontext.String(masked))
	}
	return errors.ErrUnsupported // selects the default encoding
}

// Strings is a slice of secret strings. It is assignable to and from []string.
type Strings []string

func (s Strings) mask() []string { return MaskSlice(s, func(string) string { return Mask }) }

// Format prints one mask for each element.
func (s Strings) Format(f fmt.State, verb rune) { Print(f, verb, s.mask()) }

// LogValue returns one mask for each element.
func (s Strings) LogValue() slog.Value { return slog.AnyValue(s.mask()) }

// MarshalJSONTo masks the elements for a logger, and writes s for any other caller.
func (s Strings) MarshalJSONTo(e *jsontext.Encoder) error { return Encode(e, []string(s), s.mask) }

// Map has public keys and secret values. It is assignable to and from map[string]V.
type Map[V any] map[string]V

func (m Map[V]) mask() map[string]string {
	return MaskMap(m, func(string, V) string { return Mask })
}

// Format prints m with its values masked.
func (m Map[V]) Format(f fmt.State, verb rune) { Print(f, verb, m.mask()) }

// LogValue returns m with its values masked.
func (m Map[V]) LogValue() slog.Value { return slog.AnyValue(m.mask()) }

// MarshalJSONTo masks the values for a logger, and writes m for any other caller.
func (m Map[V]) MarshalJSONTo(e *jsontext.Encoder) error { return Encode(e, map[string]V(m), m.mask) }
