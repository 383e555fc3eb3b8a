package quantity

import "math"

// maxFastPathDigits is the digit digitCount that fits in an int64 after scaling by 1000.
const maxFastPathDigits = 15

// parseScaled returns s × 10^scale, rounded away from zero, for a scale of 0 or 3. It
// passes the parts of the number individually, which keeps them in registers.
func parseScaled(s string, scale int64) (int64, error) {
	negative, s := cutSign(s)
	point, mantissa := readDigits(s, 0, 0)
	if point > 0 && point <= maxFastPathDigits && !negative {
		// The common forms need no overflow check, and divide by a constant.
		switch rest := s[point:]; {
		case rest == "":
			return int64(mantissa * powersOf10[scale]), nil
		case rest == "m" && scale == 3:
			return int64(mantissa), nil
		case rest == "n" && scale == 3:
			return int64((mantissa + 1e6 - 1) / 1e6), nil
		}
	}
	start, end := point, point // of the fraction
	if point < len(s) && s[point] == '.' {
		start++
		end, mantissa = readDigits(s, start, mantissa)
	}
	exp10, exp2, ok := parseUnit(s[end:])
	if !ok {
		exp10, ok = parseExponent(s[end:])
	}
	digitCount := point + end - start
	if !ok || digitCount == 0 {
		return 0, ErrSyntax
	}

	exp10 += scale
	magnitude, ok := ceilUint64(mantissa, exp10-int64(end-start), exp2)
	if !ok || digitCount > maxUint64Digits {
		magnitude, ok = decimal{s[:point], s[start:end]}.ceil(exp10, exp2)
	}
	switch {
	case ok && negative && magnitude <= -math.MinInt64:
		return int64(-magnitude), nil
	case ok && magnitude <= math.MaxInt64:
		return int64(magnitude), nil
	}
	return 0, ErrRange
}

// readDigits appends the digits at s[start:] to mantissa, which may overflow.
func readDigits(s string, start int, mantissa uint64) (end int, _ uint64) {
	for end = start; uint(end) < uint(len(s)) && s[end]-'0' <= 9; end++ {
		mantissa = mantissa*10 + uint64(s[end]-'0')
	}
	return end, mantissa
}

func cutSign(s string) (negative bool, rest string) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[0] == '-', s[1:]
	}
	return false, s
}

// The exponents of the suffixes, by first letter; 0 marks no suffix.
var (
	decimalSuffix = [256]int8{'n': -9, 'u': -6, 'm': -3, 'k': 3, 'M': 6, 'G': 9, 'T': 12, 'P': 15, 'E': 18}
	binarySuffix  = [256]uint8{'K': 10, 'M': 20, 'G': 30, 'T': 40, 'P': 50, 'E': 60}
)

// parseUnit parses a suffix that is empty or denotes 10^exp10 or 2^exp2.
func parseUnit(s string) (exp10 int64, exp2 uint, ok bool) {
	switch {
	case len(s) == 1:
		exp10 = int64(decimalSuffix[s[0]])
	case len(s) == 2 && s[1] == 'i':
		exp2 = uint(binarySuffix[s[0]])
	}
	return exp10, exp2, s == "" || exp10 != 0 || exp2 != 0
}

// maxExponent is the value at which a parsed exponent saturates. No string has
// enough digits to offset it, so the result equals that of the exact exponent.
const maxExponent = 1 << 58

// parseExponent parses a suffix such as "e-3".
func parseExponent(s string) (exp10 int64, ok bool) {
	if s == "" || s[0] != 'e' && s[0] != 'E' {
		return 0, false
	}
	negative, s := cutSign(s[1:])
	for i := range len(s) {
		digit := s[i] - '0'
		if digit > 9 {
			return 0, false
		}
		exp10 = min(exp10*10+int64(digit), maxExponent)
	}
	if negative {
		exp10 = -exp10
	}
	return exp10, s != ""
}
