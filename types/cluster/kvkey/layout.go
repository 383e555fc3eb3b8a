package kvkey

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// ErrInvalid is wrapped by every error of this package.
var ErrInvalid = errors.New("kvkey: invalid")

// A part is a validated component of a key, or its validation error.
type part struct {
	text string
	err  error
}

// prefixEnd ends a layout at its last separator, which makes it a scan prefix.
var prefixEnd part

func newLiteral(text string) part { return part{text: text} }

func newInvalidPart(parameter, text, reason string) part {
	return part{err: fmt.Errorf("%w %s %.80q: %s", ErrInvalid, parameter, text, reason)}
}

// findViolation returns the rule for ids that text violates, or "".
func findViolation(text string) string {
	switch {
	case text == "":
		return "must not be empty"
	case isAlphanumericID(text):
	case strings.ContainsAny(text, ":/"):
		return "must not contain ':' or '/'"
	case strings.HasSuffix(text, "."): // other writers of these keys drop it
		return "must not end in '.'"
	case !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl):
		return "must be UTF-8 without control characters"
	}
	return ""
}

// isAlphanumericID detects the common id, of letters, digits and hyphens, in one pass.
func isAlphanumericID(text string) bool {
	for _, c := range []byte(text) {
		if !alphanumericIDBytes[c] {
			return false
		}
	}
	return true
}

var alphanumericIDBytes = func() (table [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) || c == '-'
	}
	return table
}()

func checkID(parameter, text string) part {
	if reason := findViolation(text); reason != "" {
		return newInvalidPart(parameter, text, reason)
	}
	return newLiteral(text)
}

func checkPath(parameter, path string) part {
	for segment := range strings.SplitSeq(path, "/") {
		if reason := findViolation(segment); reason != "" {
			return newInvalidPart(parameter, path, "each segment "+reason)
		}
	}
	return newLiteral(path)
}

func checkZoneID(text string) part { return checkID("zone id", text) }
func checkCellID(text string) part { return checkID("cell id", text) }
func checkHostID(text string) part { return checkID("host id", text) }
func checkPodID(text string) part  { return checkID("pod id", text) }
func checkAppID(text string) part  { return checkID("app id", text) }
func checkSpecID(text string) part { return checkID("spec id", text) }

// checkLongPodID is for the layouts whose other writers treat a short id as absent.
func checkLongPodID(text string) part {
	if len(text) < 8 {
		return newInvalidPart("pod id", text, "must have at least 8 bytes")
	}
	return checkPodID(text)
}

// formatTime has a fixed width, so keys sort by time.
func formatTime(at time.Time) part {
	if s := at.Unix(); s >= 1 && s <= math.MaxUint32 {
		return newLiteral(fmt.Sprintf("%08x", s))
	}
	return newInvalidPart("time", at.UTC().Format(time.RFC3339), "must be 1 to 4294967295 in Unix seconds")
}

// joinParts appends the parts to key, each after a separator.
func joinParts(key []byte, separator byte, parts []part) (string, error) {
	for _, p := range parts {
		if p.err != nil {
			return "", p.err
		}
		key = append(append(key, separator), p.text...)
	}
	return string(key), nil
}

// stackBufferSize is the capacity up to which a key is built on the stack.
const stackBufferSize = 128

// buildFlatKey builds a key with colons.
func buildFlatKey(root string, parts ...part) (string, error) {
	return joinParts(append(make([]byte, 0, stackBufferSize), root...), ':', parts)
}

// buildTreeKey builds a key with slashes, which starts with its number of segments.
func buildTreeKey(root string, parts ...part) (string, error) {
	depth := 1 + strings.Count(root, "/") + len(parts)
	for _, p := range parts {
		depth += strings.Count(p.text, "/")
	}
	key := strconv.AppendInt(make([]byte, 0, stackBufferSize), int64(depth), 10)
	return joinParts(append(append(key, '/'), root...), '/', parts)
}

// Path returns the key of a path in a layout of the caller's own, or the prefix
// of its children if it ends in '/'. Empty and "." segments are dropped; ".." is
// an error. It cannot distinguish ids from layout segments, so path must be trusted.
func Path(path string) (string, error) {
	var segments []string
	for segment := range strings.SplitSeq(path, "/") {
		if segment != "" && segment != "." {
			segments = append(segments, segment)
		}
	}
	clean := checkPath("path", strings.Join(segments, "/"))
	switch {
	case clean.err != nil:
		return "", clean.err
	case clean.text[0] == '.':
		return "", newInvalidPart("path", path, "must not start with '.'").err
	case strings.HasSuffix(path, "/"):
		return buildTreeKey(clean.text, prefixEnd)
	}
	return buildTreeKey(clean.text)
}

// Base returns what follows the last '/' of a key, which is the object's id. If
// that slash is first, last or absent, it returns the whole key.
func Base(key string) string {
	if i := strings.LastIndexByte(key, '/'); i > 0 && i < len(key)-1 {
		return key[i+1:]
	}
	return key
}
