package host

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// The range that [Host.AllocatePort] allocates from, inclusive.
const (
	FirstAutoPort uint16 = 15000
	LastAutoPort  uint16 = 19999
)

// The errors of port allocation.
var (
	ErrPortTaken  = errors.New("port is in use")
	ErrNoFreePort = errors.New("no free port from 15000 to 19999")
)

var errNilHost = errors.New("host is nil")

func (h *Host) usedPorts() []uint32 {
	if h == nil || h.Operate == nil {
		return nil
	}
	return h.Operate.PortUsed
}

// ensureOperate returns Operate, which it allocates if nil.
func (h *Host) ensureOperate() *Operate {
	if h.Operate == nil {
		h.Operate = &Operate{}
	}
	return h.Operate
}

// HasPort reports whether the port is in use.
func (h *Host) HasPort(port uint16) bool { return slices.Contains(h.usedPorts(), uint32(port)) }

// ReservePort records the port as in use, or returns [ErrPortTaken].
func (h *Host) ReservePort(port uint16) error {
	switch {
	case h == nil:
		return errNilHost
	case port == 0:
		return errors.New("port must be 1 to 65535; AllocatePort selects a free port")
	case h.HasPort(port):
		return fmt.Errorf("%w: %d", ErrPortTaken, port)
	}
	h.ensureOperate().PortUsed = append(h.usedPorts(), uint32(port))
	return nil
}

// AllocatePort reserves a free port of the automatic range, or returns
// [ErrNoFreePort]. The search starts at a random offset, so that the clients of a port
// just freed are unlikely to reach its next owner.
func (h *Host) AllocatePort() (uint16, error) {
	if h == nil {
		return 0, errNilHost
	}
	const size = LastAutoPort - FirstAutoPort + 1
	var inUse [size]bool
	for _, port := range h.usedPorts() {
		if offset := port - uint32(FirstAutoPort); offset < uint32(size) {
			inUse[offset] = true
		}
	}
	start := rand.N(size)
	for i := range size {
		if offset := (start + i) % size; !inUse[offset] {
			port := FirstAutoPort + offset
			return port, h.ReservePort(port)
		}
	}
	return 0, ErrNoFreePort
}

// FreePort releases the port and reports whether it was in use.
func (h *Host) FreePort(port uint16) (found bool) {
	if found = h.HasPort(port); found {
		h.Operate.PortUsed = slices.DeleteFunc(slices.Clone(h.usedPorts()), func(p uint32) bool { return p == uint32(port) })
	}
	return found
}

// FreeAllPorts releases every port.
func (h *Host) FreeAllPorts() {
	if h.usedPorts() != nil {
		h.Operate.PortUsed = nil
	}
}

// SortPorts sorts the used ports in ascending order.
func (h *Host) SortPorts() { slices.Sort(h.usedPorts()) }

// AddCPU changes the CPU in use, in 0.1 core. The total may go below zero, and
// saturates at the limits of its type.
func (h *Host) AddCPU(amount int32) {
	if h != nil {
		addSaturating(&h.ensureOperate().CPUUsed, amount, math.MaxInt32)
	}
}

// AddMem is [Host.AddCPU] for memory, in MiB.
func (h *Host) AddMem(amount int64) {
	if h != nil {
		addSaturating(&h.ensureOperate().MemUsed, amount, math.MaxInt64)
	}
}

func addSaturating[N int32 | int64](total *N, amount, maxValue N) {
	if amount >= 0 {
		*total = min(*total, maxValue-amount) + amount
	} else {
		*total = max(*total, -maxValue-1-amount) + amount
	}
}
