package specfile

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

type jsonParser struct {
	jsonscan.Scanner
	source  string   // Data, for substrings
	pending []node   // the children of the open lists and mappings
	offset  int      // of the latest call of locate
	current position // of offset
}

// parseJSON parses consecutive JSON values.
func parseJSON(data []byte) (documents []node, _ *Error) {
	p := jsonParser{Scanner: jsonscan.Scanner{Data: data}, source: string(data), current: position{1, 1}}
	for i := p.Start(); i < len(data); i = len(data) - len(bytes.TrimLeft(data[i:], whitespace)) {
		var root node
		if i = p.parseValue(&root, i, 0); i < 0 {
			err, _ := errors.AsType[*jsonscan.Error](p.Err)
			return documents, convertScanError(err)
		}
		documents = append(documents, root)
	}
	return documents, nil
}

// locate returns the position of offset, which must not decrease between calls.
func (p *jsonParser) locate(offset int) position {
	for _, c := range p.Data[p.offset:offset] {
		if c == '\n' {
			p.current = position{p.current.line + 1, 1}
		} else if utf8.RuneStart(c) {
			p.current.column++
		}
	}
	p.offset = offset
	return p.current
}

// parseValue fills n from the value at offset start. It returns the end offset, or -1.
func (p *jsonParser) parseValue(n *node, start, depth int) (end int) {
	n.position = p.locate(start)
	switch p.At(start) {
	case '"':
		end, escaped := p.String(start)
		if end >= 0 {
			n.kind, n.text, n.source = stringKind, p.unquote(start, end, escaped), p.source[start:end]
		}
		return end
	case '{':
		n.kind, end = mappingKind, p.parseChildren(n, start, depth, '}')
	case '[':
		n.kind, end = listKind, p.parseChildren(n, start, depth, ']')
	case 'n':
		n.kind, end = nullKind, p.Skip(start, depth)
	default:
		n.kind, end = plainKind, p.Skip(start, depth)
	}
	if end >= 0 {
		if n.source = p.source[start:end]; n.kind == plainKind {
			n.text = n.source
		}
	}
	return end
}

func (p *jsonParser) parseChildren(n *node, start, depth int, closer byte) int {
	first := len(p.pending)
	i, more := p.Enter(start, depth)
	for more {
		var child node
		if closer == '}' {
			keyEnd, valueStart, escaped := p.Key(i)
			if p.Err != nil {
				return -1
			}
			child.keyPosition, child.key = p.locate(i), p.unquote(i, keyEnd, escaped)
			i = valueStart
		}
		i, more = p.Next(p.parseValue(&child, i, depth+1), closer)
		p.pending = append(p.pending, child)
	}
	n.children, p.pending = slices.Clone(p.pending[first:]), p.pending[:first]
	return i
}

func (p *jsonParser) unquote(start, end int, escaped bool) string {
	if escaped {
		return string(jsonscan.AppendUnquoted(nil, p.Data[start:end]))
	}
	return p.source[start+1 : end-1]
}
