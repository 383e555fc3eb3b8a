//go:build nvml && linux && cgo

package nvml

import "fmt"

// library is a loaded NVML. It is never unloaded, since the driver may keep threads in it.
type library struct {
	sharedObject
	initFunction, shutdownFunction, countFunction, handleFunction function
}

// libraries is by path, and guarded by driverLock.
var libraries = map[string]*library{}

func initialize(path string) (session, error) {
	if libraries[path] == nil {
		lib, err := loadLibrary(path)
		if err != nil {
			return nil, err
		}
		libraries[path] = lib
	}
	if code := libraries[path].initFunction.call(); code != success {
		return nil, newUnavailableError(newCodeError("nvmlInit", code).Error(), getRemedy(code))
	}
	return libraries[path], nil
}

func loadLibrary(path string) (*library, error) {
	object, err := openSharedObject(path)
	if err != nil {
		return nil, newUnavailableError(err.Error(), "install the NVIDIA driver or, in a container, expose the GPUs to it")
	}
	lib := &library{sharedObject: object}
	for _, required := range []struct {
		function *function
		symbols  []string
	}{
		{&lib.initFunction, []string{"nvmlInit_v2", "nvmlInit"}},
		{&lib.shutdownFunction, []string{"nvmlShutdown"}},
		{&lib.countFunction, []string{"nvmlDeviceGetCount_v2", "nvmlDeviceGetCount"}},
		{&lib.handleFunction, []string{"nvmlDeviceGetHandleByIndex_v2", "nvmlDeviceGetHandleByIndex"}},
	} {
		var found bool
		if *required.function, found = object.findFunction(required.symbols...); !found {
			object.close()
			return nil, newUnavailableError(fmt.Sprintf("%q has no %s", path, required.symbols[0]), "use the library of a current NVIDIA driver")
		}
	}
	return lib, nil
}

func (l *library) shutdown() error { return newCodeError("nvmlShutdown", l.shutdownFunction.call()) }
