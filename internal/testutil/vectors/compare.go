package vectors

import (
	"bytes"
	"encoding/json"
	"testing"
)

// WithoutZeros decodes JSON, with exact numbers, and drops the members that
// hold a zero value. Two encodings of one struct may differ only in those.
func WithoutZeros(t testing.TB, text []byte) any {
	t.Helper()
	var v any
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	if err := dec.Decode(&v); err != nil {
		t.Fatal(err)
	}
	return pruneZeros(v)
}

func pruneZeros(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for key, item := range v {
			if v[key] = pruneZeros(item); v[key] == nil {
				delete(v, key)
			}
		}
		if len(v) == 0 {
			return nil
		}
	case []any:
		for i, item := range v {
			v[i] = pruneZeros(item)
		}
		if len(v) == 0 {
			return nil
		}
	default:
		if v == "" || v == false || v == json.Number("0") || v == "0001-01-01T00:00:00Z" {
			return nil
		}
	}
	return v
}
