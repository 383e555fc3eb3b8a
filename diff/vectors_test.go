package diff_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
)

func TestDocumentVectors(t *testing.T) {
	type row struct {
		Name, Op, Left, Right, Want string
		WantError                   bool
	}
	byName := map[string]operation{"diffWithNil": between, "diff": pending, "patch": patch, "merge": merge}
	for _, r := range vectors.Read[row](t, "documents.jsonl") {
		t.Run(r.Name, func(t *testing.T) {
			op, a, b := byName[r.Op], r.Left, r.Right
			if r.Op == "diff" || r.Op == "diffWithNil" {
				a, b = b, a // left is the desire
			}
			text, err := op.raw([]byte(a), []byte(b))
			if r.WantError {
				require.Error(t, err)
				_, aErr := diff.Decode([]byte(a))
				_, bErr := diff.Decode([]byte(b))
				require.True(t, aErr != nil || bErr != nil)
				return
			}
			require.NoError(t, err)
			if r.Op == "patch" && b == "null" {
				require.Equal(t, "null", string(text))
			} else {
				require.Equal(t, parse(t, r.Want), parse(t, text))
			}

			nilForNull := func(text string) object {
				if text == "null" {
					return nil
				}
				return decode(t, text)
			}
			actual, err := op.maps(nilForNull(a), nilForNull(b))
			require.NoError(t, err)
			require.Equal(t, parse(t, r.Want), reparse(t, actual))
		})
	}
}

// The cases are those of RFC 7396, section 3 and appendix A.
func TestRFC7396(t *testing.T) {
	for _, c := range [][3]string{
		{`{"a":"b"}`, `{"a":"c"}`, `{"a":"c"}`},
		{`{"a":"b"}`, `{"b":"c"}`, `{"a":"b","b":"c"}`},
		{`{"a":"b"}`, `{"a":null}`, `{}`},
		{`{"a":"b","b":"c"}`, `{"a":null}`, `{"b":"c"}`},
		{`{"a":["b"]}`, `{"a":"c"}`, `{"a":"c"}`},
		{`{"a":"c"}`, `{"a":["b"]}`, `{"a":["b"]}`},
		{`{"a":{"b":"c"}}`, `{"a":{"b":"d","c":null}}`, `{"a":{"b":"d"}}`},
		{`{"a":[{"b":"c"}]}`, `{"a":[1]}`, `{"a":[1]}`},
		{`["a","b"]`, `["c","d"]`, `["c","d"]`},
		{`{"a":"b"}`, `["c"]`, `["c"]`},
		{`{"a":"foo"}`, `null`, `null`},
		{`{"a":"foo"}`, `"bar"`, `"bar"`},
		{`{"e":null}`, `{"a":1}`, `{"e":null,"a":1}`},
		{`[1,2]`, `{"a":"b","c":null}`, `{"a":"b"}`},
		{`{}`, `{"a":{"bb":{"ccc":null}}}`, `{"a":{"bb":{}}}`},
		{
			`{"title":"Goodbye!","author":{"givenName":"John","familyName":"Doe"},"tags":["example","sample"],"content":"This will be unchanged"}`,
			`{"title":"Hello!","phoneNumber":"+01-123-456-7890","author":{"familyName":null},"tags":["example"]}`,
			`{"title":"Hello!","author":{"givenName":"John"},"tags":["example"],"content":"This will be unchanged","phoneNumber":"+01-123-456-7890"}`,
		},
	} {
		actual, err := diff.PatchJSON([]byte(c[0]), []byte(c[1]))
		require.NoError(t, err)
		require.JSONEq(t, c[2], string(actual), "%s with %s", c[0], c[1])
		checkLaws(t, []byte(c[0]), []byte(c[1]))
	}
}
