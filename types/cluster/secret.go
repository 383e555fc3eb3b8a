package cluster

import (
	"encoding/json/jsontext"
	"fmt"
	"log/slog"

	"github.com/fleetspec/fleetspec/internal/redact"
)

// The types of secret fields. They are masked by fmt and by loggers, and keep
// their data in JSON, TOML and protobuf. Convert with string(s) to read one.
type (
	// SecretString is a string that is masked unless it is empty.
	SecretString = redact.String
	// SecretURL is a URL whose user information, query and fragment are masked.
	SecretURL = redact.URL
	// SecretStrings is a []string whose elements are masked.
	SecretStrings = redact.Strings
)

// SecretLabels is a [Labels] whose values are masked by fmt and by loggers.
type SecretLabels []Label

// Set is [Labels.Set].
func (l *SecretLabels) Set(name, value string) (changed bool, err error) {
	return (*Labels)(l).Set(name, value)
}

func (l SecretLabels) mask() []Label {
	return redact.MaskSlice(l, func(label Label) Label { return Label{label.Name, redact.Mask} })
}

// Format prints l with its values masked.
func (l SecretLabels) Format(f fmt.State, verb rune) { redact.Print(f, verb, l.mask()) }

// LogValue returns l with its values masked.
func (l SecretLabels) LogValue() slog.Value { return slog.AnyValue(l.mask()) }

// MarshalJSONTo masks the values for a logger, and writes l for any other caller.
func (l SecretLabels) MarshalJSONTo(e *jsontext.Encoder) error {
	return redact.Encode(e, []Label(l), l.mask)
}
