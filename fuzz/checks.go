package fuzz

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"github.com/fleetspec/fleetspec/internal/clone"
)

// CheckRoundTrip returns an error unless what v points to is equal after a round trip
// through codec, encodes to the same bytes again, and neither the value nor the bytes
// are modified or retained. Exported fields count; nil equals empty, and
// what is in an interface is compared as JSON.
func CheckRoundTrip[P any](v P, codec Codec) error {
	t := reflect.TypeOf(v)
	if t == nil || t.Kind() != reflect.Pointer {
		return fmt.Errorf("a round trip needs a pointer, not %T", v)
	}
	before := clone.Of(v)
	data, err := codec.Marshal(v)
	if err != nil {
		return fmt.Errorf("encoding %v: %w", t, err)
	}
	if err := compare(comparison{exact: true}, before, v); err != nil {
		return fmt.Errorf("encoding changed the %v: %w", t, err)
	}
	input, decoded := bytes.Clone(data), reflect.New(t.Elem()).Interface().(P)
	if err := codec.Unmarshal(input, decoded); err != nil {
		return fmt.Errorf("decoding %v: %w", t, err)
	}
	if !bytes.Equal(input, data) {
		return fmt.Errorf("decoding %v changed its input", t)
	}
	clear(input) // detects a decoded value that aliases input
	if err := compare(comparison{}, v, decoded); err != nil {
		return fmt.Errorf("after a round trip of %v: %w", t, err)
	}
	if again, err := codec.Marshal(decoded); err != nil || !bytes.Equal(again, data) {
		return errors.Join(fmt.Errorf("%v does not encode to the same bytes twice", t), err)
	}
	return nil
}

// CheckClone returns an error unless cloneOf(v) equals v and shares no memory
// with it through exported fields.
func CheckClone[T any](v T, cloneOf func(T) T) error {
	if err := compare(comparison{exact: true, disjoint: true}, v, cloneOf(v)); err != nil {
		return fmt.Errorf("the clone of a %T: %w", v, err)
	}
	return nil
}
