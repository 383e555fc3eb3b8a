package jsonvalue

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"errors"
	"math"
	"strconv"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// Marshal is json.Marshal under this package's rules: it accepts YAML's maps, and
// an invalid value is an error with its path.
func Marshal(v any) ([]byte, error) {
	if err := checkValue(v, 0); err != nil {
		return nil, err
	}
	if text, err := json.Marshal(v); err == nil {
		return text, nil
	}
	v, err := Copy(v, 0)
	if err != nil {
		return nil, err
	}
	return json.Marshal(v)
}

// MarshalUnescaped is json.Marshal without its escapes for HTML.
func MarshalUnescaped(v any) ([]byte, error) {
	var text bytes.Buffer
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// EncodeObject implements MarshalJSONTo with encoding/json's semantics. By default
// json/v2 writes a nil list as [], which means "remove all", not "leave unchanged".
func EncodeObject(enc *jsontext.Encoder, document map[string]any) error {
	if legacy, _ := jsonv2.GetOption(enc.Options(), json.CallMethodsWithLegacySemantics); legacy {
		return errors.ErrUnsupported // selects the default encoding, which has those semantics
	}
	return jsonv2.MarshalEncode(enc, document, json.DefaultOptionsV1())
}

// checkValue returns the error that Copy would.
func checkValue(v any, depth int) error {
	v, err := Shallow(v, depth)
	if err != nil {
		return err
	}
	switch v := v.(type) {
	case string:
		return CheckText(v)
	case map[string]any:
		for key, item := range v {
			if err = CheckText(key); err == nil {
				err = checkValue(item, depth+1)
			}
			if err != nil {
				return AtKey(key, err)
			}
		}
	case []any:
		for i, item := range v {
			if err = checkValue(item, depth+1); err != nil {
				return AtIndex(i, err)
			}
		}
	}
	return nil
}

var errYAMLNumber = errors.New("YAML libraries cannot represent a number beyond 64 bits")

// ForYAML returns a plain copy of v with integral numbers as integers. YAML
// libraries would write json.Number as a string and a million as 1e+06.
func ForYAML(v any) (any, error) {
	v, err := Copy(v, 0)
	if err != nil {
		return nil, err
	}
	return convertIntegers(v)
}

func convertIntegers(v any) (_ any, err error) {
	switch t := v.(type) {
	case float64:
		if t == math.Trunc(t) && math.Abs(t) <= jsonscan.MaxExact {
			return int64(t), nil
		}
	case json.Number:
		if n, err := t.Int64(); err == nil {
			return n, nil
		}
		if n, err := strconv.ParseUint(t.String(), 10, 64); err == nil {
			return n, nil
		}
		if f, err := t.Float64(); err == nil && (jsonscan.Number{Float: f}).Equal(jsonscan.Number{Text: []byte(t)}) {
			return f, nil
		}
		return nil, errYAMLNumber
	case map[string]any:
		for key, item := range t {
			if t[key], err = convertIntegers(item); err != nil {
				return nil, AtKey(key, err)
			}
		}
	case []any:
		for i, item := range t {
			if t[i], err = convertIntegers(item); err != nil {
				return nil, AtIndex(i, err)
			}
		}
	}
	return v, nil
}
