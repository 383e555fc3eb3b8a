package jsonscan

import (
	"bytes"
	"fmt"
)

// CheckEncoding returns an error that names the encoding if data is UTF-16 or UTF-32.
// Without a byte order mark, the zero bytes of a leading ASCII character identify it,
// as in section 5.2 of the YAML specification.
func CheckEncoding(data []byte) error {
	var head [4]byte // data's first bytes, with 'a' for any non-zero ASCII byte
	prefix := head[:copy(head[:], data)]
	for i, c := range prefix {
		if 0 < c && c < 0x80 {
			prefix[i] = 'a'
		}
	}
	for _, encoding := range []struct{ name, marked, unmarked string }{
		{"UTF-32BE", "\x00\x00\xfe\xff", "\x00\x00\x00a"},
		{"UTF-32LE", "\xff\xfe\x00\x00", "a\x00\x00\x00"},
		{"UTF-16BE", "\xfe\xff", "\x00a"},
		{"UTF-16LE", "\xff\xfe", "a\x00"},
	} {
		if bytes.HasPrefix(prefix, []byte(encoding.marked)) || bytes.HasPrefix(prefix, []byte(encoding.unmarked)) {
			return fmt.Errorf("%w: the text is %s; save it as UTF-8", ErrInvalidUTF8, encoding.name)
		}
	}
	return nil
}
