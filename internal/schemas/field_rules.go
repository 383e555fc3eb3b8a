package main

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/validate"
)

// omittedRules are the rules of `rules:` tags that JSON Schema cannot express.
// docs/schemas.md names each.
var omittedRules = []string{"gtefield"}

// applyRulesTag restricts s by the `rules:` tag of field, and reports whether the
// tag rejects the field's zero value. An unknown rule is an error.
func (b *builder) applyRulesTag(s *schema, field reflect.StructField) (rejectsZero bool, err error) {
	allowZero := false
	// A final dive leads to the elements' own schemas.
	for rule := range strings.SplitSeq(strings.TrimSuffix(field.Tag.Get("rules"), "dive"), ",") {
		name, parameter, _ := strings.Cut(rule, "=")
		switch {
		case name == "" || name == "-" || slices.Contains(omittedRules, name):
		case name == "omitempty":
			allowZero = true
		default:
			// With omitempty, the zero value of a pointer field is nil, not 0.
			ruleRejectsZero, err := b.applyRule(s, name, parameter, allowZero && field.Type.Kind() != reflect.Pointer)
			if err != nil {
				return false, err
			}
			rejectsZero = rejectsZero || ruleRejectsZero && !allowZero
		}
	}
	return rejectsZero, nil
}

func (b *builder) applyRule(s *schema, name, parameter string, allowZero bool) (rejectsZero bool, err error) {
	if format, found := stringFormats[validate.Pattern(name)]; found {
		format.applyTo(s, allowZero)
		return !validate.Pattern(name).Match(""), nil
	}
	switch {
	case name == "required" && s.Type == "string":
		s.MinLength = new(uint64(1))
		return true, nil
	case name == "required" && (s.Type == "array" || s.Ref != ""):
		return true, nil
	case name == "min" && s.Type == "array" && !allowZero:
		count, err := strconv.ParseUint(parameter, 10, 64)
		s.MinItems = &count
		return count > 0, err
	case name == "ip":
		s.AnyOf = []*schema{{Format: "ipv4"}, {Format: "ipv6"}}
		if allowZero {
			s.AnyOf = append(s.AnyOf, newEnumeration(""))
		}
		return true, nil
	case name == "min" && s.Type == "integer" && (parameter == "0" || !allowZero):
		s.Minimum = json.Number(parameter)
		return parameter != "0", nil
	case name == "max" && s.Type == "integer":
		s.Maximum = json.Number(parameter)
	case name == "oneof":
		return applyEnumeration(s, strings.Fields(parameter), allowZero), nil
	case name == "portNumber" || name == "portOrName":
		s.Minimum, s.Maximum = "1", toNumber(math.MaxUint16)
		if allowZero {
			s.Minimum = "0"
		}
		if name == "portOrName" {
			portOrNameFormat.applyTo(s, allowZero)
		}
		return true, nil
	case name == "quantity":
		b.applyQuantity(s, quantityFormat, allowZero)
		return true, nil
	case name == "quantities":
		b.applyQuantity(s.AdditionalProperties, quantityFormat, false)
	case name == "readings":
		s.PatternProperties = map[string]*schema{"^(cpu|memory)$": readingFormat.applyTo(&schema{Type: "string"}, false)}
	case name == "validLabels":
		s.PropertyNames = stringFormats[validate.LabelKey].applyTo(&schema{}, false)
		stringFormats[validate.LabelValue].applyTo(s.AdditionalProperties, false)
	case name == "secretFiles":
		s.PropertyNames = stringFormats[validate.FileName].applyTo(&schema{}, false)
	case name == "configFiles":
		format := stringFormats[validate.FileName]
		prefix := regexp.QuoteMeta(types.PrefixConfigObject)
		format.excluded += `|^` + prefix + `([/\\]|[A-Za-z]:|\.\.[/\\]|\.{0,2}$)`
		s.PropertyNames = format.applyTo(&schema{}, false)
	default:
		return false, fmt.Errorf("the rule %q has no schema: add it to applyRule or to omittedRules", name)
	}
	return false, nil
}

func applyEnumeration(s *schema, values []string, allowZero bool) (rejectsZero bool) {
	zero := ""
	if s.Type == "integer" {
		zero = "0"
	}
	rejectsZero = !slices.Contains(values, zero)
	if allowZero && rejectsZero {
		values = append(values, zero)
	}
	for _, value := range values {
		if s.Type == "integer" {
			s.Enum = append(s.Enum, json.Number(value))
		} else {
			s.Enum = append(s.Enum, value)
		}
	}
	return rejectsZero
}

func (b *builder) applyQuantity(s *schema, format stringFormat, allowEmpty bool) {
	format.applyTo(s, allowEmpty)
	if b.isYAML { // as in "cpu: 0.5"
		allowType(s, "number")
		s.Minimum = "0"
	}
}
