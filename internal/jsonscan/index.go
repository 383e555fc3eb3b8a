package jsonscan

import "bytes"

// Root is the first node of an Index. Node 0 means that a value is absent.
const Root = 1

// Node locates one value in an Index. Nodes are stored in document order, so a
// node's descendants follow it.
type Node struct {
	KeyStart   int32 // of the quoted key; Start if the value is not an object member
	Start, End int32 // of the value
	Size       int32 // counts the node and its descendants
}

// Index is validated JSON text with the offsets of its values.
type Index struct {
	Data  []byte
	Nodes []Node
	// Arrays reports that array elements have nodes. Otherwise an array is a leaf.
	Arrays bool
	// EscapedKeys reports that a key may contain an escape sequence.
	EscapedKeys bool
}

// Bytes returns the text of node n.
func (x *Index) Bytes(n int) []byte { return x.Data[x.Nodes[n].Start:x.Nodes[n].End] }

// Kind returns the first byte of node n, or 0 for node 0.
func (x *Index) Kind(n int) byte {
	if n == 0 {
		return 0
	}
	return x.Data[x.Nodes[n].Start]
}

// Next returns the node after the descendants of n.
func (x *Index) Next(n int) int { return n + int(x.Nodes[n].Size) }

// Members returns the first child of n and the node after its last descendant.
// The range is empty unless n is an object.
func (x *Index) Members(n int) (first, end int) {
	if x.Kind(n) != '{' {
		return 0, 0
	}
	return n + 1, x.Next(n)
}

// Name returns the key of member n, without quotes or escape sequences. It may take
// time linear in the key's length.
func (x *Index) Name(n int) []byte {
	node := &x.Nodes[n]
	end := int(node.Start) - len(`":`)
	if x.Data[end] != '"' { // white space, which may be much longer than the key
		s := Scanner{Data: x.Data}
		end, _ = s.String(int(node.KeyStart))
		end--
	}
	name := x.Data[node.KeyStart+1 : end]
	if x.EscapedKeys && bytes.IndexByte(name, '\\') >= 0 {
		return AppendUnquoted(nil, x.Data[node.KeyStart:end+1])
	}
	return name
}

// Lookup returns the last member of n with the given name, or 0.
func (x *Index) Lookup(n int, name string) (member int) {
	for n, end := x.Members(n); n < end; n = x.Next(n) {
		// Without escapes, a matching key has its closing quote at a known offset.
		if !x.EscapedKeys && at(x.Data, int(x.Nodes[n].KeyStart)+1+len(name)) != '"' {
			continue
		}
		if string(x.Name(n)) == name {
			member = n
		}
	}
	return member
}

// AppendShifted appends nodes to *dst, with shift added to their offsets.
func AppendShifted(dst *[]Node, nodes []Node, shift int) {
	count, delta := len(*dst), int32(shift)
	if count+len(nodes) > cap(*dst) {
		*dst = append(make([]Node, 0, 2*count+len(nodes)), *dst...)
	}
	*dst = (*dst)[:count+len(nodes)]
	added := (*dst)[count:][:len(nodes)]
	for i := range nodes {
		from, to := &nodes[i], &added[i]
		to.KeyStart, to.Start, to.End, to.Size = from.KeyStart+delta, from.Start+delta, from.End+delta, from.Size
	}
}
