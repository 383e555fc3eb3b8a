// Package gpu describes GPU readings, independently of their source.
//
// A [Source] gives a [Reading], which converts to the extension of a node's
// stats and records into a stats.Feed. Package nvml is the Source for NVIDIA
// cards, and [Fake] is one for tests. This package needs no cgo and no driver.
package gpu

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"strconv"
	"time"

	"github.com/fleetspec/fleetspec/internal/nullable"
)

var (
	// ErrUnavailable means that this program cannot read GPUs on this machine,
	// because a backend, a driver or a permission is missing.
	ErrUnavailable = errors.New("GPU metrics are unavailable")
	// ErrLost marks a device that is disconnected from the bus or unresponsive.
	ErrLost error = lostError{}
)

// lostError has no fields because json/v2 rejects a struct with only unexported ones.
type lostError struct{}

func (lostError) Error() string { return "GPU is lost" }

// A Source reads the GPUs of one machine.
type Source interface {
	// Read takes a fresh reading, which the caller owns. It is safe for
	// concurrent use and returns when ctx ends, even if the driver blocks.
	// The failure of one device is in its Err and is no error of Read.
	Read(ctx context.Context) (Reading, error)
}

// A Reading is the state of every device at one time.
type Reading struct {
	Time    time.Time
	Devices DeviceList
}

// A DeviceList is a list of devices. Nil encodes as null under every JSON library.
type DeviceList []Device

// MarshalJSONTo writes null for a nil list, and otherwise selects the default encoding.
func (l DeviceList) MarshalJSONTo(enc *jsontext.Encoder) error {
	if l == nil {
		return enc.WriteToken(jsontext.Null)
	}
	return errors.ErrUnsupported
}

// A Device is one card, or one MIG instance of a card.
type Device struct {
	// Index is the driver's index of the device, and may change on reboot.
	Index int
	// UUID identifies the device. It and Name are empty if they cannot be read.
	UUID, Name string

	MemoryUsed  Metric // bytes
	MemoryTotal Metric // bytes
	Utilization Metric // percent of recent time in which a kernel ran, 0 to 100
	Temperature Metric // degrees Celsius
	Power       Metric // milliwatts

	// UsedIncludesReserved is set when MemoryUsed also counts the memory reserved by the driver, which
	// does not report it separately.
	UsedIncludesReserved bool

	// Processes are those with a context on the device, sorted by PID. Those of a MIG
	// card, which need privileges to list, include those of its Instances.
	Processes nullable.Slice[Process]

	// Instances are the MIG partitions of a card. Their memory is part of the
	// card's: use [Device.Memory] and do not add the two.
	Instances DeviceList

	// Err describes the failed queries of this device. Valid metrics remain usable.
	Err error
}

// A Process is a user of a device.
type Process struct {
	// PID is as the driver reports it, which in a container may be the host's.
	PID        int
	MemoryUsed Metric // bytes
}

// A Metric is a measurement that a device may not support. The zero Metric is "not
// supported", which differs from Known(0).
type Metric struct {
	Value int64
	Valid bool
}

// Known returns the valid Metric with value v.
func Known(v int64) Metric { return Metric{Value: v, Valid: true} }

// String returns the value in decimal, or "n/a".
func (m Metric) String() string {
	if !m.Valid {
		return "n/a"
	}
	return strconv.FormatInt(m.Value, 10)
}
