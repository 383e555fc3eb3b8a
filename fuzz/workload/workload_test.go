package workload_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/fuzz/workload"
)

func TestSeedDeterminesOutput(t *testing.T) {
	for _, shape := range workload.Shapes() {
		assert.Equal(t, shape.Generate(1), shape.Generate(1), shape.Name)
		assert.NotEqual(t, shape.Generate(1).Report, shape.Generate(2).Report, shape.Name)
	}
}

func TestSizes(t *testing.T) {
	expected := map[string]struct{ report, desire int }{
		"small":  {1_630, 200},
		"medium": {18_800, 2_400},
		"large":  {363_000, 24_500},
		"twin":   {53_000, 51_500},
	}
	scaled := workload.Standard(1, 10)
	require.Len(t, scaled, len(expected))
	for i, w := range workload.Standard(1, 1) {
		assert.InEpsilon(t, expected[w.Name].report, len(w.Report), 0.1, w.Name)
		assert.InEpsilon(t, expected[w.Name].desire, len(w.Desire), 0.1, w.Name)
		assert.InEpsilon(t, 10*len(w.Report), len(scaled[i].Report), 0.2, w.Name)
	}
}

func TestDocumentsDifferInFewValues(t *testing.T) {
	for _, w := range workload.Standard(1, 1) {
		t.Run(w.Name, func(t *testing.T) {
			report := flattenScalars(t, w.Report)
			for _, doc := range [][]byte{w.NextReport, w.Desire} {
				other, changed := flattenScalars(t, doc), 0
				for path, value := range other {
					require.NotNil(t, report[path], path)
					if value != report[path] {
						changed++
					}
				}
				assert.Positive(t, changed)
				assert.Less(t, changed, len(other)/2)
			}
			assert.Len(t, flattenScalars(t, w.NextReport), len(report))
		})
	}
}

// flattenScalars returns a document's scalars by path.
func flattenScalars(t *testing.T, data []byte) map[string]any {
	t.Helper()
	var doc any
	require.NoError(t, json.Unmarshal(data, &doc))
	all := map[string]any{}
	var walk func(path string, v any)
	walk = func(path string, v any) {
		switch v := v.(type) {
		case map[string]any:
			for key, member := range v {
				walk(path+"/"+key, member)
			}
		case []any:
			for i, element := range v {
				walk(fmt.Sprint(path, "/", i), element)
			}
		default:
			all[path] = v
		}
	}
	walk("", doc)
	return all
}

func TestLoad(t *testing.T) {
	files := fstest.MapFS{
		"a.report.json":      {Data: []byte("1")},
		"a.next-report.json": {Data: []byte("2")},
		"a.desire.json":      {Data: []byte("3")},
		"notes.txt":          {},
	}
	actual, err := workload.Load(files)
	require.NoError(t, err)
	assert.Equal(t, []workload.Workload{{Name: "a", Report: []byte("1"), NextReport: []byte("2"), Desire: []byte("3")}}, actual)

	delete(files, "a.desire.json")
	_, err = workload.Load(files)
	assert.ErrorIs(t, err, fs.ErrNotExist)

	_, err = workload.Load(fstest.MapFS{})
	assert.ErrorContains(t, err, "NAME.report.json")
}
