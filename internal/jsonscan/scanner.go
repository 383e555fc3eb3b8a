// Package jsonscan holds the JSON grammar: it validates text, indexes the offsets of
// values, and decodes strings and numbers.
package jsonscan

import "bytes"

// Scanner validates the JSON text in Data. Its methods take the offset of a
// token and return a later offset, or a negative one after setting Err.
// Passing offsets keeps them in registers.
type Scanner struct {
	Data []byte
	Err  error
}

// TrimBOM returns data without a leading byte order mark.
func TrimBOM(data []byte) []byte {
	return bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
}

// Check reports whether data is exactly one JSON value, and returns that
// value without the byte order mark and surrounding whitespace.
func Check(data []byte) ([]byte, error) {
	s := Scanner{Data: data}
	start := s.Start()
	end := s.Skip(start, 0)
	if err := s.Finish(end); err != nil {
		return nil, err
	}
	return data[start:end], nil
}

// Start returns the offset of the root value.
func (s *Scanner) Start() int {
	i, _ := token(s.Data, len(s.Data)-len(TrimBOM(s.Data)))
	return i
}

// StartObject is Start for a root that must be an object or null.
func (s *Scanner) StartObject() int {
	i := s.Start()
	if c := s.At(i); c != '{' && c != 'n' {
		return s.fail(i, errNotObject)
	}
	return i
}

// Finish returns the scan's error, given where the root value ended.
func (s *Scanner) Finish(end int) error {
	if end >= 0 {
		if i, _ := token(s.Data, end); i < len(s.Data) {
			s.fail(i, errTrailing)
		}
	}
	return s.Err
}

// At returns the byte at i, or 0 outside the text.
func (s *Scanner) At(i int) byte { return at(s.Data, i) }

func at(data []byte, i int) byte {
	if uint(i) < uint(len(data)) {
		return data[i]
	}
	return 0
}

// token skips whitespace and returns the next offset with its byte.
func token(data []byte, i int) (int, byte) {
	for ; uint(i) < uint(len(data)); i++ {
		if c := data[i]; c > ' ' || (c != ' ' && c != '\n' && c != '\r' && c != '\t') {
			return i, c
		}
	}
	return i, 0
}

// closingDelimiter maps '{' to '}' and '[' to ']'.
func closingDelimiter(opener byte) byte { return opener + 2 }

// Enter consumes the opening delimiter at i, at nesting level depth. It returns
// the offset of the first item or, if there is none, the end offset.
func (s *Scanner) Enter(i, depth int) (next int, more bool) {
	if depth >= MaxDepth {
		return s.fail(i, ErrTooDeep), false
	}
	next, c := token(s.Data, i+1)
	if c == closingDelimiter(s.Data[i]) {
		return next + 1, false
	}
	return next, true
}

// Next advances from the end of an item to the next item or, if there is none,
// to the end of the container. It propagates a negative offset.
func (s *Scanner) Next(i int, closer byte) (next int, more bool) {
	i, c := token(s.Data, i)
	switch {
	case c == ',':
		i, _ = token(s.Data, i+1)
		return i, true
	case c == closer:
		return i + 1, false
	case i < 0:
		return i, false
	case closer == '}':
		return s.fail(i, errObjectEnd), false
	}
	return s.fail(i, errArrayEnd), false
}

// Key reads the key at i. It returns where the quoted key ends, where its
// value starts, and whether the key holds an escape.
func (s *Scanner) Key(i int) (end, value int, escaped bool) {
	data := s.Data
	if at(data, i) != '"' {
		return 0, s.fail(i, errKey), false
	}
	if end = skipPlainASCII(data, i+1); at(data, end) == '"' {
		end++
	} else if end, escaped = s.skipStringTail(end); end < 0 {
		return 0, end, false
	}
	value, c := token(data, end)
	if c != ':' {
		return 0, s.fail(value, errColon), false
	}
	value, _ = token(data, value+1)
	return end, value, escaped
}

// isCompactKey reports whether quotes stand at start and end, followed at once
// by a colon and a value.
func isCompactKey(data []byte, start, end int) bool {
	return uint(end+2) < uint(len(data)) && data[start] == '"' && data[end] == '"' && data[end+1] == ':' && data[end+2] > ' '
}

// Skip validates the value at i, at nesting level depth, and returns its end
// offset. It is the hot loop, so the common tokens of compact text are inlined.
func (s *Scanner) Skip(i, depth int) int {
	data := s.Data
	var closer byte
	switch c := at(data, i); c {
	case '{', '[':
		closer = closingDelimiter(c)
	case '"':
		i, _ = s.String(i)
		return i
	default:
		return s.literal(i)
	}
	i, more := s.Enter(i, depth)
	for more {
		if closer == '}' {
			if end := skipPlainASCII(data, i+1); isCompactKey(data, i, end) {
				i = end + 2
			} else if _, i, _ = s.Key(i); i < 0 {
				return i
			}
		}
		if at(data, i) != '"' {
			i = s.Skip(i, depth+1)
		} else if i = skipPlainASCII(data, i+1); at(data, i) == '"' {
			i++
		} else {
			i, _ = s.skipStringTail(i)
		}
		if at(data, i) == ',' {
			i, _ = token(data, i+1)
		} else {
			i, more = s.Next(i, closer)
		}
	}
	return i
}

// literal validates the number, true, false or null at i.
func (s *Scanner) literal(i int) int {
	var word string
	switch c := at(s.Data, i); {
	case isDigit(c) || c == '-':
		return s.number(i)
	case c == 't':
		word = "true"
	case c == 'f':
		word = "false"
	default:
		word = "null"
	}
	if end := i + len(word); end <= len(s.Data) && string(s.Data[i:end]) == word {
		return end
	}
	return s.fail(i, errValue)
}
