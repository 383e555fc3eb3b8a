package fleet

import (
	"time"

	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// Node is the condition of one node.
type Node struct {
	Key      string        `json:"key"`
	Labels   labels.Set    `json:"labels"`
	Status   shadow.Status `json:"status"`
	Offline  bool          `json:"offline"`
	LastSeen time.Time     `json:"lastSeen"` // zero if the node has never been in contact
	// Reason says what is wrong, and is empty if nothing is.
	Reason string `json:"reason,omitempty"`
	// Differences are the paths of [shadow.Shadow.Differences], if there is a Reason.
	Differences []string `json:"differences,omitempty"`
}

// Inspect returns the condition of a node at now. It is offline after
// offlineAfter without contact; 0 means DefaultOfflineAfter.
func Inspect(entry shadow.Entry, now time.Time, offlineAfter time.Duration) Node {
	if offlineAfter <= 0 {
		offlineAfter = DefaultOfflineAfter
	}
	s := &entry.Shadow
	n := Node{Key: entry.Key, Labels: s.Labels, LastSeen: s.LastSeen()}
	n.Offline = !now.Before(n.LastSeen.Add(offlineAfter))
	n.Status, n.Differences = s.Diagnose()
	switch {
	case n.LastSeen.IsZero():
		n.addReason("never in contact")
	case n.Offline:
		n.addReason("offline for " + now.Sub(n.LastSeen).Round(time.Second).String())
	}
	switch n.Status {
	case shadow.Failed:
		n.addReason("apply failed: " + s.Ack.Failure)
	case shadow.Diverged:
		n.addReason("applied, but the report differs from the desire")
	}
	if s.ReportError != "" {
		n.addReason("report missing: " + s.ReportError)
	}
	if n.Reason != "" && (n.Status == shadow.Failed || n.Status == shadow.Unacknowledged) {
		n.Differences = s.Differences()
	}
	return n
}

func (n *Node) addReason(reason string) {
	if n.Reason != "" {
		reason = n.Reason + "; " + reason
	}
	n.Reason = reason
}
