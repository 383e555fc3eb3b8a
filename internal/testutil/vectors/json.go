package vectors

import (
	"encoding/json"
	"testing"
)

// Decode returns the value of a test's JSON literal, as encoding/json reads it.
func Decode[T any](t testing.TB, text string) *T {
	t.Helper()
	v := new(T)
	if err := json.Unmarshal([]byte(text), v); err != nil {
		t.Fatal(err)
	}
	return v
}

// Encode returns what encoding/json writes for v.
func Encode[T any](t testing.TB, v T) string {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
