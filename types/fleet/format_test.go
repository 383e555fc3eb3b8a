package fleet_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types"
)

// testdata/controller-format1.json has web midway from v1 to v2, and logs removed. It must never be edited.
func TestControllerFormat1Opens(t *testing.T) {
	saved, err := os.ReadFile("testdata/controller-format1.json")
	require.NoError(t, err)
	f := newTestFleet(t, "role=web", "role=web", "role=web")
	require.NoError(t, json.Unmarshal(saved, &f.controller))
	assert.JSONEq(t, string(saved), f.encodeController(), "no member is lost")
	assert.True(t, f.controller.Deployments["logs"].Removed)

	f.now = f.controller.Deployments["web"].Nodes.SteppedAt
	for range 20 {
		f.runAgents()
		for _, update := range f.stepController() {
			f.updateNode(update.Key, update.ApplyTo)
		}
	}
	assert.Equal(t, "v2", f.controller.Deployments["web"].Nodes.Stable)
	for _, key := range []string{"n0", "n1", "n2"} {
		assert.Equal(t, []types.AppInfo{{Name: "web", Version: "v2"}}, f.getDesire(key).AppInfos(false))
	}
}
