package shadow

import (
	"fmt"

	"github.com/fleetspec/fleetspec/types/labels"
)

// Parts is a set of the parts of a Shadow. A [Store] can keep each under a key of
// its own, so that a write costs only what it changed.
type Parts uint8

// The parts.
const (
	HeadPart     Parts = 1 << iota // Labels, Ack, ReportError and Delivery
	DesiredPart                    // Desired, with its history
	ReportedPart                   // Reported, without the time of Touch
	LivenessPart                   // the time of Touch, Order and Contacts; 100 to 150 bytes

	AllParts = HeadPart | DesiredPart | ReportedPart | LivenessPart
)

// IncludesState reports whether p has a part other than liveness. Only such a
// change, or the creation of a shadow, is an event for watchers.
func (p Parts) IncludesState() bool { return p&^LivenessPart != 0 }

type head struct {
	Format      FormatMarker `json:"format"`
	Labels      labels.Set   `json:"labels"`
	Ack         Ack          `json:"ack"`
	ReportError string       `json:"reportError,omitempty"`
	Delivery    Delivery     `json:"delivery"`
}

type liveness struct {
	Format FormatMarker `json:"format"`
	SeenAt int64        `json:"seenAt,omitzero"`
	Order
	Core Contact `json:"core,omitzero"`
	Init Contact `json:"init,omitzero"`
}

func (s *Shadow) getHead() head {
	return head{Labels: s.Labels, Ack: s.Ack, ReportError: s.ReportError, Delivery: s.Delivery}
}

func (s *Shadow) getLiveness() liveness {
	return liveness{SeenAt: s.Reported.seenAt, Order: s.Order, Core: s.Contacts.Core, Init: s.Contacts.Init}
}

// ChangedParts returns the parts in which s differs from before.
func (s Shadow) ChangedParts(before Shadow) (changed Parts) {
	if s.getHead() != before.getHead() {
		changed |= HeadPart
	}
	if !s.Desired.Equal(before.Desired) {
		changed |= DesiredPart
	}
	if !s.Reported.hasSameContent(before.Reported) {
		changed |= ReportedPart
	}
	if s.getLiveness() != before.getLiveness() {
		changed |= LivenessPart
	}
	return changed
}

// Apply runs the callback of [Store.Update] on s, and returns the parts to store.
// It refuses a new desire that agents cannot read, with [ErrBadDesire], and
// records the previous one in the history. After an error s is unchanged. Every Store calls it.
func (s *Shadow) Apply(change func(*Shadow) error) (changed Parts, err error) {
	before := *s
	if err = change(s); err == nil {
		if changed = s.ChangedParts(before); changed&DesiredPart != 0 {
			err = checkDesire(before.Desired.doc, s.Desired.doc)
			s.Desired.recordHistory(before.Desired)
		}
	}
	if err != nil {
		*s = before
		return 0, err
	}
	return changed, nil
}

// AppendPart appends the stored form of one part, which is a JSON object. It
// appends nothing unless part is exactly one part.
func (s Shadow) AppendPart(dst []byte, part Parts) []byte {
	switch part {
	case HeadPart:
		return appendJSON(dst, s.getHead())
	case DesiredPart:
		return s.Desired.appendJSON(dst)
	case ReportedPart:
		s.Reported.seenAt = 0
		return s.Reported.appendJSON(dst)
	case LivenessPart:
		return appendJSON(dst, s.getLiveness())
	}
	return dst
}

// DecodePart reads what AppendPart wrote, in any format, and keeps no reference
// to data. Parts may be decoded in any order. Format 1 has no LivenessPart.
func (s *Shadow) DecodePart(part Parts, data []byte) error {
	switch part {
	case HeadPart:
		stored, err := decodeStored[head](data)
		if err == nil {
			s.Labels, s.Ack, s.ReportError, s.Delivery = stored.Labels, stored.Ack, stored.ReportError, stored.Delivery
		}
		return err
	case DesiredPart:
		return s.Desired.UnmarshalJSON(data)
	case ReportedPart:
		seenAt := s.Reported.seenAt
		err := s.Reported.UnmarshalJSON(data)
		s.Reported.seenAt = seenAt
		return err
	case LivenessPart:
		stored, err := decodeStored[liveness](data)
		if err == nil {
			s.Reported.seenAt, s.Order, s.Contacts = stored.SeenAt, stored.Order, Contacts{stored.Core, stored.Init}
		}
		return err
	}
	return fmt.Errorf("%#b is not one part", part)
}
