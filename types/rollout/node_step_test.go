package rollout_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/rollout"
)

// Steps share the node states until one changes, leaves or is admitted.
func TestNodeStepLeavesItsReceiverUnchanged(t *testing.T) {
	random, now := rand.New(rand.NewPCG(1, 2)), time.Unix(1_800_000_000, 0)
	for range 20 {
		controller, err := rollout.NodeController{Stable: "v1"}.Submit("v2", rollout.NodeStrategy{Soak: rollout.Duration(time.Second)})
		require.NoError(t, err)
		for range 40 {
			now = now.Add(time.Duration(random.IntN(2)) * time.Second)
			var nodes []rollout.NodeObservation
			for i := range 20 {
				if name := fmt.Sprint("node-", i); random.IntN(40) > 0 {
					nodes = append(nodes, rollout.NodeObservation{Name: name, LastSeen: now, Version: controller.DesiredVersion(name), Health: rollout.HealthGood})
				}
			}
			before, err := json.Marshal(controller)
			require.NoError(t, err)
			next, _, err := controller.Step(now, nodes)
			require.NoError(t, err)
			after, err := json.Marshal(controller)
			require.NoError(t, err)
			require.Equal(t, string(before), string(after))
			controller = next
		}
	}
}
