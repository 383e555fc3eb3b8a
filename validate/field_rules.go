package validate

import (
	"errors"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/quantity"
)

// A rule checks a field, or a whole struct. Error paths are relative to that value.
type rule func(reflect.Value) Errors

// newFieldRules returns the rules by tag.
func newFieldRules() map[string]rule {
	rules := map[string]rule{
		"validLabels": newMapRule(checkLabel),
		"quantity":    newRule(checkQuantity),
		"quantities":  newMapRule(func(_, value string) Errors { return checkQuantity(value) }),
		"readings":    newMapRule(checkUsage),
		"portNumber":  checkPortField,
		"portOrName":  newRule(checkPortOrName),
		"configFiles": newMapRule(checkConfigFile),
		"secretFiles": newMapRule(func(key string, _ []byte) Errors { return checkFileKey(key) }),
		"nonzero":     checkNonZero,
		// go-playground fails a nil pointer before it calls a rule.
		"nonnil": func(reflect.Value) Errors { return nil },
	}
	for pattern, patternSpec := range patternSpecs {
		rules[string(pattern)] = newRule(patternSpec.check)
	}
	rules["res_name"], rules["svc_name"], rules["label"] = rules[string(ResourceName)], rules[string(ServiceName)], rules["validLabels"]
	return rules
}

// newRule returns a rule for fields of type T, or of a type defined as T.
func newRule[T any](check func(T) Errors) rule {
	expected := reflect.TypeFor[T]()
	return func(field reflect.Value) Errors {
		if field.Type() != expected {
			if field.Kind() != expected.Kind() || !field.CanConvert(expected) {
				return newTypeError(expected.String())
			}
			field = field.Convert(expected)
		}
		value, _ := reflect.TypeAssert[T](field)
		return check(value)
	}
}

func newMapRule[V any](check func(key string, value V) Errors) rule {
	return newRule(func(entries map[string]V) (errs Errors) {
		for key, value := range entries {
			errs = append(errs, prefixWithKey(key, check(key, value))...)
		}
		return errs
	})
}

func newTypeError(expected string) Errors {
	return newErrors(Invalid, "must be of type "+expected+" for the rule in its validate tag")
}

const quantityMessage = "must be a quantity, such as 2, 250m or 1.5Gi"

func checkQuantity(s string) Errors {
	switch n, err := quantity.Value(s); {
	case errors.Is(err, quantity.ErrSyntax):
		return newErrors(Invalid, quantityMessage)
	case err != nil || n < 0:
		return newErrors(OutOfRange, "must be at least 0 and less than 8Ei")
	}
	return nil
}

// checkUsage ignores resources other than cpu and memory, as Node.View does.
func checkUsage(resource, value string) Errors {
	if (resource == "cpu" || resource == "memory") && !quantity.Valid(value) {
		return newErrors(Invalid, quantityMessage)
	}
	return nil
}

func checkPortField(field reflect.Value) Errors {
	switch {
	case field.CanInt():
		return checkPort(field.Int())
	case field.CanUint():
		return checkPort(field.Uint())
	}
	return newTypeError("integer")
}

func checkPort[N int | int32 | int64 | uint16 | uint32 | uint64](n N) Errors {
	if n < 1 || n > math.MaxUint16 {
		return newErrors(OutOfRange, "must be a port number from 1 to 65535")
	}
	return nil
}

func checkPortOrName(v types.IntOrString) Errors {
	if v.Type != types.StringType {
		return checkPort(v.IntVal)
	}
	// A quoted number is a common spelling in YAML and web forms.
	if v.StrVal != "" && digits.containsAll(v.StrVal) {
		n, _ := strconv.ParseUint(v.StrVal, 10, 64) // an overflow returns the maximum, which checkPort rejects
		return checkPort(n)
	}
	return PortName.check(v.StrVal)
}

// checkFileKey checks a key that an agent joins to a directory of the node.
func checkFileKey(key string) Errors {
	if !isFileName(key) {
		return newErrors(Invalid, "the key must "+patternSpecs[FileName].expected)
	}
	return nil
}

func checkConfigFile(key, content string) Errors {
	name, isObject := strings.CutPrefix(key, types.PrefixConfigObject)
	errs := checkFileKey(name)
	if isObject {
		var object types.LazyValue
		object.SetJSON([]byte(content))
		errs = append(errs, checkContent[types.ConfigurationObject](object, nil)...)
	} else if !utf8.ValidString(content) {
		errs = append(errs, newErrors(Invalid, messageInvalidText)...)
	}
	return errs
}

func checkNonZero(field reflect.Value) Errors {
	empty := field.IsZero()
	switch field.Kind() {
	case reflect.Slice, reflect.Map, reflect.Array:
		empty = field.Len() == 0
	case reflect.Struct:
		empty = false
	}
	if empty {
		return newErrors(Required, requiredMessage)
	}
	return nil
}
