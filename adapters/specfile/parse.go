package specfile

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

const whitespace = " \t\r\n"

// parse returns the non-empty documents that precede the first syntax error.
func parse(data []byte) ([]node, format, *Error) {
	if len(data) > MaxSize {
		return nil, 0, new(position{1, 1}.newError(LimitExceeded, fmt.Sprintf("the input is larger than %d MiB", MaxSize>>20)))
	}
	if err := jsonscan.CheckEncoding(data); err != nil {
		return nil, 0, new(position{1, 1}.newError(Syntax, err.Error()))
	}
	data = jsonscan.TrimBOM(data)
	if !utf8.Valid(data) {
		cause := fmt.Errorf("%w; save the text as UTF-8", jsonscan.ErrInvalidUTF8)
		return nil, 0, convertScanError(jsonscan.NewError(data, findInvalidUTF8(data), cause))
	}
	format, parseDocuments := yamlFormat, parseYAML
	if isJSON(data) {
		format, parseDocuments = jsonFormat, parseJSON
	}
	documents, err := parseDocuments(data)
	if err != nil && err.Kind == Syntax {
		if hint := findSyntaxHint(data, format, err); hint != "" {
			err.Message += "; " + hint
		}
	}
	return documents, format, err
}

// isJSON reports whether data starts with a JSON value that no YAML follows, or with
// malformed JSON. YAML would accept much of the latter, and read a // comment as a key.
func isJSON(data []byte) bool {
	scanner := jsonscan.Scanner{Data: data}
	start := scanner.Start()
	isCollection := scanner.At(start) == '{' || scanner.At(start) == '['
	end := scanner.Skip(start, 0)
	if end < 0 {
		first := bytes.TrimLeft(data, "{["+whitespace)
		return isCollection && startsWithAny(first, `"`, "//", "/*") || startsWithAny(data[start:], "//", "/*")
	}
	rest := bytes.TrimLeft(data[end:], whitespace)
	return len(rest) == 0 || isCollection && !startsWithAny(rest, "---", "...", "#")
}

func startsWithAny(data []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if bytes.HasPrefix(data, []byte(prefix)) {
			return true
		}
	}
	return false
}

func findInvalidUTF8(data []byte) (offset int) {
	for {
		r, size := utf8.DecodeRune(data[offset:])
		if r == utf8.RuneError && size <= 1 {
			return offset
		}
		offset += size
	}
}

func convertScanError(err *jsonscan.Error) *Error {
	kind := Syntax
	if errors.Is(err, jsonscan.ErrTooDeep) {
		kind = LimitExceeded
	}
	return &Error{Line: err.Line, Column: err.Column, Kind: kind, Message: err.Err.Error()}
}
