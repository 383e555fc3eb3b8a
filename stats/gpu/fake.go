package gpu

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Fake is a [Source] for tests. The zero Fake is a machine without GPUs. Its
// methods are safe for concurrent use.
type Fake struct {
	mu      sync.Mutex
	devices []Device
	err     error
}

// NewFake returns a Fake that reports the given devices.
func NewFake(devices ...Device) *Fake { return &Fake{devices: cloneDevices(devices)} }

// Set makes later reads succeed with a copy of devices.
func (f *Fake) Set(devices ...Device) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.devices, f.err = cloneDevices(devices), nil
}

// Fail makes later reads return err, until Set or Fail(nil).
func (f *Fake) Fail(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.err = err
}

// Read returns a copy of the devices, with the current time.
func (f *Fake) Read(ctx context.Context) (Reading, error) {
	if err := ctx.Err(); err != nil {
		return Reading{}, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.err != nil {
		return Reading{}, f.err
	}
	return Reading{Time: time.Now(), Devices: cloneDevices(f.devices)}, nil
}

// cloneDevices shares each Err, as a deep copy would break errors.Is.
func cloneDevices(devices []Device) []Device {
	devices = slices.Clone(devices)
	for i := range devices {
		devices[i].Instances, devices[i].Processes = cloneDevices(devices[i].Instances), slices.Clone(devices[i].Processes)
	}
	return devices
}
