// Package quantity parses Kubernetes quantities, such as "250m", "1.5Gi" and
// "12e6", as integers.
//
// A quantity is an optional sign, a decimal number with at least one digit, and
// at most one suffix:
//
//	n u m k M G T P E    powers of 1000
//	Ki Mi Gi Ti Pi Ei    powers of 1024
//	e3 E-2 e+10          a power of 10
//
// Results are exact for any number of digits. Time is linear in the length of
// the text, regardless of the exponent, and nothing is allocated. Errors do not quote
// the text, so they are safe to log; the caller adds the field path.
package quantity

import "errors"

var (
	// ErrSyntax is the error for text that is not a quantity.
	ErrSyntax = errors.New("not a quantity: expected a number and an optional suffix, such as 2, 250m, 1.5Gi or 1e6")
	// ErrRange is the error for a result that an int64 cannot hold.
	ErrRange = errors.New("quantity does not fit in 64 bits")
)

// Value returns s in whole units, rounded away from zero: "1.5Ki" is 1536 and
// "250m" is 1. The error is [ErrSyntax] or [ErrRange].
func Value(s string) (int64, error) { return parseScaled(s, 0) }

// Milli returns s in thousandths, rounded away from zero: "0.25" is 250 and
// "1n" is 1. The error is [ErrSyntax] or [ErrRange].
func Milli(s string) (int64, error) { return parseScaled(s, 3) }

// Valid reports whether s has the syntax of a quantity, regardless of its range.
func Valid(s string) bool {
	_, err := Value(s)
	return !errors.Is(err, ErrSyntax)
}
