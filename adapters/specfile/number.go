package specfile

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// maxConvertedLength bounds the numbers that math/big converts, which takes superlinear time.
const maxConvertedLength = 1024

var (
	decimalPattern  = regexp.MustCompile(`^([-+]?)([0-9]*)(?:\.([0-9]*))?([eE][-+]?[0-9]+)?$`)
	prefixedPattern = regexp.MustCompile(`^[-+]?0(?:x[0-9a-fA-F]+|o[0-7]+|b[01]+)$`)
	infinityPattern = regexp.MustCompile(`^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$`)

	errLeadingZero = errors.New("a number with a leading zero is ambiguous; remove the zero for decimal, write 0o for octal, or quote a string")
	errUnderscore  = errors.New("a number with underscores is ambiguous; remove them, or quote a string")
	errNotFinite   = errors.New("infinity and NaN have no JSON form")
	errTooLong     = errors.New("write a number of this length in decimal")
)

func isBoolean(text string) bool {
	switch text {
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return true
	}
	return false
}

// normalizeNumber returns the JSON spelling of the YAML number in text, or "" if text
// is no number. It returns an error where versions of YAML disagree.
func normalizeNumber(text string) (string, error) {
	switch {
	case text == "" || !strings.ContainsRune("+-.0123456789", rune(text[0])):
		return "", nil
	case jsonscan.IsNumber(text):
		return text, nil
	case strings.Contains(text, "_"):
		if number, err := normalizeNumber(strings.ReplaceAll(text, "_", "")); number == "" && err == nil {
			return "", nil
		}
		return "", errUnderscore
	case infinityPattern.MatchString(text):
		return "", errNotFinite
	case prefixedPattern.MatchString(text):
		if len(text) > maxConvertedLength {
			return "", errTooLong
		}
		number, _ := new(big.Int).SetString(text, 0)
		return number.String(), nil
	}
	parts := decimalPattern.FindStringSubmatch(text)
	if parts == nil || parts[2]+parts[3] == "" {
		return "", nil
	}
	sign, integer, fraction, exponent := strings.TrimPrefix(parts[1], "+"), parts[2], parts[3], parts[4]
	if len(integer) > 1 && integer[0] == '0' {
		return "", errLeadingZero
	}
	if fraction != "" {
		fraction = "." + fraction
	}
	return sign + cmp.Or(integer, "0") + fraction + exponent, nil
}

// formatInteger returns a JSON number in digits, or "" if it is no integer. A number
// beyond 64 bits gives some other such number.
func formatInteger(number string) string {
	if !strings.ContainsAny(number, ".eE") {
		return number
	}
	value, _ := strconv.ParseFloat(number, 64) // an overflow gives an infinity
	switch magnitude := math.Abs(value); {
	case magnitude > 1e20:
		return "100000000000000000000"
	case magnitude < 1:
		if mantissa, _, _ := strings.Cut(strings.ToLower(number), "e"); strings.Trim(mantissa, "-0.") == "" {
			return "0"
		}
	case len(number) <= maxConvertedLength:
		if exact, ok := new(big.Rat).SetString(number); ok && exact.IsInt() {
			return exact.Num().String()
		}
	}
	return ""
}
