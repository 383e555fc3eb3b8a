package fleetgrpc_test

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"

	fleetgrpc "github.com/fleetspec/fleetspec/adapters/grpc"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

const elementLimit = fleetgrpc.MaxMessageElements

func measureAllocatedBytes(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestElementLimit(t *testing.T) {
	repeat := func(field string) func(int) []byte {
		return func(count int) []byte { return bytes.Repeat([]byte(field), count) }
	}
	wrap := func(tag byte, content []byte) []byte { return protowire.AppendBytes([]byte{tag}, content) }
	for name, c := range map[string]struct {
		typeName string
		build    func(elementCount int) []byte
	}{
		"messages": {"ResHost", repeat("\x2a\x00")},
		"merged messages": {"ResHost", func(count int) []byte {
			return append(repeat("\x12\x02\x32\x00")(count/2), repeat("\x12\x00")(count%2)...)
		}},
		"nested messages": {"ResHostList", func(count int) []byte { return wrap(0x12, repeat("\x2a\x00")(count-1)) }},
		"strings":         {"ResHostNew", repeat("\x3a\x00")},
		"unpacked":        {"ResHostOperate", repeat("\x38\x00")},
		"packed":          {"ResHostOperate", func(count int) []byte { return wrap(0x3a, repeat("\x81\x01")(count)) }},
		"map entries":     {"ZoneNetworkMap", repeat("\x22\x00")},
	} {
		codec := messages[c.typeName]
		decoded, err := codec.unmarshal(c.build(elementLimit))
		require.NoError(t, err, name)
		_, err = codec.marshal(decoded)
		require.NoError(t, err, name)

		data := c.build(elementLimit + 1)
		allocated := measureAllocatedBytes(func() { _, err = codec.unmarshal(data) })
		require.ErrorIs(t, err, fleetgrpc.ErrTooManyElements, name)
		assert.Less(t, allocated, uint64(64<<20), name)
	}
	for _, h := range []*host.Host{
		{Prs: make([]*pod.ReplicaStatus, elementLimit+1)},
		{Operate: &host.Operate{PortUsed: make([]uint32, elementLimit)}},
		{Operate: &host.Operate{Groups: make([]string, elementLimit)}},
	} {
		_, err := fleetgrpc.Marshal(h)
		assert.ErrorIs(t, err, fleetgrpc.ErrTooManyElements)
	}
}

func newRawMessage(data []byte) *emptypb.Empty {
	m := new(emptypb.Empty)
	m.ProtoReflect().SetUnknown(data)
	return m
}

func sendRaw(t *testing.T, conn *grpc.ClientConn, method, data string) codes.Code {
	return status.Code(conn.Invoke(t.Context(), method, newRawMessage([]byte(data)), new(emptypb.Empty)))
}

func TestElementLimitInCalls(t *testing.T) {
	server := startServer(t, newGuard())
	data := strings.Repeat("\x2a\x00", elementLimit+1) // prs in a request, exp_pods in a reply
	assert.Equal(t, codes.ResourceExhausted, sendRaw(t, server.dial(t, newCredentials(hostA, keyA)), fleetgrpc.MethodHostStatusSync, data))
	assert.Empty(t, server.requests())

	guard := newGuard()
	guard.Plaintext = true
	rawServer := grpc.NewServer()
	rawServer.RegisterService(&grpc.ServiceDesc{ServiceName: "test.Raw", Methods: []grpc.MethodDesc{{
		MethodName: "Reply",
		Handler: func(any, context.Context, func(any) error, grpc.UnaryServerInterceptor) (any, error) {
			return newRawMessage([]byte(data)), nil
		},
	}}}, nil)
	client := serveOn(t, rawServer, guard, nil).newMasterClient(t, anonymous, grpc.WithUnaryInterceptor(
		func(ctx context.Context, _ string, req, reply any, conn *grpc.ClientConn, next grpc.UnaryInvoker, opts ...grpc.CallOption) error {
			return next(ctx, "/test.Raw/Reply", req, reply, conn, opts...)
		}))
	assert.Equal(t, codes.ResourceExhausted, getStatusCode(client.HostStatusSync(t.Context(), newHost(hostA))))
}

func TestSecretKeyIsCheckedBeforeDecoding(t *testing.T) {
	guard := newGuard()
	guard.JoinKey = newJoinKeyLookup(keyNew)
	guard.Enroll = func(context.Context, *host.ConfigRequest) bool { return true }
	conn := startServer(t, guard).dial(t, newCredentials(hostNew, keyNew))
	const invalidField = "\x22\x01\xff" // cell_id is not UTF-8, which only decoding reports
	rightKey, wrongKey := string(protowire.AppendString([]byte{0x32}, keyNew)), "\x32\x01x"
	for _, method := range []string{fleetgrpc.MethodHostJoin, fleetgrpc.MethodHostConfig} {
		for _, keys := range []string{"", wrongKey, rightKey + wrongKey, rightKey + "\xff"} {
			assert.Equal(t, codes.Unauthenticated, sendRaw(t, conn, method, invalidField+keys), "%s %q", method, keys)
		}
		assert.Equal(t, codes.Internal, sendRaw(t, conn, method, invalidField+wrongKey+rightKey), method)
	}
}

func TestRetainedPartKeepsLittleMemory(t *testing.T) {
	measureHeap := func() int64 {
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // The second collection empties the pools.
		runtime.ReadMemStats(&memory)
		return int64(memory.HeapAlloc)
	}
	replica := &pod.ReplicaStatus{PodID: strings.Repeat("a", 100), Ports: []*pod.BoxPort{{Name: "http"}}}
	data := must(fleetgrpc.Marshal(&host.Host{Prs: slices.Repeat([]*pod.ReplicaStatus{replica}, 100_000)}))
	before := measureHeap()
	retained := must(fleetgrpc.Unmarshal[host.Host](data)).Prs[50_000]
	assert.Less(t, measureHeap()-before, int64(1<<20))
	clear(data)
	assert.Equal(t, replica, retained)
}
