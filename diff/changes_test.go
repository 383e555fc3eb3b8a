package diff_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/diff/jsonpatch"
)

func formatList(elements []string) string { return `{"l":[` + strings.Join(elements, ",") + `]}` }

// createPatch requires that maps and text give the same patch, and that it applies.
func createPatch(t *testing.T, from, to string, opts ...diff.Option) (patch jsonpatch.Patch, size int) {
	t.Helper()
	text, err := diff.ChangesJSON([]byte(from), []byte(to), opts...)
	require.NoError(t, err)
	changes, err := diff.Changes(decode(t, from), decode(t, to), opts...)
	require.NoError(t, err)
	patch, err = jsonpatch.FromChanges(changes)
	require.NoError(t, err)
	require.Equal(t, reparse(t, patch), parse(t, text))
	patched, err := jsonpatch.ApplyJSON([]byte(from), text)
	require.NoError(t, err)
	require.Equal(t, parse(t, to), parse(t, patched))
	return patch, len(text)
}

func TestInsertionOrRemovalIsOneChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, format := range []string{`%d`, `{"name":"n%d"}`, `{"spec":{"id":[%d]}}`, `repeating`} {
		for _, editCount := range []int{1, 2, 5, 20} {
			from := formatNumbered(200, format)
			if format == "repeating" {
				for i := range from {
					from[i] = fmt.Sprint(random.IntN(3))
				}
			}
			to := slices.Clone(from)
			for n := range editCount {
				if i := random.IntN(len(to)); n%2 == 0 {
					to = slices.Insert(to, i, from[random.IntN(len(from))])
				} else {
					to = slices.Delete(to, i, i+1)
				}
			}
			patch, _ := createPatch(t, formatList(from), formatList(to))
			assert.LessOrEqual(t, len(patch), editCount, format)
		}
	}
}

func TestInsertionAmongEditedElements(t *testing.T) {
	from := formatNumbered(50, `{"name":"n%d","usage":{"cpu":1}}`)
	to := append([]string{`{"name":"new"}`}, formatNumbered(50, `{"name":"n%d","usage":{"cpu":2}}`)...)
	patch, _ := createPatch(t, formatList(from), formatList(to))
	assert.Len(t, patch, 51)
}

func TestEditInPlaceIsOneChange(t *testing.T) {
	patch, _ := createPatch(t, `{"l":[0,1,0,0,1,1]}`, `{"l":[1,1,0,0,1,0]}`)
	assert.Len(t, patch, 2)
}

func TestSearchIsBounded(t *testing.T) {
	from := formatNumbered(3000, `%d`)
	to := slices.Clone(from)
	slices.Reverse(to)
	patch, _ := createPatch(t, formatList(from), formatList(to), diff.Condense())
	require.Len(t, patch, 1)
	assert.Equal(t, "/l", patch[0].Path)
}

func TestCondense(t *testing.T) {
	key := strings.Repeat("k", 10_000)
	from := `{"same":1,"` + key + `":[` + strings.Repeat("0,", 10_000) + `0]}`
	to := strings.ReplaceAll(from, "0", "1")
	_, size := createPatch(t, from, to, diff.Condense())
	assert.Less(t, size, len(to)+100)

	padding := strings.Repeat("x", 100)
	from = `{` + strings.Join(formatNumbered(diff.MaxOperations+1, `"%d":{"p":"`+padding+`","v":0}`), ",") + `}`
	text, err := jsonpatch.CreateJSON([]byte(from), []byte(strings.ReplaceAll(from, `"v":0`, `"v":1`)))
	require.NoError(t, err)
	var operations []json.RawMessage
	require.NoError(t, json.Unmarshal(text, &operations))
	assert.Len(t, operations, 1, "more operations than Apply accepts")

	patch, _ := createPatch(t, `{"usage":{"cpu":1,"memory":1}}`, `{"usage":{"cpu":2,"memory":2}}`, diff.Condense())
	assert.Len(t, patch, 2, "a small container keeps its changes")
}

func TestChangesOfBranchingCycles(t *testing.T) {
	cycle := object{}
	cycle["a"], cycle["b"], cycle["l"] = cycle, cycle, []any{cycle, cycle, 1}
	for _, opts := range [][]diff.Option{nil, {diff.Condense(), diff.ByKey("name", "/*/l"), diff.Ignore("/*/*/t")}} {
		_, err := diff.Changes(cycle, cycle, opts...)
		assert.ErrorIs(t, err, diff.ErrTooDeep)
	}
}
