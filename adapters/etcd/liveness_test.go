package etcd_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/fleetspec/fleetspec/adapters/etcd"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// traffic is the encoded size of a client's transactions.
type traffic struct{ writeRequestBytes, replyBytes int }

func (tr *traffic) intercept(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
	err := invoke(ctx, method, request, reply, conn, opts...)
	if txn, ok := request.(*pb.TxnRequest); ok {
		if txn.Success[0].GetRequestPut() != nil {
			tr.writeRequestBytes += proto.Size(txn)
		}
		tr.replyBytes += proto.Size(reply.(*pb.TxnResponse))
	}
	return err
}

func TestIdleReportCost(t *testing.T) {
	s, key := startServer(t), getNodeKey(1)
	var measured traffic
	store, other := s.newStore(etcd.Config{}, measured.intercept), s.newStore(etcd.Config{})
	updateShadow(t, store, key, replaceReport(1, 19_000))
	expect := startWatch(t, other)
	expect("put "+key+"@0", "synced @0")

	measured = traffic{}
	expected := updateShadow(t, store, key, recordContact(100_000))
	t.Logf("%+v", measured)
	assert.Positive(t, measured.writeRequestBytes)
	assert.LessOrEqual(t, measured.writeRequestBytes, 200)
	assert.Less(t, measured.replyBytes, 400, "no document is read")
	actual, err := other.Get(t.Context(), key)
	require.NoError(t, err)
	assert.True(t, expected.Equal(actual))
	setValue(t, store, "next", 1)
	expect("put next@1")
}

func TestCacheIsBounded(t *testing.T) {
	const count, size = 20, 10_000
	var measured traffic
	store := startServer(t).newStore(etcd.Config{CacheBytes: 10 * size}, measured.intercept)
	for i := range count {
		updateShadow(t, store, getNodeKey(i), replaceReport(i, size))
	}
	measured = traffic{}
	for i := range count {
		updateShadow(t, store, getNodeKey(i), recordContact(1))
	}
	assert.Greater(t, measured.replyBytes, (count-5)*size, "at most 5 shadows fit")
}

func TestLivenessIsAtomicWithState(t *testing.T) {
	s := startServer(t)
	store, other := s.newStore(etcd.Config{}), s.newStore(etcd.Config{})
	changes := map[string]func(n int) func(*shadow.Shadow) error{
		"liveness": func(n int) func(*shadow.Shadow) error { return recordContact(uint64(n)) },
		"desire":   func(n int) func(*shadow.Shadow) error { return mergeDesired(`{"n":%d}`, n) },
	}
	for name, buildChange := range changes {
		for concurrentName, buildConcurrentChange := range changes {
			key, calls := name+" during "+concurrentName, 0
			setValue(t, store, key, 0)
			var expected shadow.Shadow
			updateShadow(t, store, key, func(sh *shadow.Shadow) error {
				if calls++; calls == 1 {
					expected = updateShadow(t, other, key, buildConcurrentChange(1))
				}
				return buildChange(2)(sh)
			})
			require.NoError(t, buildChange(2)(&expected))
			actual, err := other.Get(t.Context(), key)
			require.NoError(t, err)
			assert.Equal(t, 2, calls, key)
			assert.True(t, expected.Equal(actual), key)
		}
	}
	setValue(t, store, "deleted", 1)
	recreated := updateShadow(t, store, "deleted", func(sh *shadow.Shadow) error {
		require.NoError(t, other.Delete(t.Context(), "deleted"))
		return recordContact(1)(sh)
	})
	assert.Zero(t, recreated.Desired.Revision())
}
