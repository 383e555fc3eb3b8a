package pattern

import "strings"

// The names that every object has are matched without regular expressions, which
// would cost more than the rest of a validation.

// MaxNameLength limits a label's name or value, and the name of a resource.
const MaxNameLength = 63

const maxDNSNameLength = 253

// The character classes, as bits of classes.
const (
	alphanumeric = 1 << iota
	dnsCharacter
	labelCharacter
)

var classes = func() (table [256]uint8) {
	for _, c := range "0123456789abcdefghijklmnopqrstuvwxyz" {
		table[c] = alphanumeric | dnsCharacter | labelCharacter
	}
	for c := 'A'; c <= 'Z'; c++ {
		table[c] = alphanumeric | labelCharacter
	}
	table['-'], table['_'], table['.'] = dnsCharacter|labelCharacter, labelCharacter, labelCharacter
	return table
}()

// isToken reports whether s consists of class, with a letter or digit at each end.
func isToken(s string, class uint8) bool {
	for i := range len(s) {
		class &= classes[s[i]]
	}
	return s != "" && class != 0 && classes[s[0]]&classes[s[len(s)-1]]&alphanumeric != 0
}

// IsDNSLabel reports whether s has the syntax of an RFC 1123 label, of any length.
func IsDNSLabel(s string) bool { return isToken(s, dnsCharacter) }

// IsDNSName reports whether s is a DNS subdomain as Kubernetes defines it.
func IsDNSName(s string) bool {
	for part := range strings.SplitSeq(s, ".") {
		if !IsDNSLabel(part) {
			return false
		}
	}
	return len(s) <= maxDNSNameLength
}

// IsLabelValue reports whether s is the value of a Kubernetes label.
func IsLabelValue(s string) bool {
	return s == "" || len(s) <= MaxNameLength && isToken(s, labelCharacter)
}

// IsLabelKey reports whether s is the key of a Kubernetes label.
func IsLabelKey(s string) bool {
	prefix, name, prefixed := strings.Cut(s, "/")
	if !prefixed {
		name = s
	}
	return name != "" && IsLabelValue(name) && (!prefixed || IsDNSName(prefix))
}
