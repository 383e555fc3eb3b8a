package storetest_test

import (
	"context"
	"fmt"

	"github.com/fleetspec/fleetspec/fuzz/storetest"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// uncancelableStore violates the contract: Get ignores its context.
type uncancelableStore struct{ shadow.MemoryStore }

func (s *uncancelableStore) Get(ctx context.Context, key string) (shadow.Shadow, error) {
	return s.MemoryStore.Get(context.WithoutCancel(ctx), key)
}

func ExampleCheck() {
	ctx := context.Background()
	fmt.Println(storetest.Check(ctx, func() shadow.Store { return new(shadow.MemoryStore) }))
	fmt.Println(storetest.Check(ctx, func() shadow.Store { return new(uncancelableStore) }))
	// Output:
	// <nil>
	// CanceledContext: got the error shadow not found: "n", expected context canceled
}
