// Package opbits holds the bit sets of the cluster API: the commands and states of pods and
// executors, permissions, and attributes.
//
// Sets are small values. Methods return new ones, and none but the text forms allocates. In JSON,
// TOML and protobuf a set is its number. Its text is the names of its bits joined by commas, with
// any bits that have no name in hex at the end, as in "start,running,0x1"; the empty set is "".
// Each Parse function parses the format of String, and ignores case and spaces around names.
package opbits

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type bitSet interface{ ~uint8 | ~uint32 | ~uint64 }

func hasAll[S bitSet](s, bits S) bool { return s&bits == bits }

type namedBit[S bitSet] struct {
	bit  S
	name string
}

// bitNames lists a set's bits in the order in which they are written.
type bitNames[S bitSet] []namedBit[S]

func (n bitNames[S]) split(s S) (named []string, rest S) {
	named = []string{}
	for _, b := range n {
		if hasAll(s, b.bit) {
			named, s = append(named, b.name), s&^b.bit
		}
	}
	return named, s
}

func (n bitNames[S]) format(s S) string {
	parts, rest := n.split(s)
	if rest != 0 {
		parts = append(parts, "0x"+strconv.FormatUint(uint64(rest), 16))
	}
	return strings.Join(parts, ",")
}

func (n bitNames[S]) parse(text string) (s S, err error) {
	if strings.TrimSpace(text) == "" {
		return 0, nil
	}
	for part := range strings.SplitSeq(text, ",") {
		bits, ok := n.lookup(strings.ToLower(strings.TrimSpace(part)))
		if !ok {
			return 0, fmt.Errorf("%T has no bit %.40q; valid bits are %s", s, part, n.format(^S(0)))
		}
		s |= bits
	}
	return s, nil
}

func (n bitNames[S]) lookup(name string) (S, bool) {
	if hex, ok := strings.CutPrefix(name, "0x"); ok {
		bits, err := strconv.ParseUint(hex, 16, 64)
		return S(bits), err == nil && uint64(S(bits)) == bits
	}
	if i := slices.IndexFunc(n, func(b namedBit[S]) bool { return b.name == name }); i >= 0 {
		return n[i].bit, true
	}
	return 0, false
}
