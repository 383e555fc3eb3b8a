package jsonscan

import (
	"bytes"
	"cmp"
	"math"
	"slices"
)

// MaxSize is the maximum length of indexed text, since a Node has 32-bit offsets.
const MaxSize = math.MaxInt32

// Parser validates text and builds its Index. Its memory is reused from one
// text to the next.
//
// Given a base, a similar document that is already indexed, it compares bytes
// instead of scanning them, and copies the nodes of identical spans.
type Parser struct {
	Index
	scanner Scanner
	base    Index
	// Up to base offset matchEnd, the text equals the base's at a distance of
	// matchShift. Remembering this compares each byte once, however deep it lies.
	matchShift, matchEnd int
	// sameKeys lists the outermost objects for which HasSameKeys holds, in node order.
	sameKeys []nodePair
}

type nodePair struct{ node, baseNode int }

// Mode configures a Parser.
type Mode uint8

// The flags of a Mode.
const (
	RequireObject Mode = 1 << iota // the root must be an object or null
	IndexArrays                    // see Index.Arrays
)

// Parse indexes data, which must be exactly one JSON value. A base that is not
// nil must have been indexed with the same IndexArrays flag.
func (p *Parser) Parse(data []byte, mode Mode, base *Index) error {
	p.reset(data, mode, base)
	s := &p.scanner
	i := s.Start()
	switch {
	case len(data) > MaxSize:
		i = s.fail(0, ErrTooLarge)
	case mode&RequireObject != 0:
		i = s.StartObject()
	}
	if i >= 0 {
		i = p.parseRoot(i)
	}
	return s.Finish(i)
}

// ParseAt indexes the value at offset i of validated text, with its array
// elements, and returns its end offset.
func (p *Parser) ParseAt(data []byte, i int, base *Index) int {
	p.reset(data, IndexArrays, base)
	return p.parseRoot(i)
}

// Release drops the references to the text and the base.
func (p *Parser) Release() {
	if p.Data != nil {
		p.Data, p.scanner, p.base = nil, Scanner{}, Index{}
	}
}

// HasSameKeys reports whether the objects n and baseNode are known to have the
// same keys in the same order, at every level where both have an object.
func (p *Parser) HasSameKeys(n, baseNode int) bool {
	i, found := slices.BinarySearchFunc(p.sameKeys, n, func(pair nodePair, n int) int { return cmp.Compare(pair.node, n) })
	return found && p.sameKeys[i].baseNode == baseNode
}

func (p *Parser) reset(data []byte, mode Mode, base *Index) {
	p.Data, p.scanner, p.base = data, Scanner{Data: data}, Index{}
	if base != nil {
		p.base = *base
		p.base.Data = base.Data[:base.Nodes[Root].End]
	}
	p.Nodes, p.sameKeys = p.Nodes[:0], p.sameKeys[:0]
	p.Arrays, p.EscapedKeys, p.matchEnd = mode&IndexArrays != 0, p.base.EscapedKeys, -1
}

func (p *Parser) parseRoot(i int) int {
	*Extend(&p.Nodes) = Node{}
	end, _ := p.parseValue(i, i, min(Root, len(p.base.Nodes)), 0)
	return end
}

// parseValue appends the nodes of the value at offset i. baseNode is the value
// at the same path of the base, or 0.
func (p *Parser) parseValue(keyStart, i, baseNode, depth int) (end int, sameKeys bool) {
	n, s := len(p.Nodes), &p.scanner
	Extend(&p.Nodes)
	end, sameKeys = -1, true
	switch c := s.At(i); {
	case c == '"':
		end, _ = s.String(i)
	case isDigit(c):
		end = s.number(i)
	case c != '{' && c != '[':
		end = s.literal(i)
	case c == '{' || p.Arrays:
		if p.base.Kind(baseNode) != c {
			baseNode = 0
		}
		mark := len(p.sameKeys)
		if end, sameKeys = p.parseChildren(i, baseNode, depth); sameKeys && baseNode != 0 {
			p.sameKeys = p.sameKeys[:mark]
			*Extend(&p.sameKeys) = nodePair{n, baseNode}
		}
		sameKeys = sameKeys || baseNode == 0
	default:
		if p.base.Kind(baseNode) == c {
			end = p.skipSimilarArray(i, baseNode)
		}
		if end < 0 {
			end = s.Skip(i, depth)
		}
	}
	node := &p.Nodes[n]
	node.KeyStart, node.Start, node.End, node.Size = int32(keyStart), int32(i), int32(end), int32(len(p.Nodes)-n)
	return end, sameKeys
}

func (p *Parser) parseChildren(i, baseNode, depth int) (end int, sameKeys bool) {
	var next, last int // the base's children that are not yet paired
	if baseNode != 0 {
		next, last = baseNode+1, p.base.Next(baseNode)
	}
	s, data := &p.scanner, p.Data
	closer := closingDelimiter(data[i])
	i, more := s.Enter(i, depth)
	for sameKeys = true; more; {
		keyStart, shift, matchEnd := i, 0, -1
		var candidate Node
		if next < last {
			candidate = p.base.Nodes[next]
			shift, matchEnd = i-int(candidate.KeyStart), p.match(int(candidate.KeyStart), i)
		}
		// The byte after a value must match too, since a number could continue.
		if int(candidate.End) < matchEnd {
			i, next = p.copyIdenticalChildren(next, last)
		} else {
			paired := 0
			if int(candidate.Start) <= matchEnd {
				paired = next
				i, _ = token(data, int(candidate.Start)+shift)
			} else if closer == '}' {
				keyEnd := skipPlainASCII(data, i+1)
				if isCompactKey(data, i, keyEnd) {
					keyEnd, i = keyEnd+1, keyEnd+2
				} else if keyEnd, i = p.parseKey(i); i < 0 {
					return i, false
				}
				if next < last {
					paired = p.findBaseMember(data[keyStart:keyEnd], next, last)
				}
			}
			var same bool
			i, same = p.parseValue(keyStart, i, paired, depth+1)
			sameKeys = sameKeys && same && paired == next
			if paired != 0 {
				next = p.base.Next(paired)
			}
		}
		if at(data, i) == ',' {
			i, _ = token(data, i+1)
		} else {
			i, more = s.Next(i, closer)
		}
	}
	return i, sameKeys && next == last
}

func (p *Parser) parseKey(i int) (keyEnd, value int) {
	keyEnd, value, escaped := p.scanner.Key(i)
	p.EscapedKeys = p.EscapedKeys || escaped
	return keyEnd, value
}

// copyIdenticalChildren copies the base's siblings from first on that lie in the
// current match. It returns their end offset in the text, and the next sibling.
func (p *Parser) copyIdenticalChildren(first, last int) (end, next int) {
	nodes := p.base.Nodes
	for next = first; next < last && int(nodes[next].End) < p.matchEnd; next += int(nodes[next].Size) {
		end = int(nodes[next].End)
	}
	AppendShifted(&p.Nodes, nodes[first:next], p.matchShift)
	return end + p.matchShift, next
}

// findBaseMember searches the base's next few siblings for quotedKey. A miss
// costs only speed.
func (p *Parser) findBaseMember(quotedKey []byte, next, last int) int {
	const lookAhead = 8
	for tries := 0; tries < lookAhead && next < last; tries++ {
		if key := p.base.Data[p.base.Nodes[next].KeyStart:]; key[1] == quotedKey[1] && bytes.HasPrefix(key, quotedKey) {
			return next
		}
		next = p.base.Next(next)
	}
	return 0
}
