package cluster

import (
	"errors"
	"strconv"
	"time"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// Time is Unix milliseconds. Decoding also accepts the format that early releases
// stored, the UTC digits YYYYMMDDhhmmssmmm.
type Time int64

// Every stored calendar time is at least this, and no real Unix time is.
const minCalendarTime = 2000_01_01_00_00_00_111

var errInvalidTime = &jsonvalue.Error{Err: errors.New("expected Unix milliseconds or YYYYMMDDhhmmssmmm, as an integer")}

// TimeOf returns t, truncated to milliseconds.
func TimeOf(t time.Time) Time { return Time(t.UnixMilli()) }

// Time returns t in UTC.
func (t Time) Time() time.Time { return time.UnixMilli(int64(t)).UTC() }

// UnmarshalJSON reads either form. Null leaves t unchanged.
func (t *Time) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	n, err := strconv.ParseInt(string(data), 10, 64)
	if err != nil {
		return errInvalidTime
	}
	return t.setFromInteger(n)
}

// UnmarshalTOML reads either form, for BurntSushi/toml.
func (t *Time) UnmarshalTOML(value any) error {
	n, ok := value.(int64)
	if !ok {
		return errInvalidTime
	}
	return t.setFromInteger(n)
}

func (t *Time) setFromInteger(n int64) error {
	if n >= minCalendarTime {
		second, err := time.Parse("20060102150405", strconv.FormatInt(n/1000, 10))
		if err != nil {
			return errInvalidTime
		}
		n = second.UnixMilli() + n%1000
	}
	*t = Time(n)
	return nil
}
