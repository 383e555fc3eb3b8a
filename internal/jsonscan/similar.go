package jsonscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// match compares the base from baseOffset with the text from offset, and returns
// the base offset of the first difference. baseOffset never decreases.
func (p *Parser) match(baseOffset, offset int) int {
	if offset-baseOffset != p.matchShift || baseOffset > p.matchEnd {
		p.matchShift, p.matchEnd = offset-baseOffset, baseOffset+CommonPrefix(p.base.Data[baseOffset:], p.Data[offset:])
	}
	return p.matchEnd
}

// skipSimilarArray validates the array at offset i by comparison with baseNode.
// Valid JSON stays valid when a string replaces a string or a literal replaces a
// literal, so only the tokens that differ are scanned. It returns -1 after any
// other difference, or if differences are so dense that scanning is faster.
func (p *Parser) skipSimilarArray(i, baseNode int) int {
	const minBytesPerDifference, freeDifferences = 24, 8
	base, text := Scanner{Data: p.base.Data}, Scanner{Data: p.Data}
	start, end := int(p.base.Nodes[baseNode].Start), int(p.base.Nodes[baseNode].End)
	for offset, count := start, 0; count <= freeDifferences+(offset-start)/minBytesPerDifference; count++ {
		difference := p.match(offset, i)
		if difference >= end {
			return end + p.matchShift
		}
		token := findScalarStart(base.Data, offset, difference)
		i = token + p.matchShift
		switch {
		case token < 0:
			return -1
		case base.Data[token] == '"':
			offset, _ = base.String(token)
			i, _ = text.String(i)
		case isLiteralByte(text.At(i)):
			offset, i = base.literal(token), text.literal(i)
		default:
			return -1
		}
		if i < 0 {
			break
		}
	}
	return -1
}

// findScalarStart returns the start of the string or literal that offset lies in,
// or of the literal that ends there. It returns -1 if there is none, or if the
// nearby bytes leave it ambiguous. data is valid, and from is between tokens.
func findScalarStart(data []byte, from, offset int) int {
	quote := offset - 1
	for quote >= from && data[quote] != '"' {
		quote--
	}
	if quote >= from {
		// A delimiter precedes every opening quote and follows every closing quote.
		before, after := data[quote-1], data[quote+1]
		switch {
		case before == '\\':
			return -1
		case !isDelimiter[after]:
			return quote
		case isDelimiter[before]:
			return -1
		}
	}
	for offset > from && isLiteralByte(data[offset-1]) {
		offset--
	}
	if !isLiteralByte(data[offset]) {
		return -1
	}
	return offset
}

var isDelimiter = [256]bool{
	'{': true, '}': true, '[': true, ']': true, ',': true, ':': true, ' ': true, '\t': true, '\n': true, '\r': true,
}

// isLiteralByte reports whether c, outside a string, is part of a number, true, false or null.
func isLiteralByte(c byte) bool { return !isDelimiter[c] && c != '"' }

// CommonPrefix returns the number of leading bytes that a and b share.
func CommonPrefix(a, b []byte) int {
	const block = 256
	size := min(len(a), len(b))
	a, b = a[:size], b[:size]
	n := 0
	for ; n+16 <= size; n += 16 {
		x, y := a[n:n+16], b[n:n+16]
		if d := binary.LittleEndian.Uint64(x) ^ binary.LittleEndian.Uint64(y); d != 0 {
			return n + bits.TrailingZeros64(d)>>3
		}
		if d := binary.LittleEndian.Uint64(x[8:]) ^ binary.LittleEndian.Uint64(y[8:]); d != 0 {
			return n + 8 + bits.TrailingZeros64(d)>>3
		}
		if n == block { // a long match: continue with the runtime's vector comparison
			for n+block+16 <= size && bytes.Equal(a[n+16:n+block+16], b[n+16:n+block+16]) {
				n += block
			}
		}
	}
	for n < size && a[n] == b[n] {
		n++
	}
	return n
}
