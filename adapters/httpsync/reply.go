package httpsync

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

const (
	// repeatLimit is the number of replies that carry a revision whose arrival the
	// report cannot show, such as a rollback to what the node still runs.
	repeatLimit = 5
	// refreshInterval is the longest time for which an agent gets no desire. It bounds
	// the effect of more lost replies, of a recreated shadow and of a restored store.
	refreshInterval = 10 * time.Minute
)

var emptyReply = []byte("{}")

// buildReply returns the whole desire or {}, since Baetyl's agent would treat a partial
// desire as complete. isStored says whether the shadow has the report of this request.
func (a baetylAgent) buildReply(isStored bool, now time.Time) []byte {
	s, revision := a.shadow, a.shadow.Desired.Revision()
	if revision == 0 {
		return emptyReply
	}
	if a.SentAt == 0 {
		a.SentAt = now.UnixMilli()
	}
	reportedProps, _ := s.Reported.Get("/" + types.KeyNodeProps)
	desiredProps, _ := s.Desired.Get("/" + types.KeyNodeProps)
	needsRemoval := hasExtraProperty(reportedProps, desiredProps)
	paths := []string{"/" + types.KeyNodeProps}
	if !needsRemoval || !a.isResponsibleFor(paths[0]) { // otherwise no other path changes the outcome
		paths = s.Differences()
	}
	isPending := len(paths) > 0 || needsRemoval || !isStored
	if *a.sentRevision == 0 && a.RepeatRevision != revision {
		*a.sentRevision = a.RepeatRevision // the agent may hold that one, however few replies carried it
	}
	switch {
	case isStored && slices.ContainsFunc(paths, a.isResponsibleFor):
		// The desire is repeated until the agent resolves the difference, which shows its arrival.
		a.recordDelivery(revision)
	case *a.sentRevision != revision && (isPending || *a.sentRevision != 0):
		a.countRepeat(revision)
	case !isPending && !hasElapsed(a.SentAt, refreshInterval, now):
		return emptyReply
	}
	a.SentAt = now.UnixMilli()
	desire := s.Desired.JSON()
	// The agent ignores the reply {}, and removes properties only if nodeprops is an object.
	// A report that was not stored may have any properties.
	if desiredProps != nil && desiredProps[0] != 'n' {
		return desire
	}
	if members := getMembers(desire); len(members) == 0 || needsRemoval || !isStored {
		members.set(types.KeyNodeProps, emptyReply)
		return members.writeTo(new(bytes.Buffer))
	}
	return desire
}

func (a baetylAgent) recordDelivery(revision uint64) {
	*a.sentRevision, a.RepeatRevision, a.RepeatCount = revision, 0, 0
}

// countRepeat records the delivery of revision after repeatLimit calls.
func (a baetylAgent) countRepeat(revision uint64) {
	if a.RepeatRevision != revision {
		a.RepeatRevision, a.RepeatCount = revision, 0
	}
	if a.RepeatCount++; a.RepeatCount >= repeatLimit {
		a.recordDelivery(revision)
	}
}

// isResponsibleFor reports whether the agent applies the part of the desire at path.
// baetyl-init applies only the entry of baetyl-core, and baetyl-core everything else.
func (a baetylAgent) isResponsibleFor(path string) bool {
	isCoreEntry := strings.HasPrefix(path, "/"+types.KeySysApps+"/name="+types.BaetylCore)
	switch a.source {
	case types.BaetylInit:
		return isCoreEntry
	case types.BaetylCore:
		return !isCoreEntry
	}
	return true
}

// hasExtraProperty reports whether reported has a property, at any depth, that desired lacks.
func hasExtraProperty(reported, desired []byte) bool {
	if !isObject(reported) || bytes.Equal(reported, desired) {
		return false
	}
	if !isObject(desired) {
		desired = emptyReply
	}
	// With the sides swapped, this also finds changed values, which are pending anyway.
	extra, err := diff.PendingJSON(desired, reported)
	return err != nil || !bytes.Equal(extra, emptyReply)
}
