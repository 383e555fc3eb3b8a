package peers

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	kubelabels "k8s.io/apimachinery/pkg/labels"

	"github.com/fleetspec/fleetspec/types/labels"
)

// checkSelector requires the result of apimachinery, and reports whether text is valid.
func checkSelector(t *testing.T, text, key, value string) bool {
	actual, err := labels.ParseSelector(text)
	if strings.Contains(text, "\x00") { // apimachinery reads NUL as the end, and drops requirements
		require.Error(t, err)
		return false
	}
	expected, expectedErr := kubelabels.Parse(text)
	require.Equal(t, expectedErr == nil, err == nil, "%q: %v; apimachinery: %v", text, err, expectedErr)
	if err != nil {
		return false
	}
	for _, set := range []map[string]string{nil, {key: value}, {"a": value}, {"a": "", "b": "1"}, {"a": "2", "b": "a", "in": "in"}, {"a": "+3"}} {
		require.Equal(t, expected.Matches(kubelabels.Set(set)), actual.Matches(set), "%q on %v", text, set)
	}
	return true
}

func TestSelectorsAgreeWithApimachinery(t *testing.T) {
	tokens := []string{
		"a", "a", "b", "1", "2", " in ", " notin ", " in (", "(", ")", ")", ",", ",", "=", "==", "!=", "!", ">", "<", " ", "\n",
		"-", "x.y/", "A", "_", strings.Repeat("9", 19), strings.Repeat("z", 63),
	}
	random, validCount := rand.New(rand.NewPCG(1, 2)), 0
	for range 50_000 {
		text := tokens[random.IntN(3)]
		for range random.IntN(7) {
			text += tokens[random.IntN(len(tokens))]
		}
		if checkSelector(t, text[random.IntN(2):], "b", "2") {
			validCount++
		}
	}
	require.Greater(t, validCount, 5000)
}

func FuzzSelector(f *testing.F) {
	f.Add("x.y/a in (,b,,1), !c,d>3,e!=,in notin ()", "d", "4")
	f.Fuzz(func(t *testing.T, text, key, value string) { checkSelector(t, text, key, value) })
}
