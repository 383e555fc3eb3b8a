package pod_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

func TestErrorInSpecHasPath(t *testing.T) {
	err := types.Unmarshal([]byte(`{"spec":{"vol_sys":{"size":"big"}}}`), new(pod.Pod))
	assert.EqualError(t, err, "spec.vol_sys.size: expected a number, found a string")
}
