package jsonscan

import (
	"strings"
	"testing"
)

func FuzzSkipValidMatchesSkip(f *testing.F) {
	for padding := range 9 {
		text := strings.Repeat("x", padding)
		for _, value := range []string{
			`[]`, `{}`, `1.5`, `"]"`, `[["` + text + `]|}"],{"\"":"[\\"}]`, `{"` + text + `\\\"}":[ "é¢ݻ\u005d", {} ],"~z^":null}`,
		} {
			f.Add([]byte(value))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := Check(data)
		if err != nil {
			return
		}
		for _, suffix := range []string{"", `,"]",{}]`} {
			s := Scanner{Data: []byte(string(value) + suffix)}
			if end := s.SkipValid(0); end != len(value) {
				t.Fatalf("SkipValid(%q) = %d, expected %d", s.Data, end, len(value))
			}
		}
	})
}
