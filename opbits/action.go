package opbits

// Action holds the commands given to a pod, replica or application, or the
// states that it reports.
type Action uint32

// The first eight bits are commands, each followed by the state that fulfils it.
const (
	Start     Action = 1 << 1
	Running   Action = 1 << 2
	Stop      Action = 1 << 3
	Stopped   Action = 1 << 4
	Destroy   Action = 1 << 5
	Destroyed Action = 1 << 6
	Migrate   Action = 1 << 7
	Migrated  Action = 1 << 8
	Failover  Action = 1 << 9  // replace a replica that has failed
	Pending   Action = 1 << 11 // not yet scheduled or carried out
	Warning   Action = 1 << 12
	Restart   Action = 1 << 23 // stop, then start
	ResFree   Action = 1 << 24 // its resources have been released
	Hang      Action = 1 << 25
	Unbound   Action = 1 << 26
	Force     Action = 1 << 27
)

var actionNames = bitNames[Action]{
	{Start, "start"}, {Running, "running"}, {Stop, "stop"}, {Stopped, "stopped"},
	{Destroy, "destroy"}, {Destroyed, "destroyed"}, {Migrate, "migrate"}, {Migrated, "migrated"},
	{Failover, "failover"}, {Pending, "pending"}, {Warning, "warning"}, {Restart, "restart"},
	{ResFree, "resfree"}, {Hang, "hang"}, {Unbound, "unbound"}, {Force, "force"},
}

const (
	commands = Start | Stop | Destroy | Migrate
	states   = commands << 1
)

// ParseAction parses the format of String.
func ParseAction(text string) (Action, error) { return actionNames.parse(text) }

// String returns the names of the bits, joined by commas.
func (a Action) String() string { return actionNames.format(a) }

// Has reports whether every bit of op is set. It is true if op is 0.
func (a Action) Has(op Action) bool { return hasAll(a, op) }

// With returns a with the bits of op set.
func (a Action) With(op Action) Action { return a | op }

// Without returns a with the bits of op cleared.
func (a Action) Without(op Action) Action { return a &^ op }

// Strings returns the names of the named bits, lowest first. It is never nil.
func (a Action) Strings() []string {
	named, _ := actionNames.split(a)
	return named
}

// Valid reports whether a holds only bits that inapi accepts in a request: not
// ResFree, Hang, Unbound or Force.
func (a Action) Valid() bool { return hasAll(commands|states|Failover|Pending|Warning|Restart, a) }

// ControlFilter resolves conflicting commands: Destroy overrides Stop, which overrides Start.
func (a Action) ControlFilter() Action {
	switch {
	case a.Has(Destroy):
		return a.Without(Start | Stop)
	case a.Has(Stop):
		return a.Without(Start)
	}
	return a
}

// Achieved returns the states in status that fulfil a command in a.
func (a Action) Achieved(status Action) Action { return status & ((a & commands) << 1) }

// CleanStatus returns status without the states whose command a no longer holds.
func (a Action) CleanStatus(status Action) Action { return status.Without(states) | a.Achieved(status) }
