package opbits

// ExecutorAction holds the commands given to an executor, and its state.
type ExecutorAction uint64

// An executor's three commands, then its four states.
const (
	ExecutorStart   ExecutorAction = 1 << 1
	ExecutorStop    ExecutorAction = 1 << 3
	ExecutorRestart ExecutorAction = 1 << 5
	ExecutorPending ExecutorAction = 1 << 10
	ExecutorStarted ExecutorAction = 1 << 2
	ExecutorStopped ExecutorAction = 1 << 4
	ExecutorFailed  ExecutorAction = 1 << 11
)

var executorNames = bitNames[ExecutorAction]{
	{ExecutorStart, "start"}, {ExecutorStop, "stop"}, {ExecutorRestart, "restart"}, {ExecutorPending, "pending"},
	{ExecutorStarted, "started"}, {ExecutorStopped, "stopped"}, {ExecutorFailed, "failed"},
}

// ParseExecutorAction parses the format of String.
func ParseExecutorAction(text string) (ExecutorAction, error) { return executorNames.parse(text) }

// String returns the names of the bits, joined by commas.
func (a ExecutorAction) String() string { return executorNames.format(a) }

// Has reports whether every bit of op is set. It is true if op is 0.
func (a ExecutorAction) Has(op ExecutorAction) bool { return hasAll(a, op) }

// With returns a with the bits of op set.
func (a ExecutorAction) With(op ExecutorAction) ExecutorAction { return a | op }

// Without returns a with the bits of op cleared.
func (a ExecutorAction) Without(op ExecutorAction) ExecutorAction { return a &^ op }

// State returns a without its commands. Its String is what inapi prints for a.
func (a ExecutorAction) State() ExecutorAction {
	return a & (ExecutorPending | ExecutorStarted | ExecutorStopped | ExecutorFailed)
}
