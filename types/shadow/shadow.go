// Package shadow holds a node's desired and reported state, with a revision for
// each, and a [Store] to persist it.
//
// The delta is always computed from the current state, so whatever changed
// while a node was offline is in the next one.
package shadow

import (
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/fleetspec/fleetspec/types/labels"
)

// Shadow is the desired and reported state of one node. The zero value is an
// empty shadow. Assignment makes an independent copy in constant time.
type Shadow struct {
	Format FormatMarker `json:"format"`
	// Labels are set by the server, to select the node. They are not sent to it.
	Labels labels.Set `json:"labels"`
	// Ack is the latest acknowledgement of a desired revision; see Acknowledge.
	Ack      Ack   `json:"ack"`
	Desired  State `json:"desired"`
	Reported State `json:"reported"`
	// ReportError says why the node's latest report could not be built, sent or
	// stored. While it is not empty, Reported is older than LastSeen suggests.
	ReportError string `json:"reportError,omitempty"`
	// Order, Delivery and Contacts are the sync protocol's records for this node.
	Order    Order    `json:"order"`
	Delivery Delivery `json:"delivery"`
	Contacts Contacts `json:"contacts"`
}

// Order is the position of the latest request among all that a node has sent,
// also across its restarts. Like the time of [Shadow.Touch], it is liveness.
type Order struct {
	Epoch    uint64 `json:"epoch,omitempty,omitzero"`    // identifies one run of the agent
	Sequence uint64 `json:"sequence,omitempty,omitzero"` // counts the requests of that run
}

// Ack reports whether a node applied a desired revision.
type Ack struct {
	Revision uint64 `json:"revision,omitempty,omitzero"`
	Failure  string `json:"failure,omitempty"` // the reason; empty if it was applied
}

// Status is the progress of a node on the current desired revision.
type Status string

// The statuses.
const (
	Unacknowledged Status = "unacknowledged"
	Applied        Status = "applied"
	Failed         Status = "failed"   // see Ack.Failure
	Diverged       Status = "diverged" // acknowledged as applied, but the report differs; see Differences
)

// MaxFailureBytes limits the reason in an Ack.
const MaxFailureBytes = 4096

// ErrBadAck is wrapped by the errors of Acknowledge.
var ErrBadAck = errors.New("invalid acknowledgement")

// Acknowledge records the outcome of a desired revision. An ack for an older
// revision than the last is ignored, since messages can arrive out of order.
func (s *Shadow) Acknowledge(ack Ack) (changed bool, err error) {
	switch {
	case ack.Revision == 0 || ack.Revision > s.Desired.revision:
		return false, fmt.Errorf("%w: desired revision %d does not exist; the latest is %d", ErrBadAck, ack.Revision, s.Desired.revision)
	case len(ack.Failure) > MaxFailureBytes || !utf8.ValidString(ack.Failure):
		return false, fmt.Errorf("%w: Failure must be UTF-8 of at most %d bytes", ErrBadAck, MaxFailureBytes)
	case ack.Revision < s.Ack.Revision || ack == s.Ack:
		return false, nil
	}
	s.Ack = ack
	return true, nil
}

// Status returns the status of the current desired revision. At revision 0 it is Applied.
func (s Shadow) Status() Status {
	status, _ := s.Diagnose()
	return status
}

// Diagnose returns Status and, if that is Diverged, the Differences.
func (s Shadow) Diagnose() (status Status, differences []string) {
	switch {
	case s.Ack.Revision != s.Desired.revision:
		return Unacknowledged, nil
	case s.Ack.Failure != "":
		return Failed, nil
	}
	if differences = s.Differences(); len(differences) > 0 {
		return Diverged, differences
	}
	return Applied, nil
}

// Touch records that the node was in contact at now. That becomes the member
// "time" of the reported document, but is not a change of state: it adds no
// revision, and a Store tells no watcher.
func (s *Shadow) Touch(now time.Time) { s.Reported.seenAt = now.UnixNano() }

// LastSeen returns the member "time" of the reported document, or the zero time.
func (s Shadow) LastSeen() (seenAt time.Time) {
	if s.Reported.seenAt != 0 {
		return time.Unix(0, s.Reported.seenAt).UTC()
	}
	if text, found := s.Reported.doc.Get(timePointer); found && seenAt.UnmarshalJSON(text) == nil {
		return seenAt
	}
	return time.Time{}
}

// Equal reports whether two shadows are the same in every part, liveness included.
func (s Shadow) Equal(o Shadow) bool { return s.ChangedParts(o) == 0 }
