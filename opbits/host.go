package opbits

// HostSetup holds an operator's commands for a host.
type HostSetup uint32

// The commands for a host.
const (
	HostStart   HostSetup = 1 << 1
	HostStop    HostSetup = 1 << 3
	HostDestroy HostSetup = 1 << 5
	HostForce   HostSetup = 1 << 27
)

var hostNames = bitNames[HostSetup]{
	{HostStart, "start"}, {HostStop, "stop"}, {HostDestroy, "destroy"}, {HostForce, "force"},
}

// ParseHostSetup parses the format of String.
func ParseHostSetup(text string) (HostSetup, error) { return hostNames.parse(text) }

// String returns the names of the bits, joined by commas.
func (h HostSetup) String() string { return hostNames.format(h) }

// Has reports whether every bit of op is set. It is true if op is 0.
func (h HostSetup) Has(op HostSetup) bool { return hasAll(h, op) }

// With returns h with the bits of op set.
func (h HostSetup) With(op HostSetup) HostSetup { return h | op }

// Without returns h with the bits of op cleared.
func (h HostSetup) Without(op HostSetup) HostSetup { return h &^ op }

// Command returns the effective command: the first that is set of
// HostStart, HostStop and HostDestroy, or else HostStart.
func (h HostSetup) Command() HostSetup {
	if given := h & (HostStart | HostStop | HostDestroy); given != 0 {
		return given & -given
	}
	return HostStart
}
