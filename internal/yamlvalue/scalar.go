// Package yamlvalue helps to implement UnmarshalYAML(func(any) error), the form
// that yaml.v2, yaml.v3 and goccy/go-yaml all call, without importing any of them.
package yamlvalue

import (
	"encoding"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
)

// The errors of the libraries quote the value, which may be a secret.
var (
	errNotString = errors.New("expected a string")
	errNotBytes  = errors.New("expected base64 text or a list of integers from 0 to 255")
)

// sourceText receives the source of a scalar that resolves to a number or boolean.
type sourceText struct{ text string }

func (s *sourceText) UnmarshalText(text []byte) error {
	s.text = string(text)
	return nil
}

// UnmarshalYAML is for goccy/go-yaml, which passes UnmarshalText the resolved value. The
// source may have an anchor, a tag and comments around the scalar.
func (s *sourceText) UnmarshalYAML(source []byte) error {
	for line := range strings.Lines(string(source)) {
		for word := range strings.FieldsSeq(line) {
			if word[0] == '#' {
				break
			}
			s.text = strings.Trim(word, `"'`)
		}
	}
	return nil
}

// DecodeString reads a scalar with its spelling, so 1.10 is "1.10". Null changes nothing.
func DecodeString[S ~string](decode func(any) error, target *S) error {
	var resolved any
	if decode(&resolved) != nil {
		return errNotString
	}
	switch resolved := resolved.(type) {
	case nil:
	case string:
		*target = S(resolved)
	case []byte:
		*target = S(resolved)
	case []any, map[string]any, map[any]any:
		return errNotString
	default:
		var source sourceText
		if decode(&source) != nil {
			return errNotString
		}
		*target = S(source.text)
	}
	return nil
}

// DecodeText passes the result of [DecodeString] to target.
func DecodeText(decode func(any) error, target encoding.TextUnmarshaler) error {
	var text string
	if err := DecodeString(decode, &text); err != nil {
		return err
	}
	return target.UnmarshalText([]byte(text))
}

// DecodeBytes reads base64 text, a !!binary scalar or a list of integers.
func DecodeBytes(decode func(any) error, target *[]byte) error {
	var resolved any
	if decode(&resolved) != nil {
		return errNotBytes
	}
	switch resolved := resolved.(type) {
	case nil:
		return nil
	case []byte:
		*target = resolved
		return nil
	case []any:
		isFloat := func(element any) bool { _, ok := element.(float64); return ok } // the libraries truncate it
		if slices.ContainsFunc(resolved, isFloat) || decode(target) != nil {
			return errNotBytes
		}
		return nil
	}
	var text string
	if DecodeString(decode, &text) != nil {
		return errNotBytes
	}
	// yaml.v2 and yaml.v3 have decoded a !!binary scalar already, and expose its tag only in a type error.
	if err := decode(new([]int)); err != nil && strings.Contains(err.Error(), "cannot unmarshal !!binary") {
		*target = []byte(text)
		return nil
	}
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return errNotBytes
	}
	*target = data
	return nil
}
