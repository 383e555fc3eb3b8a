package version

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// MaxPart is the largest number in a Spec.
const MaxPart = 99_999_999

// Spec is the version of an app spec. It is written as "1.2.3", as "1.2" for a
// whole series, or as "5" for 0.0.5. The zero value means no version.
type Spec struct {
	major, minor, patch uint32
	series              bool // the two-part form; patch is 0
}

// Major returns the first part.
func (s Spec) Major() uint32 { return s.major }

// Minor returns the second part.
func (s Spec) Minor() uint32 { return s.minor }

// Patch returns the third part, which is 0 for a series.
func (s Spec) Patch() uint32 { return s.patch }

// IsSeries reports whether s has the two-part form, whose text and key omit the patch.
// The form does not affect the order.
func (s Spec) IsSeries() bool { return s.series }

var (
	errSpecParts = errors.New("it has more than three parts")
	errSpecDigit = errors.New("each part must be digits")
	errSpecRange = fmt.Errorf("a part is above %d", MaxPart)
	errSpecZero  = errors.New("0.0.0 means no version")
)

// ParseSpec reads a valid Spec. Leading zeros are allowed.
func ParseSpec(s string) (Spec, error) {
	spec, err := parseSpec(s)
	if err != nil {
		return Spec{}, fmt.Errorf("%.64q is not a spec version such as 1.2.3, 1.2 or 5: %w", s, err)
	}
	return spec, nil
}

func parseSpec(s string) (Spec, error) {
	var parts [3]uint32
	count := 0
	for text := range strings.SplitSeq(s, ".") {
		switch n, err := strconv.ParseUint(text, 10, 32); {
		case count == len(parts):
			return Spec{}, errSpecParts
		case errors.Is(err, strconv.ErrSyntax):
			return Spec{}, errSpecDigit
		case n > MaxPart:
			return Spec{}, errSpecRange
		default:
			parts[count] = uint32(n)
			count++
		}
	}
	switch {
	case parts == [3]uint32{}:
		return Spec{}, errSpecZero
	case count == 1:
		return Spec{patch: parts[0]}, nil
	}
	return Spec{parts[0], parts[1], parts[2], count == 2}, nil
}

// Valid reports whether s is not the zero value.
func (s Spec) Valid() bool { return s != Spec{} }

// Compare returns -1, 0 or 1 if s is older than, equal to or newer than o.
func (s Spec) Compare(o Spec) int {
	return cmp.Or(cmp.Compare(s.major, o.major), cmp.Compare(s.minor, o.minor), cmp.Compare(s.patch, o.patch))
}

// String returns "1.2" for a series, "" for no version, and otherwise Full.
func (s Spec) String() string {
	switch {
	case !s.Valid():
		return ""
	case s.series:
		return s.MajorMinor()
	}
	return s.Full()
}

// Full returns all three parts, as in "1.2.0".
func (s Spec) Full() string { return s.MajorMinor() + "." + formatDecimal(s.patch) }

// MajorMinor returns the first two parts, as in "1.2".
func (s Spec) MajorMinor() string { return formatDecimal(s.major) + "." + formatDecimal(s.minor) }

func formatDecimal(n uint32) string { return strconv.FormatUint(uint64(n), 10) }

// FullKey returns each part as eight hex digits, joined by dots. Keys sort as
// text in version order.
func (s Spec) FullKey() string {
	key := []byte("00000000.00000000.00000000")
	for i, n := range [...]uint32{s.major, s.minor, s.patch} {
		for index := 9*i + 7; n > 0; index, n = index-1, n>>4 {
			key[index] = "0123456789abcdef"[n&15]
		}
	}
	return string(key)
}

// Key is FullKey without the patch for a series, which makes it the prefix of
// that series' keys. It is "" unless s is valid.
func (s Spec) Key() string {
	switch {
	case !s.Valid():
		return ""
	case s.series:
		return s.FullKey()[:len("00000000.00000000")]
	}
	return s.FullKey()
}

// IndexID returns the number that inapi orders versions by, if it fits. Order
// by Compare or Key instead: this number is the same for 0.0.99999999 and 0.1.0.
func (s Spec) IndexID() (id int64, ok bool) {
	upper := int64(s.major)*MaxPart + int64(s.minor)
	if upper > (math.MaxInt64-int64(s.patch))/MaxPart {
		return 0, false
	}
	return upper*MaxPart + int64(s.patch), true
}

// NextMajor returns the first version of the next major number.
func (s Spec) NextMajor() (Spec, error) {
	if s.major >= MaxPart {
		return s, fmt.Errorf("no version follows %s: %w", s, errSpecRange)
	}
	return Spec{major: s.major + 1, series: s.series}, nil
}

// NextMinor returns the first version of the next minor number. Past MaxPart it
// carries, as NextPatch does.
func (s Spec) NextMinor() (Spec, error) {
	if s.minor >= MaxPart {
		return s.NextMajor()
	}
	return Spec{major: s.major, minor: s.minor + 1, series: s.series}, nil
}

// NextPatch returns the next version, in three parts.
func (s Spec) NextPatch() (Spec, error) {
	if s.patch >= MaxPart {
		return s.NextMinor()
	}
	return Spec{major: s.major, minor: s.minor, patch: s.patch + 1}, nil
}

// MarshalText returns the result of String.
func (s Spec) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText is ParseSpec, except that "" is no version.
func (s *Spec) UnmarshalText(text []byte) error { return unmarshalText(s, allowEmpty(ParseSpec), text) }
