package diff

import "strconv"

// appendSegment appends a slash and the escaped name.
func appendSegment(pointer, name []byte) []byte {
	pointer = append(pointer, '/')
	copied := 0
	for i, c := range name {
		switch c {
		case '~':
			pointer, copied = append(append(pointer, name[copied:i]...), "~0"...), i+1
		case '/':
			pointer, copied = append(append(pointer, name[copied:i]...), "~1"...), i+1
		}
	}
	return append(pointer, name[copied:]...)
}

func appendIndex(pointer []byte, index int) []byte {
	return strconv.AppendInt(append(pointer, '/'), int64(index), 10)
}

// parseIndex accepts only digits without a sign or a leading zero.
func parseIndex(segment string) (index int, ok bool) {
	index, err := strconv.Atoi(segment)
	return index, err == nil && index >= 0 && strconv.Itoa(index) == segment
}
