// Package storetest checks that a [shadow.Store] satisfies its contract.
package storetest

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// Run runs each test case as a subtest, on a store from open. Each store must be empty.
func Run(t *testing.T, open func(t *testing.T) shadow.Store) {
	for _, c := range testCases {
		t.Run(c.name, func(t *testing.T) { runCase(t.Context(), t, c, open(t)) })
	}
}

// Check is Run without a *testing.T. Its error names each test case that failed.
func Check(ctx context.Context, open func() shadow.Store) error {
	var errs []error
	for _, c := range testCases {
		var recorder failureRecorder
		var group sync.WaitGroup
		group.Go(func() { runCase(ctx, &recorder, c, open()) })
		if group.Wait(); recorder.err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", c.name, recorder.err))
		}
	}
	return errors.Join(errs...)
}

func runCase(ctx context.Context, r reporter, c testCase, store shadow.Store) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	c.run(suite{r, ctx, store})
}

// reporter is the part of testing.TB that the test cases use.
type reporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

type failureRecorder struct{ err error }

func (*failureRecorder) Helper() {}

func (r *failureRecorder) Fatalf(format string, args ...any) {
	r.err = fmt.Errorf(format, args...)
	runtime.Goexit()
}

type suite struct {
	reporter
	ctx   context.Context
	store shadow.Store
}

func (s suite) require(ok bool, format string, args ...any) {
	s.Helper()
	if !ok {
		s.Fatalf(format, args...)
	}
}

func (s suite) requireError(err, expected error) {
	s.Helper()
	s.require(errors.Is(err, expected), "got the error %v, expected %v", err, expected)
}
