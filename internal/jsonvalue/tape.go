package jsonvalue

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// tape is validated JSON as a flat list of tokens. It holds no pointers, so that
// writing it costs the garbage collector nothing, and it gives the size of
// every container before that is allocated.
type tape struct {
	jsonscan.Scanner
	numbers Numbers
	tokens  []token
	// short lists each short string once, unless it was evicted from recent.
	short, long []span
	recent      [1024]int // indices into short, by hash; verified before use
	unquoted    []byte    // the text of strings that hold escapes
}

// A token is a value or a key. The items of a container follow it.
type token struct {
	kind tokenKind
	n    uint64
}

type tokenKind byte

const (
	nullToken   tokenKind = iota
	boolToken             // n is 1 for true
	floatToken            // n holds its bits
	numberToken           // a json.Number; n is its index in long
	shortToken            // n is its index in short
	longToken             // n is its index in long
	arrayToken            // n counts the elements
	objectToken           // n counts the members
)

// maxShortLength is the length of the longest string that shares memory with others.
const maxShortLength = 80

// span locates text in the document or, if end is negative, negated in tape.unquoted.
type span struct{ start, end int }

func (t *tape) reset(data []byte, numbers Numbers) {
	t.Scanner, t.numbers = jsonscan.Scanner{Data: data}, numbers
	t.tokens, t.short, t.long, t.unquoted = t.tokens[:0], t.short[:0], t.long[:0], t.unquoted[:0]
}

func (t *tape) getText(s span) []byte {
	if s.end < 0 {
		return t.unquoted[-s.start:-s.end]
	}
	return t.Data[s.start:s.end]
}

func (t *tape) add(kind tokenKind, n uint64) {
	next := jsonscan.Extend(&t.tokens)
	next.kind, next.n = kind, n
}

func (t *tape) addLong(kind tokenKind, s span) {
	t.add(kind, uint64(len(t.long)))
	*jsonscan.Extend(&t.long) = s
}

// read records the value at i and returns its end, as the scanner's methods do.
func (t *tape) read(i, depth int) int {
	c := t.At(i)
	switch c {
	case '{':
		return t.readContainer(i, depth, objectToken, '}')
	case '[':
		return t.readContainer(i, depth, arrayToken, ']')
	case '"':
		end, escaped := t.String(i)
		if end >= 0 {
			t.addString(i, end, escaped)
		}
		return end
	}
	end := t.Skip(i, depth)
	switch {
	case end < 0:
	case c == 'n':
		t.add(nullToken, 0)
	case c == 'f':
		t.add(boolToken, 0)
	case c == 't':
		t.add(boolToken, 1)
	default:
		t.addNumber(span{i, end})
	}
	return end
}

func (t *tape) readContainer(i, depth int, kind tokenKind, closer byte) int {
	tokenIndex, count := len(t.tokens), uint64(0)
	t.add(kind, 0)
	i, more := t.Enter(i, depth)
	for ; more; count++ {
		if kind == objectToken {
			end, value, escaped := t.Key(i)
			if value < 0 {
				return value
			}
			t.addString(i, end, escaped)
			i = value
		}
		i, more = t.Next(t.read(i, depth+1), closer)
	}
	t.tokens[tokenIndex].n = count
	return i
}

func (t *tape) addNumber(s span) {
	if t.numbers == PlainNumbers {
		if n := jsonscan.ParseNumber(t.getText(s)); n.Text == nil {
			t.add(floatToken, math.Float64bits(n.Float))
			return
		}
	}
	t.addLong(numberToken, s)
}

// addString records the string whose quoted form spans start to end.
func (t *tape) addString(start, end int, escaped bool) {
	s := span{start + 1, end - 1}
	if escaped {
		s.start = -len(t.unquoted)
		t.unquoted = jsonscan.AppendUnquoted(t.unquoted, t.Data[start:end])
		s.end = -len(t.unquoted)
	}
	text := t.getText(s)
	if len(text) > maxShortLength {
		t.addLong(longToken, s)
		return
	}
	slot := &t.recent[hashSuffix(text)%uint(len(t.recent))]
	if *slot >= len(t.short) || !bytes.Equal(t.getText(t.short[*slot]), text) {
		*slot = len(t.short)
		*jsonscan.Extend(&t.short) = s
	}
	t.add(shortToken, uint64(*slot))
}

// hashSuffix hashes the last bytes of text, where similar names differ.
func hashSuffix(text []byte) uint {
	var w uint64
	switch n := len(text); {
	case n >= 8:
		w = binary.LittleEndian.Uint64(text[n-8:]) + uint64(n)
	case n > 0:
		w = uint64(text[0]) | uint64(text[n/2])<<8 | uint64(text[n-1])<<16
	}
	return uint(w * 0x9E3779B97F4A7C15 >> 48)
}
