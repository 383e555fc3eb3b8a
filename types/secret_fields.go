package types

import (
	"encoding/json/jsontext"
	"fmt"
	"log/slog"

	"github.com/fleetspec/fleetspec/internal/redact"
)

// The types of secret fields. fmt, log/slog, zap and zerolog mask them; JSON,
// YAML and other encodings keep their data. Your own structs can use them too.
type (
	// SecretString is a string that is masked unless it is empty. Read it with string(s).
	SecretString = redact.String
	// SecretURL is a URL whose user information, query and fragment are masked.
	SecretURL = redact.URL
	// SecretMap is a map[string]V whose values are masked.
	SecretMap[V any] = redact.Map[V]
)

// ConfigurationData is a map[string]string whose [ConfigurationObject] entries
// are masked, because they hold credentials.
type ConfigurationData map[string]string

func (d ConfigurationData) mask() map[string]string {
	return redact.MaskMap(d, func(key, content string) string {
		if IsConfigObject(key) {
			return redact.Mask
		}
		return content
	})
}

// Format prints d with its objects masked.
func (d ConfigurationData) Format(f fmt.State, verb rune) { redact.Print(f, verb, d.mask()) }

// LogValue returns d with its objects masked.
func (d ConfigurationData) LogValue() slog.Value { return slog.AnyValue(d.mask()) }

// MarshalJSONTo masks the objects for a logger, and writes d for any other caller.
func (d ConfigurationData) MarshalJSONTo(e *jsontext.Encoder) error {
	return redact.Encode(e, map[string]string(d), d.mask)
}

// Format prints only the type or size of the content, which may be a secret.
func (v LazyValue) Format(f fmt.State, _ rune) { fmt.Fprint(f, v.summary()) }

// Format is [LazyValue.Format].
func (v VariableValue) Format(f fmt.State, verb rune) { v.lazy().Format(f, verb) }

func (v LazyValue) summary() string {
	switch {
	case v.holdsJSON():
		return fmt.Sprintf("%s(%d bytes of JSON)", redact.Mask, len(v.doc))
	case v.Value != nil:
		return fmt.Sprintf("%s(%T)", redact.Mask, v.Value)
	}
	return "<nil>"
}
