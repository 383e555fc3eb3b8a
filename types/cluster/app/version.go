package app

import (
	"fmt"
	"strings"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/internal/yamlvalue"
	"github.com/fleetspec/fleetspec/version"
)

// Version is the version of a spec. Decoding normalizes it: "22" becomes
// "0.0.22", "01.2" becomes "1.2", "1.2.3.4" becomes "1.2.3", and "0.0", which
// inapi stores for no version, becomes "". Any other text that
// [version.ParseSpec] rejects is an error.
type Version string

// UnmarshalText stores the normalized text. An error leaves v unchanged.
func (v *Version) UnmarshalText(text []byte) error {
	normalized, err := Version(text).normalize()
	if err != nil {
		return &jsonvalue.Error{Err: err}
	}
	*v = normalized
	return nil
}

// UnmarshalTOML is UnmarshalText for BurntSushi/toml. It rejects numbers, because
// the float 1.10 cannot be distinguished from 1.1.
func (v *Version) UnmarshalTOML(value any) error {
	text, ok := value.(string)
	if !ok {
		return fmt.Errorf("expected a string, found %T", value)
	}
	return v.UnmarshalText([]byte(text))
}

// UnmarshalYAML is UnmarshalText on the scalar as it is spelled, so 1.10 is not 1.1.
func (v *Version) UnmarshalYAML(decode func(any) error) error { return yamlvalue.DecodeText(decode, v) }

// normalize accepts two stored forms that version.ParseSpec does not: more than
// three components, and all zeros.
func (v Version) normalize() (Version, error) {
	text := string(v)
	if parts := strings.SplitN(text, ".", 4); len(parts) == 4 && hasOnlyDigits(parts[3], "0123456789") {
		text = strings.Join(parts[:3], ".")
	}
	if text == "" || hasOnlyDigits(text, "0") {
		return "", nil
	}
	parsed, err := version.ParseSpec(text)
	return Version(parsed.String()), err
}

// hasOnlyDigits reports whether each component of dotted is a non-empty run of digits.
func hasOnlyDigits(dotted, digits string) bool {
	for part := range strings.SplitSeq(dotted, ".") {
		if part == "" || strings.Trim(part, digits) != "" {
			return false
		}
	}
	return true
}
