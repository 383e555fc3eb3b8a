package redact_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/redact"
)

type account struct {
	Password redact.String
	Endpoint redact.URL
	Tokens   redact.Strings
	Files    redact.Map[[]byte]
}

var sample = account{"p<w", "https://u:p@host/f", redact.Strings{"a", "b"}, redact.Map[[]byte]{"b": nil, "a": []byte("key")}}

// logAsJSON returns the JSON that slog writes for value.
func logAsJSON(value any) string {
	var buffer bytes.Buffer
	slog.New(slog.NewJSONHandler(&buffer, nil)).Info("", "v", value)
	_, text, _ := strings.Cut(buffer.String(), `"v":`)
	return strings.TrimSuffix(text, "}\n")
}

func TestFormatAppliesTheVerbToTheMask(t *testing.T) {
	assert.Equal(t,
		"{Password:[REDACTED] Endpoint:https://[REDACTED]@host/f Tokens:[[REDACTED] [REDACTED]] Files:map[a:[REDACTED] b:[REDACTED]]}",
		fmt.Sprintf("%+v", sample))
	assert.Equal(t, `"[REDACTED]"|  [RED|`, fmt.Sprintf("%q|%6.4s|", sample.Password, sample.Password))
	assert.Equal(t, "{  [] map[]}", fmt.Sprint(account{}))
}

func TestLogValueMasks(t *testing.T) {
	for _, value := range []slog.LogValuer{sample.Password, sample.Endpoint, sample.Tokens, sample.Files} {
		// A handler may pass the resolved value to any encoder.
		encoded, err := json.Marshal(value.LogValue().Any())
		require.NoError(t, err)
		assert.Equal(t, logAsJSON([]any{value}), "["+string(encoded)+"]")
	}
}

func TestLoggedJSONIsMasked(t *testing.T) {
	assert.JSONEq(t, `{"Password":"[REDACTED]","Endpoint":"https://[REDACTED]@host/f","Tokens":["[REDACTED]","[REDACTED]"],
		"Files":{"a":"[REDACTED]","b":"[REDACTED]"}}`, logAsJSON(sample))
	assert.JSONEq(t, `{"Password":"","Endpoint":"","Tokens":null,"Files":null}`, logAsJSON(account{}))
}

func TestMaskingDoesNotDependOnNestingDepth(t *testing.T) {
	var value any = redact.String("password")
	for range 200 {
		value = []any{value}
		require.Contains(t, logAsJSON(value), redact.Mask)
		encoded, err := json.Marshal(value)
		require.NoError(t, err)
		require.Contains(t, string(encoded), "password")
	}
}

func TestOtherEncodingsKeepTheData(t *testing.T) {
	for expected, value := range map[string]account{
		`{"Password":"p<w","Endpoint":"https://u:p@host/f","Tokens":["a","b"],"Files":{"a":"a2V5","b":null}}`: sample,
		`{"Password":"","Endpoint":"","Tokens":null,"Files":null}`:                                            {},
	} {
		encoded, err := jsonv2.Marshal(value)
		require.NoError(t, err)
		assert.Equal(t, expected, string(encoded))
		encoded, err = json.Marshal(value)
		require.NoError(t, err)
		assert.Equal(t, strings.ReplaceAll(expected, "<", `\u003c`), string(encoded))

		var buffer bytes.Buffer
		var decoded account
		require.NoError(t, gob.NewEncoder(&buffer).Encode(value))
		require.NoError(t, gob.NewDecoder(&buffer).Decode(&decoded))
		assert.Equal(t, value, decoded)
	}
}

func TestURLMask(t *testing.T) {
	for url, expected := range map[redact.URL]string{
		"https://host/f":          "https://host/f",
		"https://u:p@host/f?s=1":  "https://[REDACTED]@host/f?[REDACTED]",
		"https://u:p@q@host/f#t":  "https://[REDACTED]@host/f#[REDACTED]",
		"https://u:p?q@host/f":    "https://[REDACTED]",
		"host/f?next=https://a/b": "host/f?[REDACTED]",
		"?token=1":                "?[REDACTED]",
	} {
		assert.Equal(t, expected, fmt.Sprint(url))
	}
}

func FuzzURLMask(f *testing.F) {
	f.Add("user", "host/path", "a=b")
	f.Add("a@b?c", "[::1]:80", "next=https://a@b/")
	f.Fuzz(func(t *testing.T, user, host, query string) {
		const secret = "hunter2"
		if strings.Contains(host, secret) {
			t.Skip()
		}
		url := redact.URL("https://" + user + ":" + secret + "@" + host + "?" + query + "&token=" + secret)
		assert.NotContains(t, fmt.Sprint(url), secret)
	})
}
