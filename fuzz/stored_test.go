package fuzz_test

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/fuzz"
	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/stats"
)

// Each file holds what one release stored. None may ever be edited: a later
// release must read all of it, and may only add members when it writes it again.
func TestStoredDataKeepsOpening(t *testing.T) {
	type row struct {
		Type string
		JSON json.RawMessage
	}
	files, err := filepath.Glob("testdata/stored-*.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	all := fuzz.Types()
	for _, file := range files {
		for _, r := range vectors.Read[row](t, filepath.Base(file)) {
			i := slices.IndexFunc(all, func(typ reflect.Type) bool { return typ.String() == r.Type })
			require.GreaterOrEqual(t, i, 0, "%s is gone", r.Type)
			v := reflect.New(all[i]).Interface()
			require.NoError(t, json.Unmarshal(r.JSON, v), r.Type)
			stored, err := diff.Decode(r.JSON)
			require.NoError(t, err)
			changes, err := diff.Changes(map[string]any{r.Type: stored}, map[string]any{r.Type: v}, diff.Ignore("/shadow.State/format", "/shadow.Shadow/format", "/shadow.Shadow/*/format"))
			require.NoError(t, err)
			assert.Empty(t, slices.DeleteFunc(changes, func(c diff.Change) bool { return c.Op == diff.Add }), file)
		}
	}
}

// Each row is a feed and an index that release 0.1.0 recorded, with its results
// for a query on each. The file must never be edited.
func TestStoredStatsAnswerQueries(t *testing.T) {
	type row struct {
		Name                                 string
		Feed, Index, FeedResult, IndexResult json.RawMessage
		Query                                stats.Query
		Now                                  time.Time
	}
	rows := vectors.Read[row](t, "stats-v0.1.0.jsonl")
	require.NotEmpty(t, rows)
	for _, r := range rows {
		t.Run(r.Name, func(t *testing.T) {
			var feed stats.Feed
			var index stats.Index
			require.NoError(t, json.Unmarshal(r.Feed, &feed))
			require.NoError(t, json.Unmarshal(r.Index, &index))
			assertEncoding(t, r.Feed, &feed)
			assertEncoding(t, r.Index, &index)
			result, err := feed.Run(r.Query, r.Now)
			require.NoError(t, err)
			assertEncoding(t, r.FeedResult, result)
			result, err = index.Feed().Run(r.Query, r.Now)
			require.NoError(t, err)
			assertEncoding(t, r.IndexResult, result)
		})
	}
}

func assertEncoding[T any](t *testing.T, expected json.RawMessage, value T) {
	t.Helper()
	actual, err := json.Marshal(value)
	require.NoError(t, err)
	assert.Equal(t, string(expected), string(actual))
}
