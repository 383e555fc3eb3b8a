package httpsync

import (
	"bytes"
	"slices"
)

var defaultTemplateVars = []string{"BAETYL_HOST_PATH_LIB"}

// escapeTemplates re-escapes JSON so that text/template, which Baetyl's agent runs
// every reply through, finds no action in it but {{.NAME}} for the given names.
// Two opening braces can only meet inside a string, where \u007b means the same.
func escapeTemplates(text []byte, names []string) []byte {
	if names == nil {
		names = defaultTemplateVars
	}
	var out []byte
	for {
		i := bytes.Index(text, []byte("{{"))
		if i < 0 {
			break
		}
		out = append(out, text[:i]...)
		if slices.ContainsFunc(names, func(name string) bool { return bytes.HasPrefix(text[i:], []byte("{{."+name+"}}")) }) {
			out = append(out, '{')
		} else {
			out = append(out, `\u007b`...)
		}
		text = text[i+1:]
	}
	if out == nil {
		return text
	}
	return append(out, text...)
}
