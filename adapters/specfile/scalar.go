package specfile

import (
	"encoding/base64"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/validate"
)

func (d *decoder) decodeScalar(n *node, v reflect.Value) {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(d.decodeString(n))
	case v.Kind() == reflect.Bool:
		v.SetBool(d.decodeBool(n))
	case v.CanInt() || v.CanUint() || v.CanFloat():
		d.decodeNumber(n, v)
	default:
		d.fail(n, WrongType, "cannot decode into "+v.Type().String())
	}
}

func (d *decoder) decodeString(n *node) string {
	if n.isScalar() {
		return n.text
	}
	if n.kind != binaryKind {
		d.failType(n, "a string")
		return ""
	}
	data, _ := d.decodeBase64(n)
	if !utf8.Valid(data) {
		d.fail(n, validate.Invalid, "expected a string, found binary data that is not UTF-8")
	}
	return string(data)
}

func (d *decoder) decodeBool(n *node) bool {
	if n.kind == plainKind {
		switch strings.ToLower(n.text) {
		case "true", "yes", "on":
			return true
		case "false", "no", "off":
			return false
		}
	}
	d.failType(n, "true or false")
	return false
}

func (d *decoder) decodeNumber(n *node, v reflect.Value) {
	expected, number := "an integer", ""
	if v.CanFloat() {
		expected = "a number"
	}
	var err error
	if n.kind == plainKind && !strings.HasPrefix(n.text, "_") {
		// For a numeric field, 1_000 cannot be a string.
		if number, err = normalizeNumber(strings.ReplaceAll(n.text, "_", "")); err != nil {
			d.fail(n, validate.Invalid, err.Error())
			return
		}
	}
	if number == "" {
		d.failType(n, expected)
		return
	}
	if !v.CanFloat() {
		if number = formatInteger(number); number == "" {
			d.fail(n, WrongType, "expected an integer, found a fraction")
			return
		}
	}
	if setNumber(v, number) != nil {
		d.fail(n, validate.OutOfRange, "the number is out of range for "+v.Kind().String())
	}
}

func setNumber(v reflect.Value, number string) error {
	switch bits := v.Type().Bits(); {
	case v.CanInt():
		value, err := strconv.ParseInt(number, 10, bits)
		v.SetInt(value)
		return err
	case v.CanUint():
		value, err := strconv.ParseUint(number, 10, bits)
		v.SetUint(value)
		return err
	default:
		value, err := strconv.ParseFloat(number, bits)
		v.SetFloat(value)
		return err
	}
}

// decodeDuration reads text such as "1m30s", or nanoseconds. In YAML, a small bare
// number is more likely meant as seconds or milliseconds.
func (d *decoder) decodeDuration(n *node, v reflect.Value) {
	if duration, err := time.ParseDuration(n.text); err == nil && n.isScalar() {
		v.SetInt(int64(duration))
		return
	}
	if number, _ := normalizeNumber(n.text); n.kind == plainKind && number != "" {
		if d.decodeNumber(n, v); n.failed || d.format == jsonFormat || time.Duration(v.Int()).Abs() >= time.Second {
			return
		}
	}
	d.fail(n, validate.Invalid, "expected a duration with a unit, such as 30s or 1h30m")
}

func (d *decoder) decodeBase64(n *node) (data []byte, ok bool) {
	if !n.isScalar() && n.kind != binaryKind {
		d.failType(n, "a base64 string")
		return nil, false
	}
	text := n.text
	if n.kind == binaryKind {
		text = strings.ReplaceAll(text, " ", "") // from folded lines
	}
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		d.fail(n, validate.Invalid, "expected base64 (standard alphabet, with padding)")
	}
	return data, err == nil
}

// decodeQuoted decodes the string n into a field with the JSON option "string".
func (d *decoder) decodeQuoted(n *node, v reflect.Value, p *plan) {
	target := v.Type()
	if target.Kind() == reflect.Pointer {
		target = target.Elem()
	}
	switch kind := target.Kind(); {
	case getPlan(target).hasMethod:
	case reflect.Bool <= kind && kind <= reflect.Float64:
		n.kind = plainKind
	case kind == reflect.String && d.format == jsonFormat:
		if json.Unmarshal([]byte(n.text), &n.text) != nil {
			d.fail(n, validate.Invalid, "expected a string that contains a JSON string")
			return
		}
	}
	d.decode(n, v, p)
}

// decodeUntyped returns what types.Unmarshal stores in an any. With literalNumbers,
// every number is a json.Number.
func (d *decoder) decodeUntyped(n *node, literalNumbers bool) any {
	switch n.kind {
	case nullKind:
		return nil
	case invalidKind:
		d.fail(n, Syntax, n.text)
		return nil
	case mappingKind:
		object := make(map[string]any, len(n.children))
		d.visitMembers(n, func(member *node) { object[member.key] = d.decodeUntyped(member, literalNumbers) })
		return object
	case listKind:
		list := make([]any, len(n.children))
		for i := range list {
			d.push(step{index: i})
			list[i] = d.decodeUntyped(&n.children[i], literalNumbers)
			d.pop()
		}
		return list
	case plainKind:
		if isBoolean(n.text) {
			return d.decodeBool(n)
		}
		number, err := normalizeNumber(n.text)
		if err != nil {
			d.fail(n, validate.Invalid, err.Error())
		} else if number != "" {
			value, _ := jsonvalue.Decode([]byte(number), jsonvalue.Numbers(literalNumbers)) // number is valid JSON
			return value
		}
	}
	return d.decodeString(n)
}
