package jsonscan

import (
	"encoding/binary"
	"math/bits"
)

// SkipValid is Skip for text that is known to be valid. Within an object or array it
// reads eight bytes at a time, and stops only at delimiters and backslashes.
func (s *Scanner) SkipValid(i int) int {
	data := s.Data
	if data[i]|0x20 != '{' {
		return s.Skip(i, 0)
	}
	const highBits, sevenBits = 0x80 * lowBits, 0x7f * lowBits
	var quotes uint64 // has an odd number of bits inside a string
	for depth := 0; ; {
		var w uint64
		if i+8 <= len(data) {
			w = binary.LittleEndian.Uint64(data[i : i+8])
		} else {
			var tail [8]byte
			copy(tail[:], data[i:])
			w = binary.LittleEndian.Uint64(tail[:])
		}
		ascii, low := ^w&highBits, w&sevenBits
		isQuote := ascii &^ ((low ^ '"'*lowBits) + sevenBits)
		// Setting bit 5 maps [, \ and ] to {, | and }, which are 0x7b to 0x7d.
		low |= 0x20 * lowBits
		stops := ascii & (low + 5*lowBits) &^ (low + 2*lowBits)
		quotes ^= isQuote & (stops - 1) &^ stops // those before the first stop
		if stops == 0 {
			i += 8
			continue
		}
		i += bits.TrailingZeros64(stops)>>3 + 1
		switch c := data[i-1]; {
		case c == '\\':
			i++
		case bits.OnesCount64(quotes)&1 != 0:
		case c|0x20 == '{':
			depth++
		case depth == 1:
			return i
		default:
			depth--
		}
	}
}
