package jsonscan

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
)

// MaxExact is the largest integer up to which float64 holds every integer.
const MaxExact = 1 << 53

func isDigit(c byte) bool { return c-'0' <= 9 }

// number validates the number at i.
func (s *Scanner) number(i int) int {
	data := s.Data
	if at(data, i) == '-' {
		i++
	}
	if at(data, i) == '0' {
		i++
	} else {
		i = s.digits(i)
	}
	if at(data, i) == '.' {
		i = s.digits(i + 1)
	}
	if at(data, i)|0x20 == 'e' {
		if c := at(data, i+1); c == '+' || c == '-' {
			i++
		}
		i = s.digits(i + 1)
	}
	return i
}

func (s *Scanner) digits(start int) int {
	data, i := s.Data, start
	for ; i >= 0 && i+8 <= len(data); i += 8 {
		w := binary.LittleEndian.Uint64(data[i:i+8]) ^ '0'*lowBits
		if w = (w + 0x76*lowBits | w) & (0x80 * lowBits); w != 0 { // bytes above 9
			i += bits.TrailingZeros64(w) >> 3
			break
		}
	}
	for isDigit(at(data, i)) {
		i++
	}
	if i == start {
		return s.fail(i, errDigit)
	}
	return i
}

// IsNumber reports whether text is exactly one JSON number.
func IsNumber(text string) bool {
	s := Scanner{Data: []byte(text)}
	return s.number(0) == len(text)
}

// Number is the value of a JSON number: Float, unless Text is set because
// the number is an integer in digits beyond MaxExact or too large for float64.
type Number struct {
	Float float64
	Text  []byte
}

// ParseNumber reads a validated number. The result may point into text.
func ParseNumber(text []byte) Number {
	digits, sign := text, 1.0
	if text[0] == '-' {
		digits, sign = text[1:], -1
	}
	var n uint64
	point := 0
	for i, c := range digits {
		switch {
		case isDigit(c):
			n = min(n*10+uint64(c-'0'), MaxExact+1)
		case c == '.' && len(digits) <= len(powersOfTen):
			point = i
		default:
			return parseFloat(text)
		}
	}
	switch {
	case point > 0: // both operands are exact, so the quotient is correctly rounded
		return Number{Float: sign * float64(n) / powersOfTen[len(digits)-1-point]}
	case n > MaxExact:
		return Number{Text: text}
	}
	return Number{Float: sign * float64(n)}
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

func parseFloat(text []byte) Number {
	f, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return Number{Text: text}
	}
	return Number{Float: f}
}

// Equal compares by value. Beside an exact number, a float64 stands for the
// shortest decimal that identifies it, which is how JSON writes it.
func (n Number) Equal(o Number) bool {
	switch {
	case n.Text == nil && o.Text == nil:
		return n.Float == o.Float
	case string(n.Text) == string(o.Text):
		return true
	}
	var left, right [32]byte
	return decimalOf(n.text(left[:0])) == decimalOf(o.text(right[:0]))
}

func (n Number) text(buf []byte) string {
	if n.Text != nil {
		return string(n.Text)
	}
	return string(strconv.AppendFloat(buf, n.Float, 'e', -1, 64))
}

// decimal is the canonical form of a non-zero number: 0.digits times ten to the
// power of exponent.
type decimal struct {
	negative bool
	digits   string
	exponent int64
	// An exponent too long for arithmetic is compared as text, which keeps
	// the cost linear and can only err towards "different".
	longExponent string
}

func decimalOf(text string) (d decimal) {
	text, d.negative = strings.CutPrefix(text, "-")
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		var err error
		if d.exponent, err = strconv.ParseInt(text[e+1:], 10, 62); err != nil {
			d.longExponent = text[e+1:]
		}
		text = text[:e]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	d.exponent += int64(len(digits) - len(fraction))
	d.digits = strings.TrimRight(digits, "0")
	return d
}

// String returns a text that equal numbers share, unless they are too large for
// float64 and spelled differently.
func (n Number) String() string {
	if n.Text != nil {
		return string(n.Text)
	}
	return strconv.FormatFloat(n.Float+0, 'f', -1, 64) // adding 0 turns -0 into 0
}
