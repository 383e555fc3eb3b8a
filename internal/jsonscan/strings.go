package jsonscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const lowBits = 0x0101010101010101

// skipPlainASCII skips, eight bytes at a time, ASCII that needs no escape. It may
// stop early within the last seven bytes of data.
func skipPlainASCII(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		w := binary.LittleEndian.Uint64(data[i : i+8])
		// Flipping bit 1 puts '"' right after the control characters, so one
		// subtraction finds both. Bytes past ASCII keep a high bit in one term.
		w = ((w ^ 2*lowBits) - 0x21*lowBits | (w ^ '\\'*lowBits - lowBits)) & (0x80 * lowBits)
		if w != 0 {
			return i + bits.TrailingZeros64(w)>>3
		}
	}
	return i
}

// String validates the string whose opening quote is at i, and reports whether it
// holds an escape.
func (s *Scanner) String(i int) (end int, escaped bool) {
	if i = skipPlainASCII(s.Data, i+1); at(s.Data, i) == '"' {
		return i + 1, false
	}
	return s.skipStringTail(i)
}

// skipStringTail validates the rest of a string, from any character in it.
func (s *Scanner) skipStringTail(i int) (end int, escaped bool) {
	for data := s.Data; ; i = skipPlainASCII(data, i) {
		switch c := at(data, i); {
		case c == '"':
			return i + 1, escaped
		case c == '\\':
			_, size := escape(data[i:])
			if size == 0 {
				return s.fail(i, errEscape), false
			}
			i, escaped = i+size, true
		case c < ' ':
			return s.fail(i, errControl), false
		case c < utf8.RuneSelf:
			i++
		default:
			for at(data, i) >= utf8.RuneSelf {
				_, size := utf8.DecodeRune(data[i:])
				if size == 1 {
					return s.fail(i, ErrInvalidUTF8), false
				}
				i += size
			}
		}
	}
}

// escape reads the UTF-16 code unit of the escape that starts text. Its size
// is 0 if there is no valid escape.
func escape(text []byte) (unit rune, size int) {
	if len(text) < 2 || text[0] != '\\' {
		return 0, 0
	}
	if n := strings.IndexByte(`"\/bfnrt`, text[1]); n >= 0 {
		return rune("\"\\/\b\f\n\r\t"[n]), 2
	}
	if len(text) < 6 || text[1] != 'u' {
		return 0, 0
	}
	for _, c := range text[2:6] {
		switch lower := c | 0x20; {
		case isDigit(c):
			unit = unit<<4 | rune(c-'0')
		case 'a' <= lower && lower <= 'f':
			unit = unit<<4 | rune(lower-'a'+10)
		default:
			return 0, 0
		}
	}
	return unit, 6
}

// AppendUnquoted appends the text of a validated, quoted string. Half a
// surrogate pair becomes U+FFFD, as in encoding/json.
func AppendUnquoted(dst, quoted []byte) []byte {
	text := quoted[1 : len(quoted)-1]
	for {
		n := bytes.IndexByte(text, '\\')
		if n < 0 {
			return append(dst, text...)
		}
		r, size := escape(text[n:])
		dst, text = append(dst, text[:n]...), text[n+size:]
		if utf16.IsSurrogate(r) {
			low, size := escape(text)
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				text = text[size:]
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
}

// ValidUTF8 reports whether s is valid UTF-8. It checks ASCII in overlapping
// words, whereas package utf8 reads most of a short string byte by byte.
func ValidUTF8(s string) bool {
	var seen uint64
	switch n := len(s); {
	case n > 128:
		return utf8.ValidString(s)
	case n >= 8:
		seen = binary.LittleEndian.Uint64([]byte(s[n-8:]))
		for rest := s; len(rest) > 8; rest = rest[8:] {
			seen |= binary.LittleEndian.Uint64([]byte(rest[:8]))
		}
	case n >= 4:
		seen = uint64(binary.LittleEndian.Uint32([]byte(s)) | binary.LittleEndian.Uint32([]byte(s[n-4:])))
	case n > 0:
		seen = uint64(s[0] | s[n/2] | s[n-1])
	}
	return seen&(0x80*lowBits) == 0 || utf8.ValidString(s)
}
