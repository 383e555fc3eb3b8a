package prometheus

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

// MaxLabelBytes is the maximum length of a label value. A value that is longer, is not valid
// UTF-8 or contains U+FFFD becomes a readable prefix, U+FFFD and a hash of the whole value.
const MaxLabelBytes = 128

// encodeLabelValue keeps distinct values distinct, since a repeated label set fails the
// scrape. No value that it returns unchanged contains U+FFFD, and every other result does.
func encodeLabelValue(value string) string {
	if len(value) <= MaxLabelBytes && !strings.ContainsRune(value, utf8.RuneError) { // also finds invalid UTF-8
		return value
	}
	digest := sha256.Sum256([]byte(value))
	suffix := string(utf8.RuneError) + hex.EncodeToString(digest[:16])
	return strings.ToValidUTF8(value[:min(len(value), MaxLabelBytes-len(suffix))], "?") + suffix
}
