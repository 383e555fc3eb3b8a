package rollout_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/rollout"
)

// testdata/format1/node_controller.json is a paused rollout of v3 that superseded v2, with
// nodes in each state. It must never be edited.
func TestNodeControllerFormat1Opens(t *testing.T) {
	saved, err := os.ReadFile("testdata/format1/node_controller.json")
	require.NoError(t, err)
	f := newNodeFixture(t, 12, "")
	require.NoError(t, json.Unmarshal(saved, &f.controller))
	encoded, err := json.Marshal(f.controller)
	require.NoError(t, err)
	assert.JSONEq(t, string(saved), string(encoded), "no member is lost")
	assert.Equal(t, map[string]int{"v1": 3, "v2": 3, "v3": 6}, f.countDesired())

	f.now = f.controller.SteppedAt
	f.setController(f.controller.Resume("v3"))
	progress, _ := f.runToEnd()
	assert.Equal(t, rollout.Active, progress.Phase)
	assert.Equal(t, map[string]int{"v3": 12}, f.countDesired())
}
