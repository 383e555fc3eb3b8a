package storetest

import (
	"errors"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/types/shadow"
)

func setLiveness(sequence uint64) func(*shadow.Shadow) error {
	return func(sh *shadow.Shadow) error {
		sh.Touch(time.Unix(1_700_000_000+int64(sequence), 123456789))
		sh.Order = shadow.Order{Epoch: math.MaxUint64, Sequence: sequence}
		return nil
	}
}

// testEveryPartRoundTrips writes one part at a time, in each rotation of their
// order, so that each part also creates a shadow.
func (s suite) testEveryPartRoundTrips() {
	changes := []func(*shadow.Shadow) error{
		mergeDesired(`{"apps":[{"name":"a", "version":"1"}]}`),
		setLiveness(1),
		func(sh *shadow.Shadow) error {
			_, err := sh.Reported.Replace([]byte(`{"load":1.50, "text":"<é>"}`))
			return err
		},
		func(sh *shadow.Shadow) error {
			sh.Ack = shadow.Ack{Revision: 1, Failure: `"disk" full`}
			sh.ReportError, sh.Delivery.SentRevision = "too large", math.MaxUint64
			return nil
		},
	}
	clearFields := func(sh *shadow.Shadow) error {
		*sh = shadow.Shadow{Desired: sh.Desired}
		return nil
	}
	for first := range changes {
		key := string(rune('a' + first))
		var expected shadow.Shadow
		for _, change := range append(slices.Concat(changes[first:], changes[:first]), setLiveness(2), clearFields) {
			s.requireError(change(&expected), nil)
			differing := s.update(key, change).ChangedParts(expected)
			s.require(differing == 0, "Get(%q) differs from what was written in the parts %#b", key, differing)
			entryCount := 0
			for entry, err := range s.store.List(s.ctx, key) {
				s.requireError(err, nil)
				s.require(entry.Shadow.Equal(expected), "List(%q) differs from what was written in the parts %#b", key, entry.Shadow.ChangedParts(expected))
				entryCount++
			}
			s.require(entryCount == 1, "List(%q) yielded %d entries, expected 1", key, entryCount)
		}
	}
}

func (s suite) testLivenessYieldsNoEvent() {
	next, stop := iter.Pull2(s.store.Watch(s.ctx, ""))
	defer stop()
	readEvent := func() shadow.Event {
		event, err, ok := next()
		s.require(ok && err == nil, "the watch ended: %v", err)
		return event
	}
	s.require(readEvent().Type == shadow.Synced, "the first event of an empty store must be Synced")
	created := s.update("idle", setLiveness(1))
	event := readEvent()
	s.require(event.Type == shadow.Put && event.Key == "idle", "got %v, expected a Put for the shadow that a liveness write created", event)

	touched := s.update("idle", setLiveness(2))
	s.require(touched.ChangedParts(created) == shadow.LivenessPart && touched.Order.Sequence == 2, "the liveness write changed the parts %#b", touched.ChangedParts(created))
	// An event for "idle" would precede the second of these, in any order within a batch.
	for _, marker := range []string{"marker1", "marker2"} {
		s.update(marker, mergeDesired(`{"a":1}`))
		for event = readEvent(); event.Key != marker; event = readEvent() {
			s.require(event.Key != "idle" || event.Shadow.Equal(created), "a liveness write yielded the event %v", event)
		}
	}

	changed := s.update("idle", mergeDesired(`{"a":1}`))
	for event.Key != "idle" || event.Shadow.Desired.Revision() == 0 {
		event = readEvent()
	}
	s.require(event.Shadow.Equal(changed), "the event differs from the stored shadow in the parts %#b", event.Shadow.ChangedParts(changed))
}

func (s suite) testUnreadableDesireIsRefused() {
	before := s.update("n", mergeDesired(`{"apps":[{"name":"a","version":"1"}]}`))
	for _, desire := range []string{`{"apps":[{"name":"a","version":2}]}`, `{"sysapps":{}}`, `{"devices":["a"]}`} {
		for _, key := range []string{"n", "absent"} {
			_, err := s.store.Update(s.ctx, key, func(sh *shadow.Shadow) error {
				return errors.Join(setLiveness(1)(sh), mergeDesired(desire)(sh))
			})
			s.requireError(err, shadow.ErrBadDesire)
		}
	}
	actual, err := s.store.Get(s.ctx, "n")
	s.requireError(err, nil)
	s.require(actual.Equal(before), "a refused update changed the parts %#b", actual.ChangedParts(before))
	_, err = s.store.Get(s.ctx, "absent")
	s.requireError(err, shadow.ErrNotFound)
}
