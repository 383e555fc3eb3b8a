package stats

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
)

func unixTime(t int64) time.Time       { return time.Unix(t, 0) }
func toDuration(n int64) time.Duration { return time.Duration(n) * time.Second }

type vector struct {
	Kind, Name                     string
	Cycle, IndexCycle, SampleCycle int64
	Start, Step, Count, Now        int64
	Samples                        []struct {
		Name        string
		Time, Value int64
		Append      bool
	}
	Extracts []struct {
		Name                             string
		Cycle, Time, WantTime, WantValue int64
	}
	Input Query
	Want  json.RawMessage
}

// run returns the value to compare with the vector's Want.
func (v vector) run(t *testing.T) any {
	// inapi silently drops the samples that are rejected here.
	check := func(value int64, err error) {
		if value < 0 {
			assert.ErrorIs(t, err, ErrNegative)
		} else if err != nil {
			assert.ErrorIs(t, err, ErrLate)
		}
	}
	f := NewFeed(toDuration(v.Cycle))
	switch v.Kind {
	case "feedCycle":
		return f.Cycle
	case "feed":
		for _, s := range v.Samples {
			write := f.Set
			if s.Append {
				write = f.Add
			}
			check(s.Value, write(s.Name, unixTime(s.Time), s.Value))
		}
		for _, e := range v.Extracts {
			end, mean, ok := f.Extract(e.Name, toDuration(e.Cycle), unixTime(e.Time))
			assert.Equal(t, []any{e.WantTime, max(e.WantValue, 0), e.WantValue != -1}, []any{end.Unix(), mean, ok}, "%+v", e)
		}
		removeExtensions(f.Items)
		return f
	case "index", "indexCycles":
		x := NewIndex(toDuration(v.IndexCycle), toDuration(v.SampleCycle))
		for _, s := range v.Samples {
			check(s.Value, x.Set(s.Name, unixTime(s.Time), s.Value))
		}
		for _, page := range x.Items {
			removeExtensions(page.Items)
		}
		return x
	case "syncTrim":
		series := Series{Name: v.Name}
		for _, s := range v.Samples {
			require.NoError(t, series.Insert(unixTime(s.Time), s.Value))
		}
		return series
	case "retention":
		for k := range v.Count {
			require.NoError(t, f.Set("a", unixTime(v.Start+k*v.Step), k))
		}
		points := f.Get("a").Items
		return map[string]any{"len": len(points), "first": points[0], "last": points[len(points)-1]}
	case "queryFix":
		require.NoError(t, v.Input.Resolve(unixTime(v.Now)))
		return v.Input
	}
	t.Fatal("unknown kind", v.Kind)
	return nil
}

// removeExtensions clears the fields that inapi does not have.
func removeExtensions(items []*Series) {
	for _, s := range items {
		s.Kind = KindLevel
		for _, p := range s.Items {
			p.Revision = 0
		}
	}
}

func TestVectors(t *testing.T) {
	for i, v := range vectors.Read[vector](t, "stats.jsonl") {
		t.Run(fmt.Sprint(v.Kind, "/", i+1), func(t *testing.T) {
			assert.JSONEq(t, string(v.Want), vectors.Encode(t, v.run(t)))
		})
	}
}

type wireRow struct {
	Name, Type string
	JSON       json.RawMessage
}

func TestWireJSON(t *testing.T) {
	for _, row := range vectors.Read[wireRow](t, "wire.jsonl") {
		v := map[string]any{
			"PbStatsIndexFeed": &Page{}, "PbStatsIndexList": &Index{}, "PbStatsSampleEntry": &Series{},
			"PbStatsSampleFeed": &Feed{}, "PbStatsSampleValue": &Point{},
			"TimeStatsEntryQuerySet": &QueryItem{}, "TimeStatsFeedQuerySet": &Query{},
		}[row.Type]
		assert.Equal(t, "{}", vectors.Encode(t, v), row.Name)
		require.NoError(t, json.Unmarshal(row.JSON, v))
		assert.Equal(t, string(row.JSON), vectors.Encode(t, v), row.Name)
	}
}
