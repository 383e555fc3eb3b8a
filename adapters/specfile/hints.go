package specfile

import (
	"bytes"
	"strings"
)

const noBreakSpace = "\u00a0"

// findSyntaxHint names a common cause of the syntax error e in data, or returns "".
func findSyntaxHint(data []byte, format format, e *Error) string {
	offset := 0
	for range e.Line - 1 {
		offset += bytes.IndexByte(data[offset:], '\n') + 1
	}
	line, _, _ := bytes.Cut(data[offset:], []byte("\n"))
	indentation := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	characters := bytes.Runes(line)
	offset += len(string(characters[:min(e.Column-1, len(characters))]))
	before, after := bytes.TrimRight(data[:offset], whitespace), data[offset:]
	previousLines := data[bytes.LastIndexByte(data[:max(bytes.LastIndexByte(before, '\n'), 0)], '\n')+1 : offset]
	switch {
	case startsWithAny(line, "```"):
		return "remove the Markdown code fence"
	case format == jsonFormat && startsWithAny(after, "//", "/*"):
		return "JSON has no comments"
	case format == jsonFormat && bytes.HasSuffix(before, []byte(",")) && startsWithAny(after, "}", "]"):
		return "remove the trailing comma"
	case format == yamlFormat && bytes.Contains(indentation, []byte("\t")):
		return "indent with spaces, not tabs"
	case bytes.Contains(line, []byte(noBreakSpace)) || bytes.Contains(previousLines, []byte(":"+noBreakSpace)):
		return "replace the no-break space (U+00A0) with a space"
	}
	return ""
}

// hasNoBreakIndentation reports whether an unquoted key starts with a no-break space.
// YAML reads that as part of the key, which moves the member to an outer mapping.
func hasNoBreakIndentation(key *node) bool {
	return key.kind == plainKind && strings.HasPrefix(key.text, noBreakSpace)
}
