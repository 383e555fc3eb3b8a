package types

import (
	"errors"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// ErrKeyNotFound is wrapped by the error of [Get] for an absent key.
var ErrKeyNotFound = errors.New("key not found")

// Unmarshal decodes JSON into v as encoding/json does, except that it
//
//   - keeps integers beyond 2^53 exact, as json.Number, wherever the target is any;
//   - ignores a byte order mark, and rejects invalid UTF-8 and nesting past 128 levels;
//   - leaves v unchanged after an error, except for unexported memory that a type's own
//     UnmarshalJSON writes to;
//   - reports the path of an error and never quotes a value.
func Unmarshal(data []byte, v any) error { return codec.Unmarshal(data, v, jsonvalue.PlainNumbers) }

// Get returns a copy of the value under key in a Desire, Report or Delta, as a
// T. It reads typed and decoded values alike. Null gives the zero T.
func Get[T any](doc map[string]any, key string) (T, error) {
	var out T
	err := ErrKeyNotFound
	if v, ok := doc[key]; ok {
		err = codec.Convert(v, &out)
	}
	if err != nil {
		return out, jsonvalue.AtKey(key, err)
	}
	return out, nil
}

// As returns a copy of the content of v, as a T. No content gives the zero T.
func As[T any](v LazyValue) (T, error) {
	var out T
	err := v.Unmarshal(&out)
	return out, err
}
