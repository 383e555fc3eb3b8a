//go:build !(nvml && linux && cgo)

package nvml_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/stats/gpu"
	"github.com/fleetspec/fleetspec/stats/gpu/nvml"
)

func TestOpenWithoutBackend(t *testing.T) {
	source, err := nvml.Open(t.Context())
	assert.ErrorIs(t, err, gpu.ErrUnavailable)
	assert.ErrorContains(t, err, "-tags nvml")

	_, err = source.Read(t.Context())
	assert.ErrorIs(t, err, nvml.ErrClosed)
	assert.NoError(t, source.Close(t.Context()))
}
