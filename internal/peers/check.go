package peers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"reflect"
)

// Check returns an error unless every peer's result equals ours as JSON. Call it
// before anything else runs the case: only an implementation's first result must be equal.
func (c Case) Check() error {
	if len(c.Peers) == 0 {
		if err := c.Subject.Run(); err != nil {
			return fmt.Errorf("%s: %w", c.Name(), err)
		}
		return nil
	}
	var expected []byte
	for i, implementation := range c.Implementations() {
		actual, err := implementation.Result()
		switch {
		case err != nil:
			return fmt.Errorf("%s: %s: %w", c.Name(), implementation.Name, err)
		case i == 0:
			expected = bytes.Clone(actual)
		case !equalJSON(expected, actual):
			return fmt.Errorf("%s: the results of %s and %s differ", c.Name(), c.Subject.Name, implementation.Name)
		}
	}
	return nil
}

// equalJSON decodes with encoding/json, so that the check is independent of fleetspec.
func equalJSON(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return json.Valid(a)
	}
	x, xErr := decodeExactly(a)
	y, yErr := decodeExactly(b)
	return xErr == nil && yErr == nil && reflect.DeepEqual(x, y)
}

func decodeExactly(data []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return normalizeNumbers(value), err
}

// normalizeNumbers respells each number in value as an exact fraction, so that 2.0 equals 2
// and integers that round to the same float64 differ.
func normalizeNumbers(value any) any {
	switch value := value.(type) {
	case json.Number:
		if exact, ok := new(big.Rat).SetString(string(value)); ok {
			return json.Number(exact.RatString())
		}
	case object:
		for key, member := range value {
			value[key] = normalizeNumbers(member)
		}
	case []any:
		for i, element := range value {
			value[i] = normalizeNumbers(element)
		}
	}
	return value
}
