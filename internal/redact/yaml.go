package redact

import "github.com/fleetspec/fleetspec/internal/yamlvalue"

// UnmarshalYAML keeps the spelling of a scalar such as 0123 or 1.10.
func (s *String) UnmarshalYAML(decode func(any) error) error {
	return yamlvalue.DecodeString(decode, s)
}

// UnmarshalYAML keeps the spelling of strings, and reads a []byte from base64 text or a list of integers.
func (m *Map[V]) UnmarshalYAML(decode func(any) error) error {
	return yamlvalue.DecodeMap(decode, (*map[string]V)(m))
}
