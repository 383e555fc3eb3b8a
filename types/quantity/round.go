package quantity

import (
	"math"
	"math/bits"
)

// maxUint64Digits is the digit digitCount that always fits in a uint64.
const maxUint64Digits = 19

var powersOf10 = [maxUint64Digits + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// ceilUint64 returns mantissa × 10^exp10 × 2^exp2 rounded up, if each step of
// that fits in a uint64, as it does for the quantities that machines report.
func ceilUint64(mantissa uint64, exp10 int64, exp2 uint) (magnitude uint64, ok bool) {
	overflow, magnitude := bits.Mul64(mantissa, 1<<(exp2&63))
	if uint64(exp10) <= maxUint64Digits {
		high, low := bits.Mul64(magnitude, powersOf10[exp10])
		return low, overflow|high == 0
	}
	if uint64(-exp10) > maxUint64Digits {
		return 0, false
	}
	return (magnitude-1)/powersOf10[-exp10] + 1, overflow == 0 && magnitude > 0
}

// A decimal is the digits on each side of a point.
type decimal struct{ whole, fraction string }

// ceil returns n × 10^exp10 × 2^exp2 rounded up, digit by digit. It fails only
// if that is outside the range of int64.
func (n decimal) ceil(exp10 int64, exp2 uint) (magnitude uint64, ok bool) {
	digitCount := int64(len(n.whole) + len(n.fraction))
	point := int64(len(n.whole)) + exp10 // the index of the first digit after the shifted decimal point

	// The zeros after the last digit overflow a nonzero value within 19 iterations.
	for i := int64(0); i < point && (i < digitCount || magnitude != 0); i++ {
		if magnitude > math.MaxInt64/10 {
			return 0, false
		}
		magnitude = magnitude*10 + n.digitAt(i)
	}
	if magnitude > (1<<63)>>exp2 {
		return 0, false
	}

	// Long multiplication of the fraction by 2^exp2. The carry stays below
	// 2^exp2, so a column is below 10 × 2^60 and fits. The zeros before the first
	// digit reduce the carry to 0 within 19 iterations.
	var carry, remainders uint64
	for i := digitCount - 1; i >= point && (i >= 0 || carry != 0); i-- {
		column := n.digitAt(i)<<exp2 + carry
		carry = column / 10
		remainders |= column % 10
	}
	return magnitude<<exp2 + carry + min(remainders, 1), true
}

// digitAt returns the digit of n at index i, or 0 if i is out of range.
func (n decimal) digitAt(i int64) uint64 {
	switch j := i - int64(len(n.whole)); {
	case i < 0 || j >= int64(len(n.fraction)):
		return 0
	case j < 0:
		return uint64(n.whole[i] - '0')
	default:
		return uint64(n.fraction[j] - '0')
	}
}
