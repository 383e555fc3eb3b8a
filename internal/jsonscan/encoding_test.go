package jsonscan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

func TestErrorNamesEncoding(t *testing.T) {
	for name, texts := range map[string][]string{
		"UTF-16LE": {"\xff\xfe{\x00}\x00", "{\x00}\x00"},
		"UTF-16BE": {"\xfe\xff\x00{\x00}", "\x00{\x00}"},
		"UTF-32LE": {"\xff\xfe\x00\x00{\x00\x00\x00}\x00\x00\x00", "{\x00\x00\x00}\x00\x00\x00"},
		"UTF-32BE": {"\x00\x00\xfe\xff\x00\x00\x00{\x00\x00\x00}", "\x00\x00\x00{\x00\x00\x00}"},
	} {
		for _, text := range texts {
			data := []byte(text)
			_, decodeErr := diff.Decode(data)
			_, parseErr := diff.Parse(data)
			_, mergeErr := diff.Document{}.Merge(data)
			for _, err := range []error{decodeErr, parseErr, mergeErr, types.Unmarshal(data, new(types.Node)), types.Unmarshal(data, new(types.Desire))} {
				assert.ErrorContains(t, err, name)
			}
		}
	}
}
