package host

import (
	"github.com/fleetspec/fleetspec/internal/clone"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// Sync is [Host.SyncStatus] that also copies Meta and Operate if h has none. Of an
// Operate that h has, only Action and CellID change, so its allocations and secret
// key are preserved.
func (h *Host) Sync(from *Host) (changed bool) {
	if h == nil || from == nil {
		return false
	}
	if h.Meta == nil {
		changed = copyIfChanged(&h.Meta, from.Meta)
	}
	switch current, incoming := h.Operate, from.Operate; {
	case current == nil:
		changed = copyIfChanged(&h.Operate, incoming) || changed
	case incoming != nil && (current.Action != incoming.Action || current.CellID != incoming.CellID):
		current.Action, current.CellID, changed = incoming.Action, incoming.CellID, true
	}
	return h.SyncStatus(from) || changed
}

// SyncStatus copies the fields that a host reports: Spec, Status and
// CloudProvider. A field that is nil in from is left unchanged.
func (h *Host) SyncStatus(from *Host) (changed bool) {
	if h == nil || from == nil {
		return false
	}
	changed = copyIfChanged(&h.Spec, from.Spec)
	changed = copyIfChanged(&h.CloudProvider, from.CloudProvider) || changed
	if from.Status != nil && !keyed.Same(h.Status, from.Status) {
		// Cloning sorts the samples, so the clone can equal the stored status.
		if status := from.Status.clone(); !keyed.Same(h.Status, status) {
			h.Status, changed = status, true
		}
	}
	return changed
}

// copyIfChanged stores a copy of from in to, unless from is nil or equal.
func copyIfChanged[T any](to **T, from *T) (changed bool) {
	if from == nil || keyed.Same(*to, from) {
		return false
	}
	*to = clone.Of(from)
	return true
}

// Sync adds a copy of a new host, or applies [Host.Sync] to the one with its id.
// A host without Meta is ignored.
func (l *List) Sync(h *Host) (changed bool) {
	if l == nil || h == nil || h.Meta == nil {
		return false
	}
	if stored, found := keyed.Get(l.Items, h.Key()); found {
		return stored.Sync(h)
	}
	l.Items = append(l.Items, h.Clone())
	return true
}
