//go:build nvml && linux && cgo

package nvml

import (
	"fmt"

	"github.com/fleetspec/fleetspec/stats/gpu"
)

// returnCode is an nvmlReturn_t.
type returnCode int32

const (
	success           returnCode = 0
	uninitialized     returnCode = 1
	invalidArgument   returnCode = 2
	notSupported      returnCode = 3
	noPermission      returnCode = 4
	notFound          returnCode = 6
	insufficientSize  returnCode = 7
	insufficientPower returnCode = 8
	driverNotLoaded   returnCode = 9
	timedOut          returnCode = 10
	irqIssue          returnCode = 11
	libraryNotFound   returnCode = 12
	functionNotFound  returnCode = 13
	gpuIsLost         returnCode = 15
	resetRequired     returnCode = 16
	blockedByOS       returnCode = 17
	versionMismatch   returnCode = 18
	noData            returnCode = 21
	deprecated        returnCode = 26
)

// codeDescriptions replaces nvmlErrorString, which a library may lack.
var codeDescriptions = map[returnCode]string{
	uninitialized:     "not initialised",
	invalidArgument:   "invalid argument",
	notSupported:      "not supported",
	noPermission:      "no permission",
	insufficientPower: "power cables are not attached properly",
	driverNotLoaded:   "driver is not loaded",
	timedOut:          "timed out",
	irqIssue:          "interrupt problem",
	libraryNotFound:   "library not found",
	resetRequired:     "GPU needs a reset",
	blockedByOS:       "blocked by the operating system",
	versionMismatch:   "driver and library versions differ",
}

// newCodeError returns an error for the code that function returned, or nil for success.
func newCodeError(function string, code returnCode) error {
	switch code {
	case success:
		return nil
	case gpuIsLost:
		return fmt.Errorf("%s: %w", function, gpu.ErrLost)
	}
	description, ok := codeDescriptions[code]
	if !ok {
		description = "failed"
	}
	return fmt.Errorf("%s: %s (NVML code %d)", function, description, code)
}

// getRemedy returns the corrective action for a failed Init.
func getRemedy(code returnCode) string {
	switch code {
	case driverNotLoaded:
		return "load the nvidia kernel module"
	case noPermission:
		return "give this user access to /dev/nvidia*"
	case versionMismatch:
		return "reboot to finish the driver's upgrade"
	default:
		return "check the driver with nvidia-smi"
	}
}
