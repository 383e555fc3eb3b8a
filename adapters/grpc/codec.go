package fleetgrpc

//go:generate go run ./internal/codecgen

import (
	"fmt"
	"slices"
)

// MaxMessageElements is the limit on the nested messages, list items and map entries
// of a message, at all depths together. It bounds the memory that decoding allocates.
const MaxMessageElements = 1 << 20

// ErrTooManyElements is the error for a message that exceeds [MaxMessageElements].
var ErrTooManyElements = fmt.Errorf("more than %d nested messages, list items and map entries", MaxMessageElements)

// Marshal returns the protobuf form of m, with map entries in key order. A nil
// message is written as an empty one, also in a list or a map.
func Marshal[T Message](m *T) ([]byte, error) {
	e := encode(m)
	defer e.release()
	if e.err != nil {
		return nil, e.err
	}
	return slices.Clone(e.output), nil
}

// Unmarshal decodes a message, skipping unknown fields and those with the wrong wire
// type. The result shares no memory with data.
func Unmarshal[T Message](data []byte) (*T, error) {
	m := new(T)
	if err := decode(data, m); err != nil {
		return nil, err
	}
	return m, nil
}

func newUTF8Error(path string) error { return fmt.Errorf("field %s: invalid UTF-8", path) }
