package httpsync

import (
	"time"

	"github.com/fleetspec/fleetspec/types"
)

// Observation describes a finished request, for [Handler.Observe].
type Observation struct {
	// Call is types.MessageReport or types.MessageDesire, or empty for another path.
	Call types.MessageKind
	// Node is the caller, or the zero value after a 401.
	Node Node
	// Status is the HTTP status.
	Status int
	// Report is the form of the report, or empty if none was read.
	Report ReportKind
	// RequestBytes and ReplyBytes are the sizes of the bodies as they were transferred.
	RequestBytes, ReplyBytes int
	// Duration excludes the time for which the request was held.
	Duration time.Duration
}

// ReportKind is the form in which a report arrives.
type ReportKind string

// The kinds of report.
const (
	ReportFull      ReportKind = "full"
	ReportDelta     ReportKind = "delta"
	ReportUnchanged ReportKind = "unchanged" // a reference to the stored report
	ReportMissing   ReportKind = "missing"   // the reason why the node has none
)
