package cluster

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// Values of FieldSpec.AutoFill.
const (
	AutoFillDefault = "defval"    // always the default value
	AutoFillHex32   = "hexstr_32" // 32 random hex digits, if the value is shorter
	AutoFillBase64  = "base64_48" // 48 random base64 characters, if the value is under 44
)

// Apply makes c conform to spec: it resolves each setting that spec lists and keeps
// the non-empty ones, in the order of spec. The error names every invalid setting,
// quotes no value, and leaves c unchanged.
func (c *Config) Apply(spec *ConfigSpec) error {
	if c == nil || c.Name == "" || spec == nil {
		return errors.New("config name and spec are required")
	}
	current := map[string]FieldValue{}
	for _, field := range slices.Backward(c.Fields) {
		if field != nil {
			current[field.Name] = *field
		}
	}
	var fields []*FieldValue
	var errs []error
	byName := map[string]*FieldValue{}
	for _, fieldSpec := range spec.Fields {
		if fieldSpec == nil {
			continue
		}
		field := current[fieldSpec.Name]
		value, err := fieldSpec.Resolve(string(field.Value))
		if err != nil {
			errs = append(errs, err)
		}
		if value == "" {
			continue
		}
		field.Name, field.Type, field.Value = fieldSpec.Name, fieldSpec.Type, SecretString(value)
		if duplicate := byName[fieldSpec.Name]; duplicate != nil {
			*duplicate = field
		} else {
			byName[fieldSpec.Name], fields = &field, append(fields, &field)
		}
	}
	if errs == nil {
		c.Fields = fields
	}
	return errors.Join(errs...)
}

// Resolve returns value, after applying AutoFill, if it is one of Enums
// and matches every rule. The rules also apply to an empty value.
func (s FieldSpec) Resolve(value string) (string, error) {
	value, err := s.applyAutoFill(value)
	if err == nil {
		err = s.checkValue(value)
	}
	if err != nil {
		return "", fmt.Errorf("setting %q: %w", s.Name, err)
	}
	return value, nil
}

func (s FieldSpec) applyAutoFill(value string) (string, error) {
	switch s.AutoFill {
	case "":
	case AutoFillDefault:
		if value = s.DefaultValue; value == "" {
			return "", errors.New("auto_fill is defval, but default_value is empty")
		}
	case AutoFillHex32:
		if len(value) < 32 {
			value = hex.EncodeToString(generateRandomBytes(16))
		}
	case AutoFillBase64:
		if len(value) < 44 {
			value = base64.StdEncoding.EncodeToString(generateRandomBytes(36))
		}
	default:
		return "", fmt.Errorf("auto_fill %q must be %s, %s or %s", s.AutoFill, AutoFillDefault, AutoFillHex32, AutoFillBase64)
	}
	return value, nil
}

func generateRandomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b) // documented never to fail
	return b
}

func (s FieldSpec) checkValue(value string) error {
	isSelected := func(c *FieldChoice) bool { return c != nil && c.Key == value }
	if s.Type == FieldSelect && value != "" && len(s.Enums) > 0 && !slices.ContainsFunc(s.Enums, isSelected) {
		return errors.New("value is not one of enums")
	}
	for _, rule := range s.Validates {
		if rule == nil {
			continue
		}
		// Specs written for inapi, which reads only Name, have the expression there.
		pattern, err := regexp.Compile(cmp.Or(rule.Expr, rule.Name))
		if err != nil {
			return fmt.Errorf("rule is not a regular expression: %w", err)
		}
		if !pattern.MatchString(value) {
			return errors.New(cmp.Or(rule.Hint, "value must match "+pattern.String()))
		}
	}
	return nil
}
