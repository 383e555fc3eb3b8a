package main

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/validate"
)

// generateStrings returns concatenations of the fragments that the formats distinguish.
func generateStrings() []string {
	fragments := append(strings.Fields(`a z A C: 0 1 7 00 6553 5 6 - _ . .. / \ + = == e E m k Ki Gi i é aGk _object_`), " ", "\n", "\x00")
	for _, length := range []int{13, 22, 27, 32, 40, 43, 62, 64, 252} {
		fragments = append(fragments, strings.Repeat("a", length))
	}
	random := rand.New(rand.NewPCG(1, 2))
	texts := []string{""}
	for range 10000 {
		var text strings.Builder
		for range 1 + random.IntN(4) {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
		texts = append(texts, text.String())
	}
	return texts
}

func compareWithReference(t *testing.T, name string, isAccepted, isExpected func(string) bool) {
	t.Helper()
	counts := map[bool]int{}
	for _, text := range generateStrings() {
		expected := isExpected(text)
		counts[expected]++
		require.Equal(t, expected, isAccepted(text), "%s: %q", name, text)
	}
	assert.Len(t, counts, 2, "%s needs accepted and rejected strings", name)
}

func TestFormatsAgreeWithPackageValidate(t *testing.T) {
	for pattern, format := range stringFormats {
		text, err := json.Marshal(format.applyTo(&schema{}, false))
		require.NoError(t, err)
		document, err := validator.UnmarshalJSON(strings.NewReader(string(text)))
		require.NoError(t, err)
		c := validator.NewCompiler()
		require.NoError(t, c.AddResource("format.json", document))
		s := c.MustCompile("format.json")
		compareWithReference(t, string(pattern), func(text string) bool { return s.Validate(text) == nil }, pattern.Match)
	}
}

func TestFieldsAgreeWithPackageValidate(t *testing.T) {
	for typeName, newValue := range map[string]func(string) any{
		"TCPSocketAction":      func(s string) any { return types.TCPSocketAction{Port: types.FromString(s)} },
		"EmptyDirVolumeSource": func(s string) any { return types.EmptyDirVolumeSource{SizeLimit: s} },
		"NodeStats":            func(s string) any { return types.NodeStats{Usage: map[string]string{"cpu": s}} },
		"Secret":               func(s string) any { return types.Secret{Name: "a", Data: map[string][]byte{s: nil}} },
		"Configuration":        func(s string) any { return types.Configuration{Name: "a", Data: map[string]string{s: "{}"}} },
	} {
		s := compileSchema(t, edgeFile, typeName)
		compareWithReference(t, typeName, func(text string) bool { return validateValue(s, newValue(text)) == nil }, func(text string) bool {
			err := validate.Struct(newValue(text))
			// A pattern cannot bound the magnitude of a quantity.
			return err == nil || !strings.HasPrefix(text, "-") && strings.Contains(err.Error(), "less than 8Ei")
		})
	}
}

func TestBase64AgreesWithTheDecoder(t *testing.T) {
	s := compileSchema(t, wireFile, "RPCResponse")
	compareWithReference(t, "base64", func(text string) bool { return s.Validate(map[string]any{"body": text}) == nil }, func(text string) bool {
		_, err := base64.StdEncoding.DecodeString(text)
		return err == nil
	})
}
