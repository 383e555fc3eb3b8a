package cluster

import (
	"strconv"
	"time"

	"github.com/fleetspec/fleetspec/types/keyed"
)

// LogEntry is the latest outcome of one step of an operation. Updated is Unix
// milliseconds.
type LogEntry struct {
	Name    string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Status  string `json:"status,omitempty" toml:"status,omitempty" protobuf:"bytes,2,opt,name=status,proto3"`
	Updated uint64 `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,3,opt,name=updated,proto3"`
	Message string `json:"message,omitempty" toml:"message,omitempty" protobuf:"bytes,4,opt,name=message,proto3"`
}

// Log holds the steps of one version of an operation.
type Log struct {
	Name    string      `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,1,opt,name=name,proto3"`
	Version uint32      `json:"version,omitempty,omitzero" toml:"version,omitempty" protobuf:"varint,3,opt,name=version,proto3"`
	Items   []*LogEntry `json:"items,omitempty" toml:"items,omitempty" protobuf:"bytes,4,rep,name=items,proto3"`
}

// Logs holds a log for each object, by name.
type Logs []*Log

// Values of LogEntry.Status.
const (
	LogOK    = "ok"
	LogInfo  = "info"
	LogWarn  = "warn"
	LogError = "error"
)

// Names of the steps of scheduling a pod.
const (
	StepScheduleAlloc   = "zm/ps/alloc"
	StepScheduleCharge  = "zm/ps/charge"
	StepScheduleResFree = "zm/ps/resfree"
)

// Names of the steps of moving a replica, in order.
const (
	StepMigrateAlloc   = "zm/rep-migrate/alloc"
	StepMigrateStop    = "zm/rep-migrate/stop"
	StepMigrateData    = "zm/rep-migrate/data"
	StepMigrateDestroy = "zm/rep-migrate/destroy"
	StepMigrateDone    = "zm/rep-migrate/done"
)

// StepScheduleReplica names the step that schedules a replica.
func StepScheduleReplica(replica uint32) string {
	return "zm/ps/rep/" + strconv.FormatUint(uint64(replica), 10)
}

// NewLogEntry returns an entry whose Updated is at.
func NewLogEntry(name, status, message string, at time.Time) LogEntry {
	return LogEntry{Name: name, Status: status, Message: message, Updated: uint64(max(TimeOf(at), 0))}
}

// Key returns the name.
func (e LogEntry) Key() string { return e.Name }

// Key returns the name.
func (l Log) Key() string { return l.Name }

// Set records an entry under its name. A newer version of the operation resets
// the log, and an entry of an older one is ignored.
func (l *Log) Set(version uint32, entry LogEntry) (changed bool) {
	if l == nil || version < l.Version {
		return false
	}
	if version > l.Version {
		l.Version, l.Items = version, nil
	}
	l.Items, changed = keyed.Set(l.Items, &entry)
	return changed
}

// Set is [Log.Set] on the named log, which it adds if absent.
func (l *Logs) Set(name string, version uint32, entry LogEntry) (changed bool) {
	log, found := keyed.Get(*l, name)
	if !found {
		log = &Log{Name: name}
		*l = append(*l, log)
	}
	return log.Set(version, entry)
}
