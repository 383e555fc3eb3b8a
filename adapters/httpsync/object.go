package httpsync

import (
	"bytes"
	"errors"
	"slices"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// object is the top level of a JSON object, with its values left as text, so
// that a few members can change while the rest are only copied.
type object []member

type member struct {
	key   []byte // quoted, with its original escapes
	name  []byte
	value []byte
}

// hasNameFold reports whether the member's name equals name case-insensitively.
func (m member) hasNameFold(name string) bool {
	return len(m.name) >= len(name) && bytes.EqualFold(m.name, []byte(name)) // no letter is shorter than in ASCII
}

// parseObject validates text and returns its members, which alias text. It reuses
// the capacity of buffer.
func parseObject(text []byte, buffer object) (object, error) {
	s := jsonscan.Scanner{Data: text}
	start := s.StartObject()
	if start < 0 {
		return nil, s.Err
	}
	if text[start] != '{' {
		return nil, errors.New("expected an object")
	}
	members, end := appendChildren(slices.Grow(buffer[:0], 8), &s, start)
	return members, s.Finish(end)
}

// appendChildren appends the members of the object at start, or the elements of
// the array as members without a key. It returns the end offset, which is negative
// after an error.
func appendChildren(children object, s *jsonscan.Scanner, start int) (_ object, end int) {
	closer := byte(']')
	if s.At(start) == '{' {
		closer = '}'
	}
	i, more := s.Enter(start, 0)
	for more {
		var m member
		if closer == '}' {
			keyEnd, valueStart, escaped := s.Key(i)
			if valueStart < 0 {
				return nil, valueStart
			}
			if m.key, m.name, i = s.Data[i:keyEnd], s.Data[i+1:keyEnd-1], valueStart; escaped {
				m.name = jsonscan.AppendUnquoted(nil, m.key)
			}
		}
		if end = s.Skip(i, 1); end < 0 {
			return nil, end
		}
		m.value = s.Data[i:end]
		children = append(jsonscan.GrowIfFull(children), m)
		i, more = s.Next(end, closer)
	}
	return children, i
}

// getMembers is parseObject for valid JSON. Any value but an object has no members.
func getMembers(value []byte) object {
	if !isObject(value) {
		return nil
	}
	members, _ := parseObject(value, nil)
	return members
}

func isObject(value []byte) bool { return len(value) > 0 && value[0] == '{' }

// get returns the value of the last member with that name, or nil.
func (o object) get(name string) []byte {
	for _, m := range slices.Backward(o) {
		if string(m.name) == name {
			return m.value
		}
	}
	return nil
}

// set stores value under a name that needs no escapes. Nil deletes.
func (o *object) set(name string, value []byte) {
	*o = slices.DeleteFunc(*o, func(m member) bool { return string(m.name) == name })
	if value != nil {
		key := []byte(`"` + name + `"`)
		*o = append(*o, member{key, key[1 : len(key)-1], value})
	}
}

// removeDuplicates keeps only the last member of each name.
func (o *object) removeDuplicates() {
	last := make(map[string]*byte, len(*o))
	for _, m := range *o {
		last[string(m.name)] = &m.value[0]
	}
	*o = slices.DeleteFunc(*o, func(m member) bool { return last[string(m.name)] != &m.value[0] })
}

// writeTo returns the text that it adds to out, which later additions leave intact.
func (o object) writeTo(out *bytes.Buffer) []byte {
	start := out.Len()
	out.WriteByte('{')
	for i, m := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		out.Write(m.key)
		out.WriteByte(':')
		out.Write(m.value)
	}
	out.WriteByte('}')
	return out.Bytes()[start:]
}

// getElements returns the elements of valid JSON. Any value but an array has none.
func getElements(value []byte) (elements [][]byte) {
	if s := (jsonscan.Scanner{Data: value}); s.At(0) == '[' {
		children, _ := appendChildren(nil, &s, 0)
		for _, child := range children {
			elements = append(elements, child.value)
		}
	}
	return elements
}
