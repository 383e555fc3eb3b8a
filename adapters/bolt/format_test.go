package bolt

import (
	"compress/gzip"
	"io"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// testdata/layout1.db.gz is a little-endian file with shadows in format 2. It must never be edited.
func TestLayout1Opens(t *testing.T) {
	file, err := os.Open("testdata/layout1.db.gz")
	require.NoError(t, err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	require.NoError(t, err)
	content, err := io.ReadAll(reader)
	require.NoError(t, err)
	path := makePath(t)
	require.NoError(t, os.WriteFile(path, content, 0o600))

	store := openStore(t, path)
	assert.Len(t, listShadows(t, store), 2)
	s, err := store.Get(t.Context(), "plant.gate")
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"role": "web", "example.com/zone": "east"}, s.Labels.Map())
	assert.Equal(t, shadow.Ack{Revision: 2, Failure: "disk <full>"}, s.Ack)
	assert.Equal(t, shadow.Order{Epoch: 11, Sequence: 12}, s.Order)
	assert.Equal(t, time.Date(2027, 1, 2, 3, 4, 5, 6, time.UTC), s.LastSeen())
	assert.Equal(t, `{ "id": 18446744073709551615 }`, s.Reported.Content().String())
	assert.Equal(t, `{"apps":[{"name":"web","version":"3"}]}`, string(s.Desired.JSON()))
	s, err = store.Get(t.Context(), "节点/desired only")
	require.NoError(t, err)
	assert.Equal(t, `{"apps":[]}`, string(s.Desired.JSON()))

	update(t, store, "plant.gate", func(s *shadow.Shadow) error {
		_, err := s.Revert()
		assert.JSONEq(t, `{"apps":[{"name":"web","version":"2"}]}`, string(s.Desired.JSON()))
		return err
	})
	assertFileMatchesMemory(t, store)
}
