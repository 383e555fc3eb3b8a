package cluster

import "bytes"

// NormalizeTOML returns a copy of a TOML document with LF line endings. Decode the copy, so that
// a file saved with CRLF gives the same values; a shell rejects a script with CRLF.
//
// BurntSushi/toml keeps the line endings of a multi-line string, and after parsing they cannot be
// distinguished from the escape sequences \r\n, which are data. NormalizeTOML does not change those.
func NormalizeTOML(document []byte) []byte {
	normalized := make([]byte, 0, len(document))
	for line := range bytes.Lines(document) {
		// A carriage return before CRLF is invalid TOML, and is left for the parser to reject.
		if text, found := bytes.CutSuffix(line, []byte("\r\n")); found && !bytes.HasSuffix(text, []byte("\r")) {
			normalized, line = append(normalized, text...), []byte("\n")
		}
		normalized = append(normalized, line...)
	}
	return normalized
}
