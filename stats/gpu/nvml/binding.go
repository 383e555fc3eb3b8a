//go:build nvml && linux && cgo

package nvml

// Every NVML function is called through a pointer from dlsym. The binary thus has
// no undefined NVML symbol, and starts even when it is linked with "-z now".

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { unsigned long long total, free, used; } memory_v1;
typedef struct { unsigned version; unsigned long long total, reserved, free, used; } memory_v2;
typedef struct { unsigned gpu, memory; } utilization;
typedef struct { unsigned version, sensor; int celsius; } temperature_v1;
typedef struct { unsigned pid; unsigned long long memory; unsigned gpu_instance, compute_instance; } process_v2;

// dlerror is per thread, so it must be read in the same call.
static void *open_library(const char *path, char *message, size_t size) {
	void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
	if (!library) snprintf(message, size, "%s", dlerror());
	return library;
}

static int call(void *f) { return ((int (*)(void))f)(); }
static int call_out(void *f, void *out) { return ((int (*)(void *))f)(out); }
static int call_index_out(void *f, unsigned i, void *out) { return ((int (*)(unsigned, void *))f)(i, out); }
static int call_device_out(void *f, uintptr_t d, void *out) { return ((int (*)(void *, void *))f)((void *)d, out); }
static int call_device_text(void *f, uintptr_t d, char *out, unsigned size) {
	return ((int (*)(void *, char *, unsigned))f)((void *)d, out, size);
}
static int call_device_index_out(void *f, uintptr_t d, unsigned i, void *out) {
	return ((int (*)(void *, unsigned, void *))f)((void *)d, i, out);
}
static int call_device_out_out(void *f, uintptr_t d, void *first, void *second) {
	return ((int (*)(void *, void *, void *))f)((void *)d, first, second);
}
*/
import "C"

import (
	"errors"
	"unsafe"
)

// sharedObject is a handle from dlopen.
type sharedObject struct{ handle unsafe.Pointer }

// function is the address of an NVML function. Each method is for one C signature.
type function struct{ address unsafe.Pointer }

// deviceHandle is an nvmlDevice_t, which is opaque.
type deviceHandle uintptr

func openSharedObject(path string) (sharedObject, error) {
	var message [512]C.char
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	handle := C.open_library(name, &message[0], C.size_t(len(message)))
	if handle == nil {
		return sharedObject{}, errors.New(C.GoString(&message[0]))
	}
	return sharedObject{handle}, nil
}

func (o sharedObject) close() { C.dlclose(o.handle) }

// findFunction returns the first of symbols that the object has.
func (o sharedObject) findFunction(symbols ...string) (f function, found bool) {
	for _, symbol := range symbols {
		name := C.CString(symbol)
		f.address = C.dlsym(o.handle, name)
		C.free(unsafe.Pointer(name))
		if f.address != nil {
			return f, true
		}
	}
	return f, false
}

func (f function) call() returnCode { return returnCode(C.call(f.address)) }

func (f function) getDeviceCount() (count uint32, code returnCode) {
	code = returnCode(C.call_out(f.address, unsafe.Pointer(&count)))
	return count, code
}

func (f function) getDeviceHandle(index int) (device deviceHandle, code returnCode) {
	code = returnCode(C.call_index_out(f.address, C.uint(index), unsafe.Pointer(&device)))
	return device, code
}

func (f function) getInstanceHandle(card deviceHandle, index int) (instance deviceHandle, code returnCode) {
	code = returnCode(C.call_device_index_out(f.address, C.uintptr_t(card), C.uint(index), unsafe.Pointer(&instance)))
	return instance, code
}

// fill calls a function whose only result is *out.
func (f function) fill(device deviceHandle, out unsafe.Pointer) returnCode {
	return returnCode(C.call_device_out(f.address, C.uintptr_t(device), out))
}

func (f function) getUnsigned(device deviceHandle) (int64, returnCode) {
	var value uint32
	code := f.fill(device, unsafe.Pointer(&value))
	return int64(value), code
}

func (f function) getText(device deviceHandle) (string, returnCode) {
	var text [96 + 1]C.char // NVML's size for a name or UUID, and a NUL that it cannot overwrite
	code := C.call_device_text(f.address, C.uintptr_t(device), &text[0], C.uint(len(text)-1))
	return C.GoString(&text[0]), returnCode(code)
}

// encodeVersion returns the version member of an NVML struct.
func encodeVersion(size, version C.uint) C.uint { return size | version<<24 }

type memoryInfo struct {
	used, total      uint64
	includesReserved bool
}

func (f function) getMemoryV1(device deviceHandle) (memoryInfo, returnCode) {
	var memory C.memory_v1
	code := f.fill(device, unsafe.Pointer(&memory))
	return memoryInfo{uint64(memory.used), uint64(memory.total), true}, code
}

func (f function) getMemoryV2(device deviceHandle) (memoryInfo, returnCode) {
	memory := C.memory_v2{version: encodeVersion(C.sizeof_memory_v2, 2)}
	code := f.fill(device, unsafe.Pointer(&memory))
	return memoryInfo{uint64(memory.used), uint64(memory.total), false}, code
}

func (f function) getUtilization(device deviceHandle) (int64, returnCode) {
	var rates C.utilization
	code := f.fill(device, unsafe.Pointer(&rates))
	return int64(rates.gpu), code
}

const gpuSensor = 0

func (f function) getTemperature(device deviceHandle) (int64, returnCode) {
	var celsius int32
	code := C.call_device_index_out(f.address, C.uintptr_t(device), gpuSensor, unsafe.Pointer(&celsius))
	return int64(celsius), returnCode(code)
}

func (f function) getVersionedTemperature(device deviceHandle) (int64, returnCode) {
	temperature := C.temperature_v1{version: encodeVersion(C.sizeof_temperature_v1, 1), sensor: gpuSensor}
	code := f.fill(device, unsafe.Pointer(&temperature))
	return int64(temperature.celsius), code
}

func (f function) isMIGEnabled(device deviceHandle) (bool, returnCode) {
	var current, pending uint32
	code := C.call_device_out_out(f.address, C.uintptr_t(device), unsafe.Pointer(&current), unsafe.Pointer(&pending))
	return current == 1, returnCode(code)
}

type processInfo struct {
	pid    uint32
	memory uint64
}

// getProcesses retries with a larger array, since processes start at any time.
func (f function) getProcesses(device deviceHandle) (processes []processInfo, code returnCode) {
	const maxAttempts, maxProcesses = 4, 1 << 20
	count := uint32(32)
	for range maxAttempts {
		infos := make([]C.process_v2, 2*min(max(count, 1), maxProcesses))
		count = uint32(len(infos))
		code = returnCode(C.call_device_out_out(f.address, C.uintptr_t(device), unsafe.Pointer(&count), unsafe.Pointer(&infos[0])))
		if code == success {
			for _, info := range infos[:min(int(count), len(infos))] {
				processes = append(processes, processInfo{uint32(info.pid), uint64(info.memory)})
			}
		}
		if code != insufficientSize {
			break
		}
	}
	return processes, code
}
