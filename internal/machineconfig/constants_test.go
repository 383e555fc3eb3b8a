package machineconfig

import (
	"testing"

	"github.com/openshift/machine-config-operator/pkg/daemon/constants"
	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/adapters/kube/kata"
)

func TestConstantsMatchTheOperator(t *testing.T) {
	assert.Equal(t, constants.MachineConfigDaemonStateAnnotationKey, kata.AnnotationState)
	assert.Equal(t, constants.MachineConfigDaemonReasonAnnotationKey, kata.AnnotationReason)
	assert.Equal(t, constants.CurrentMachineConfigAnnotationKey, kata.AnnotationCurrentConfig)
	assert.Equal(t, constants.DesiredMachineConfigAnnotationKey, kata.AnnotationDesiredConfig)
	assert.Equal(t, constants.MachineConfigDaemonStateDone, kata.StateDone)
	assert.Equal(t, constants.MachineConfigDaemonStateWorking, kata.StateWorking)
	assert.Equal(t, constants.MachineConfigDaemonStateDegraded, kata.StateDegraded)
	assert.Equal(t, constants.MachineConfigDaemonStateUnreconcilable, kata.StateUnreconcilable)
}
