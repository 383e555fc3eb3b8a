package storetest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types/shadow"
)

type testCase struct {
	name string
	run  func(suite)
}

var testCases = []testCase{
	{"Lifecycle", suite.testLifecycle},
	{"NoOpUpdates", suite.testNoOpUpdates},
	{"EveryPartRoundTrips", suite.testEveryPartRoundTrips},
	{"LivenessYieldsNoEvent", suite.testLivenessYieldsNoEvent},
	{"UnreadableDesireIsRefused", suite.testUnreadableDesireIsRefused},
	{"KeysAreOpaque", suite.testKeysAreOpaque},
	{"LargestDocuments", suite.testLargestDocuments},
	{"ConcurrentUpdates", suite.testConcurrentUpdates},
	{"List", suite.testList},
	{"Watch", suite.testWatch},
	{"CanceledContext", suite.testCanceledContext},
}

func mergeDesired(doc string) func(*shadow.Shadow) error {
	return func(sh *shadow.Shadow) error {
		_, err := sh.Desired.Merge([]byte(doc))
		return err
	}
}

// update also checks that Get returns what Update did.
func (s suite) update(key string, change func(*shadow.Shadow) error) shadow.Shadow {
	s.Helper()
	updated, err := s.store.Update(s.ctx, key, change)
	s.requireError(err, nil)
	actual, err := s.store.Get(s.ctx, key)
	s.requireError(err, nil)
	s.require(actual.Equal(updated), "Get(%q) returned %v after Update returned %v", key, actual, updated)
	return actual
}

func (s suite) listKeys(prefix string) (keys []string) {
	s.Helper()
	for entry, err := range s.store.List(s.ctx, prefix) {
		s.requireError(err, nil)
		s.require(entry.Shadow.Desired.Revision() > 0, "List returned %q without its content", entry.Key)
		keys = append(keys, entry.Key)
	}
	return keys
}

func (s suite) testLifecycle() {
	_, err := s.store.Get(s.ctx, "n")
	s.requireError(err, shadow.ErrNotFound)
	s.update("n", mergeDesired(`{"id":9007199254740993, "tag":"<é>"}`))
	actual := s.update("n", func(sh *shadow.Shadow) error {
		_, reportErr := sh.Reported.Replace([]byte(`{"up":true}`))
		_, ackErr := sh.Acknowledge(shadow.Ack{Revision: 1, Failure: "disk full"})
		return errors.Join(reportErr, ackErr)
	})
	s.require(actual.Status() == shadow.Failed && actual.Reported.Revision() == 1, "got %v", actual)
	s.requireError(s.store.Delete(s.ctx, "n"), nil)
	s.requireError(s.store.Delete(s.ctx, "n"), nil)
	_, err = s.store.Get(s.ctx, "n")
	s.requireError(err, shadow.ErrNotFound)
	actual = s.update("n", mergeDesired(`{"a":1}`))
	s.require(actual.Desired.Revision() == 1 && actual.Reported.Revision() == 0 && actual.Ack == shadow.Ack{}, "a deleted shadow left %v", actual)
}

func (s suite) testNoOpUpdates() {
	before, errRejected := s.update("n", mergeDesired(`{"a":1}`)), errors.New("rejected")
	for _, key := range []string{"n", "absent"} {
		_, err := s.store.Update(s.ctx, key, func(sh *shadow.Shadow) error { return errors.Join(mergeDesired(`{"a":2}`)(sh), errRejected) })
		s.requireError(err, errRejected)
		_, err = s.store.Update(s.ctx, key, mergeDesired(`{}`))
		s.requireError(err, nil)
	}
	s.require(s.update("n", mergeDesired(`{"a":1.0}`)).Equal(before), "the shadow changed")
	s.require(slices.Equal(s.listKeys(""), []string{"n"}), "an empty shadow was stored")
}

func (s suite) testKeysAreOpaque() {
	keys := []string{"../a", "/", "a", "a\x00", "a\x00b", "a!", "a%2Fb", "a/", "a/b", "a/desired", "a/reported", "é", strings.Repeat("k", shadow.MaxKeyBytes)}
	slices.Sort(keys)
	for i, key := range keys {
		actual := s.update(key, mergeDesired(fmt.Sprintf(`{"n":%d}`, i)))
		s.require(actual.Desired.Revision() == 1, "%q reached another shadow", key)
	}
	s.requireError(s.store.Delete(s.ctx, "a"), nil)
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "a" })
	s.require(slices.Equal(s.listKeys(""), keys), "got the keys %q, expected %q", s.listKeys(""), keys)
	s.require(len(s.listKeys("a/")) == 4, "the prefix a/ returned %q", s.listKeys("a/"))
	for _, invalid := range []string{"", "\xff", strings.Repeat("k", shadow.MaxKeyBytes+1)} {
		_, getErr := s.store.Get(s.ctx, invalid)
		_, updateErr := s.store.Update(s.ctx, invalid, mergeDesired(`{"a":1}`))
		for _, err := range []error{getErr, updateErr, s.store.Delete(s.ctx, invalid)} {
			s.requireError(err, shadow.ErrBadKey)
		}
	}
}

func (s suite) testLargestDocuments() {
	full := `{"a":"` + strings.Repeat("<", shadow.DefaultMaxBytes-len(`{"a":""}`)) + `"}`
	s.update("wide", mergeDesired(full))
	s.update("wide", func(sh *shadow.Shadow) error {
		_, err := sh.Reported.Replace([]byte(full))
		return err
	})
	s.update("deep", mergeDesired(strings.Repeat(`{"a":`, diff.MaxDepth)+"1"+strings.Repeat("}", diff.MaxDepth)))
}

func (s suite) testConcurrentUpdates() {
	const writers, rounds = 16, 4
	var group sync.WaitGroup
	var errs [writers]error
	for w := range writers {
		group.Go(func() {
			for round := range rounds {
				_, err := s.store.Update(s.ctx, "n", func(sh *shadow.Shadow) error {
					time.Sleep(time.Millisecond) // makes the updates overlap, even on one CPU
					return mergeDesired(fmt.Sprintf(`{"%d-%d":true}`, w, round))(sh)
				})
				errs[w] = errors.Join(errs[w], err)
			}
		})
	}
	group.Wait()
	s.requireError(errors.Join(errs[:]...), nil)
	actual := s.update("n", mergeDesired(`{}`)).Desired
	doc, err := diff.Decode(actual.JSON())
	s.requireError(err, nil)
	s.require(len(doc) == writers*rounds && actual.Revision() == writers*rounds, "%d of %d updates are left, at %v", len(doc), writers*rounds, actual)
}

func (s suite) testList() {
	var expected []string
	for i := range 300 {
		expected = append(expected, fmt.Sprintf("in.%03d", i))
		s.update(expected[i], mergeDesired(`{"a":1}`))
	}
	s.update("io", mergeDesired(`{"a":1}`))
	s.require(slices.Equal(s.listKeys("in."), expected), "got the keys %q", s.listKeys("in."))
	for entry, err := range s.store.List(s.ctx, "") { // the loop may write, and stop early
		s.requireError(err, nil)
		if s.update(entry.Key, mergeDesired(`{"a":2}`)); entry.Key == expected[1] {
			break
		}
	}
}

func (s suite) testWatch() {
	s.update("in.old", mergeDesired(`{"n":0}`))
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	next, stop := iter.Pull2(s.store.Watch(ctx, "in."))
	defer stop()
	readEvent := func() shadow.Event {
		event, err, ok := next()
		s.require(ok && err == nil, "the watch ended: %v", err)
		return event
	}
	first := readEvent()
	s.require(first.Type == shadow.Put && first.Key == "in.old", "the first event is %v", first)
	s.require(readEvent().Type == shadow.Synced, "Synced must follow the initial listing")

	const writes = 50 // none is read until all are done
	for n := range writes {
		s.update("in.new", mergeDesired(fmt.Sprintf(`{"n":%d}`, n)))
		s.update("out", mergeDesired(fmt.Sprintf(`{"n":%d}`, n)))
	}
	s.requireError(s.store.Delete(s.ctx, "in.old"), nil)
	for revision, deleted := uint64(0), false; revision < writes || !deleted; {
		switch event := readEvent(); {
		case event.Key == "in.old":
			deleted = event.Type == shadow.Deleted
		case event.Key == "in.new" && event.Type == shadow.Put && event.Shadow.Desired.Revision() >= revision:
			revision = event.Shadow.Desired.Revision()
		default:
			s.Fatalf("got %v after revision %d", event, revision)
		}
	}
	cancel()
	for _, err, ok := next(); ; _, err, ok = next() {
		if s.require(ok, "the watch ended without the context's error"); err != nil {
			s.requireError(err, context.Canceled)
			return
		}
	}
}

func (s suite) testCanceledContext() {
	ctx, cancel := context.WithCancel(s.ctx)
	cancel()
	_, getErr := s.store.Get(ctx, "n")
	_, updateErr := s.store.Update(ctx, "n", mergeDesired(`{"a":1}`))
	var listErr, watchErr error
	for _, listErr = range s.store.List(ctx, "") {
		continue
	}
	for _, watchErr = range s.store.Watch(ctx, "") {
		continue
	}
	for _, err := range []error{getErr, updateErr, s.store.Delete(ctx, "n"), listErr, watchErr} {
		s.requireError(err, context.Canceled)
	}
	s.require(len(s.listKeys("")) == 0, "an update was stored after its context was canceled")
}
