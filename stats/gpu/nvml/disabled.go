//go:build !(nvml && linux && cgo)

package nvml

func initialize(string) (session, error) {
	return nil, newUnavailableError("this program was built without NVML", "build it for Linux with CGO_ENABLED=1 and -tags nvml")
}
