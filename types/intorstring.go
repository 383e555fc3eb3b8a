package types

import (
	"encoding/json"
	"errors"
	"strconv"
)

// IntOrString is a port number or name. In JSON it is a bare number or string.
type IntOrString struct {
	Type   IntOrStringType // selects IntVal or StrVal
	IntVal int32
	StrVal string
}

// IntOrStringType identifies the form of an IntOrString.
type IntOrStringType int64

// The forms of an IntOrString.
const (
	IntType IntOrStringType = iota
	StringType
)

// FromInt32 returns a port number.
func FromInt32(n int32) IntOrString { return IntOrString{IntVal: n} }

// FromString returns a port name.
func FromString(s string) IntOrString { return IntOrString{Type: StringType, StrVal: s} }

// String returns the name, or the number in digits.
func (v IntOrString) String() string {
	if v.Type == StringType {
		return v.StrVal
	}
	return strconv.Itoa(int(v.IntVal))
}

// IntValue returns the number, or the name parsed as a decimal integer, which is 0
// if the name is not one.
func (v IntOrString) IntValue() int {
	if v.Type == StringType {
		n, _ := strconv.Atoi(v.StrVal) // the inherited signature has no error
		return n
	}
	return int(v.IntVal)
}

// MarshalJSON writes a bare number or string.
func (v IntOrString) MarshalJSON() ([]byte, error) {
	switch v.Type {
	case IntType:
		return json.Marshal(v.IntVal)
	case StringType:
		return json.Marshal(v.StrVal)
	}
	return nil, errors.New("IntOrString.Type is neither IntType nor StringType")
}

// UnmarshalJSON reads a bare number or string. Null changes nothing.
func (v *IntOrString) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	var decoded IntOrString
	var err error
	if len(data) > 0 && data[0] == '"' {
		decoded.Type, err = StringType, Unmarshal(data, &decoded.StrVal)
	} else {
		err = Unmarshal(data, &decoded.IntVal)
	}
	if err == nil {
		*v = decoded
	}
	return err
}
