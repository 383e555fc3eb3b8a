package validate

import (
	"crypto"
	"encoding/base64"
	"strings"

	"github.com/fleetspec/fleetspec/internal/pattern"
)

// A charset is a set of bytes. The patterns that apply to every object use
// charsets, because a regular expression would cost more than the rest of a check.
type charset [256]bool

func newCharset(chars string) *charset {
	var set charset
	for i := range len(chars) {
		set[chars[i]] = true
	}
	return &set
}

// prefixLength counts the bytes at the start of s that are in the set.
func (set *charset) prefixLength(s string) int {
	n := 0
	for n < len(s) && set[s[n]] {
		n++
	}
	return n
}

func (set *charset) containsAll(s string) bool { return set.prefixLength(s) == len(s) }

const (
	decimal   = "0123456789"
	lowerCase = "abcdefghijklmnopqrstuvwxyz"
	upperCase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

var (
	digits      = newCharset(decimal)
	hexDigits   = newCharset(decimal + "abcdefABCDEF")
	letters     = newCharset(lowerCase + upperCase)
	base64Chars = newCharset(decimal + lowerCase + upperCase + "+/")
)

const maxPortNameLength = 15

func isResourceName(s string) bool { return len(s) <= pattern.MaxNameLength && pattern.IsDNSName(s) }

func isServiceName(s string) bool { return len(s) <= pattern.MaxNameLength && pattern.IsDNSLabel(s) }

func isPortName(s string) bool {
	return len(s) <= maxPortNameLength && pattern.IsDNSLabel(s) && strings.ContainsAny(s, lowerCase) && !strings.Contains(s, "--")
}

// isLocalPath does not use filepath.IsLocal, because the server that checks a
// path and the node that writes to it may run different systems.
func isLocalPath(s string) bool {
	s = strings.ReplaceAll(s, `\`, "/")
	drive := len(s) >= 2 && letters[s[0]] && s[1] == ':'
	return !drive && !strings.HasPrefix(s, "/") && !strings.Contains(s, "\x00") && !hasParentSegment(s)
}

func hasParentSegment(slashPath string) bool {
	for part := range strings.SplitSeq(slashPath, "/") {
		if part == ".." {
			return true
		}
	}
	return false
}

func isFileName(s string) bool {
	last := s[strings.LastIndexAny(s, `/\`)+1:]
	return last != "" && last != "." && isLocalPath(s)
}

// newChecksumMatcher matches a sum of the hash in hex or in padded base64.
func newChecksumMatcher(hash crypto.Hash) func(string) bool {
	size := hash.Size()
	padded, unpadded := base64.StdEncoding.EncodedLen(size), base64.RawStdEncoding.EncodedLen(size)
	return func(s string) bool {
		return len(s) == 2*size && hexDigits.containsAll(s) ||
			len(s) == padded && base64Chars.containsAll(s[:unpadded]) && s[unpadded:] == "=="[:padded-unpadded]
	}
}
