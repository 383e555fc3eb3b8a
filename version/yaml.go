package version

import "github.com/fleetspec/fleetspec/internal/yamlvalue"

// UnmarshalYAML is UnmarshalText on the scalar as it is spelled, so 1.10 is not 1.1.
func (s *Spec) UnmarshalYAML(decode func(any) error) error { return yamlvalue.DecodeText(decode, s) }

// UnmarshalYAML is UnmarshalText on the scalar as it is spelled, so 1.10 is not 1.1.
func (c *Constraint) UnmarshalYAML(decode func(any) error) error {
	return yamlvalue.DecodeText(decode, c)
}
