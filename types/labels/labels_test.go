package labels_test

import (
	"encoding/json"
	"fmt"
	"log"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/labels"
)

func ExampleParseSelector() {
	selector, err := labels.ParseSelector("zone in (east, west), !retired")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(selector.Matches(map[string]string{"zone": "east"}))
	_, err = labels.ParseSelector("zone in (east west)")
	fmt.Println(err)
	// Output:
	// true
	// invalid selector at offset 14: expected "," or ")"
}

func TestMatches(t *testing.T) {
	set, err := labels.ParseSet(" zone = east,cores=8 ,empty=,in=notin")
	require.NoError(t, err)
	for text, expected := range map[string]bool{
		"": true, " \r\n": true, "zone": true, "!zone": false, "!gpu": true, "zone=east": true, "zone==west": false,
		"zone!=east": false, "gpu!=x": true, "gpu notin (x)": true, "gpu in ()": false, "empty in (a,)": true, "empty=": true,
		"cores>7,cores<9": true, "cores>8": false, "cores<8": false, "zone<1": false, "gpu<1": false, "in in (notin)": true,
		"zone=east,gpu": false,
	} {
		selector, err := labels.ParseSelector(text)
		require.NoError(t, err, text)
		assert.Equal(t, expected, selector.Matches(set.Map()), text)
		assert.Equal(t, expected, selector.MatchesSet(set), text)
	}
}

func TestErrorOffsets(t *testing.T) {
	for text, offset := range map[string]int{
		"a,": 2, "a b": 2, "!a=b": 2, "a in b": 5, "a in (b": 7, "a=-b": 2, "a>x": 2, "a>-1": 2, "a=b)": 3, " A.b/c": 1, "a===b": 3, "a=b\x00c": 2,
	} {
		_, err := labels.ParseSelector(text)
		var syntax *labels.SyntaxError
		require.ErrorAs(t, err, &syntax, text)
		assert.Equal(t, offset, syntax.Offset, text)
	}
}

func TestInvalidSets(t *testing.T) {
	for _, text := range []string{"a", "a=1,a=2", "=1", "a=b=c", "a=1,"} {
		_, err := labels.ParseSet(text)
		assert.Error(t, err, text)
	}
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"a":"b,c=d"}`), new(labels.Set)), `label "a"`)
}

func FuzzParseSet(f *testing.F) {
	f.Add("example.test/b=2, a=")
	f.Fuzz(func(t *testing.T, text string) {
		set, err := labels.ParseSet(text)
		if err != nil {
			return
		}
		parsed, err := labels.ParseSet(set.String())
		require.NoError(t, err)
		require.Equal(t, set, parsed)
		encoded, err := json.Marshal(set)
		require.NoError(t, err)
		var decoded labels.Set
		require.NoError(t, json.Unmarshal(encoded, &decoded))
		require.Equal(t, set, decoded)
	})
}
