package fleetgrpc_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/wrapperspb"

	fleetgrpc "github.com/fleetspec/fleetspec/adapters/grpc"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/host"
)

var anonymous fleetgrpc.Credentials

func getStatusCode[T any](_ T, err error) codes.Code { return status.Code(err) }

func TestTokens(t *testing.T) {
	server := startServer(t, newGuard())
	client := server.newMasterClient(t, anonymous)
	for name, ctx := range map[string]context.Context{
		"none":              t.Context(),
		"unknown algorithm": newSignedContext(t, "md5", hostA, formatTimestamp(0), keyA),
		"stale":             newSignedContext(t, "sha256", hostA, formatTimestamp(-601), keyA),
		"early":             newSignedContext(t, "sha256", hostA, formatTimestamp(601), keyA),
		"largest time":      newSignedContext(t, "sha256", hostA, "9223372036854775807", keyA),
		"not a time":        newSignedContext(t, "sha256", hostA, "now", keyA),
		"wrong key":         newSignedContext(t, "sha256", hostA, formatTimestamp(0), keyB),
		"unknown host":      newSignedContext(t, "sha256", hostNew, formatTimestamp(0), ""),
		"path as id":        newSignedContext(t, "sha256", "../"+hostA, formatTimestamp(0), keyA),
		"two hosts":         metadata.AppendToOutgoingContext(newSignedContext(t, "sha256", hostA, formatTimestamp(0), keyA), "c", hostB),
	} {
		assert.Equal(t, codes.Unauthenticated, getStatusCode(client.HostStatusSync(ctx, newHost(hostA))), name)
	}
	for _, other := range []*host.Host{newHost(hostB), {Spec: &host.Spec{}, Status: &host.Status{}}} {
		assert.Equal(t, codes.PermissionDenied, getStatusCode(server.newMasterClient(t, newCredentials(hostA, keyA)).HostStatusSync(t.Context(), other)))
	}
	require.Empty(t, server.requests())

	for _, offset := range []int64{-600, 0, 600} {
		require.Equal(t, codes.OK, getStatusCode(client.HostStatusSync(newSignedContext(t, "sha256", hostA, formatTimestamp(offset), keyA), newHost(hostA))))
		assert.Equal(t, hostA, server.lastCaller())
	}
}

func TestTokenIsCheckedBeforeDecoding(t *testing.T) {
	server := startServer(t, newGuard())
	send := func(creds fleetgrpc.Credentials) codes.Code {
		notAHost := wrapperspb.Bytes([]byte{0xff})
		return status.Code(server.dial(t, creds).Invoke(t.Context(), fleetgrpc.MethodHostStatusSync, notAHost, notAHost))
	}
	assert.Equal(t, codes.Unauthenticated, send(anonymous))
	assert.Equal(t, codes.Internal, send(newCredentials(hostA, keyA)))
}

func TestKeyStoreFailure(t *testing.T) {
	var lookups atomic.Int32
	guard := newGuard()
	guard.Enroll = func(context.Context, *host.ConfigRequest) bool { return true }
	guard.Keys = func(context.Context, string) (string, error) {
		if lookups.Add(1) == 1 {
			return keyA, nil
		}
		return "", errors.New("cannot read " + keyA)
	}
	client := startServer(t, guard).newMasterClient(t, newCredentials(hostA, keyA))
	req := &host.ConfigRequest{ID: hostA, SecretKey: keyA}
	require.Equal(t, codes.OK, getStatusCode(client.HostConfig(t.Context(), req)), "one lookup per call")
	_, err := client.HostConfig(t.Context(), req)
	require.Equal(t, codes.Unavailable, status.Code(err), "a failed lookup is not an unknown host")
	assert.NotContains(t, err.Error(), keyA)
}

func TestHostJoin(t *testing.T) {
	for name, c := range map[string]struct {
		lookup   func(context.Context) (string, error)
		sent     string
		expected codes.Code
	}{
		"own key":        {newJoinKeyLookup(keyNew), keyNew, codes.OK},
		"wrong key":      {newJoinKeyLookup(keyNew), keyA, codes.Unauthenticated},
		"already joined": {newJoinKeyLookup(""), "", codes.Unauthenticated},
		"not configured": {nil, "", codes.Unauthenticated},
	} {
		guard := newGuard()
		guard.JoinKey = c.lookup
		server := startServer(t, guard)
		client := fleetgrpc.NewHostMemberClient(server.dial(t, newCredentials(hostA, keyA)))
		require.Equal(t, c.expected, getStatusCode(client.HostJoin(t.Context(), &host.JoinRequest{SecretKey: cluster.SecretString(c.sent)})), name)
		if c.expected == codes.OK {
			assert.Empty(t, server.lastCaller())
			assert.Empty(t, metadata.ValueFromIncomingContext(server.ctx, "tk"), "the joining host gets no token")
		}
	}
}

func TestHostConfig(t *testing.T) {
	withoutEnroll := startServer(t, newGuard())
	guard := newGuard()
	guard.Enroll = func(_ context.Context, req *host.ConfigRequest) bool { return req.ID != "dddddddddddd" }
	withEnroll := startServer(t, guard)
	for name, c := range map[string]struct {
		server          *testServer
		creds           fleetgrpc.Credentials
		id, key, caller string
		expected        codes.Code
	}{
		"known host, new key":      {withoutEnroll, newCredentials(hostA, keyA), hostA, keyNew, hostA, codes.OK},
		"for another host":         {withoutEnroll, newCredentials(hostA, keyA), hostB, keyA, "", codes.PermissionDenied},
		"new host by default":      {withoutEnroll, newCredentials(hostNew, keyNew), hostNew, keyNew, "", codes.Unauthenticated},
		"new host":                 {withEnroll, newCredentials(hostNew, keyNew), hostNew, keyNew, "", codes.OK},
		"new host, rejected":       {withEnroll, newCredentials("dddddddddddd", keyNew), "dddddddddddd", keyNew, "", codes.PermissionDenied},
		"new host, no token":       {withEnroll, anonymous, hostNew, keyNew, "", codes.Unauthenticated},
		"new host, two keys":       {withEnroll, newCredentials(hostNew, keyNew), hostNew, keyB, "", codes.Unauthenticated},
		"new host for a known one": {withEnroll, newCredentials(hostNew, keyNew), hostA, keyNew, "", codes.PermissionDenied},
		"known id, other key":      {withEnroll, newCredentials(hostA, keyNew), hostA, keyNew, "", codes.Unauthenticated},
	} {
		req := &host.ConfigRequest{ID: c.id, SecretKey: cluster.SecretString(c.key)}
		require.Equal(t, c.expected, getStatusCode(c.server.newMasterClient(t, c.creds).HostConfig(t.Context(), req)), name)
		if c.expected == codes.OK {
			assert.Equal(t, c.caller, c.server.lastCaller(), name)
		}
	}
	assert.Equal(t, codes.Unauthenticated, getStatusCode(withEnroll.newMasterClient(t, newCredentials(hostNew, keyNew)).HostStatusSync(t.Context(), newHost(hostNew))))
}

func TestEveryMethodIsCheckedUnlessExempt(t *testing.T) {
	calls := func(conn *grpc.ClientConn) []codes.Code {
		health := grpc_health_v1.NewHealthClient(conn)
		return []codes.Code{
			getStatusCode(health.Check(t.Context(), nil)),
			getStatusCode(must(health.Watch(t.Context(), nil)).Recv()),
			getStatusCode(fleetgrpc.NewZoneMasterClient(conn).HostConfig(t.Context(), &host.ConfigRequest{ID: hostA})),
		}
	}
	const ok, rejected = codes.OK, codes.Unauthenticated
	server := startServer(t, newGuard())
	assert.Equal(t, []codes.Code{rejected, rejected, rejected}, calls(server.dial(t, anonymous)))
	assert.Equal(t, []codes.Code{ok, ok, ok}, calls(server.dial(t, newCredentials(hostA, keyA))))

	server = startServer(t, &fleetgrpc.Guard{Exempt: []string{grpc_health_v1.Health_Check_FullMethodName, fleetgrpc.MethodHostConfig}})
	assert.Equal(t, []codes.Code{ok, rejected, ok}, calls(server.dial(t, anonymous)))
}

func TestGeneratedRequestTypesAreRejected(t *testing.T) {
	guard := newGuard()
	guard.Plaintext = true
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(hostA+"."+formatTimestamp(0)+"."+keyA)))
	ctx := metadata.NewIncomingContext(t.Context(), metadata.Pairs("la", "sha256", "c", hostA, "rt", formatTimestamp(0), "tk", digest))
	next := func(context.Context, any) (any, error) { return nil, nil }
	for method, expected := range map[string]codes.Code{
		"/a.B/C": codes.OK, fleetgrpc.MethodHostConfig: codes.Internal, fleetgrpc.MethodHostStatusSync: codes.Internal,
	} {
		assert.Equal(t, expected, getStatusCode(guard.Unary(ctx, "generated", &grpc.UnaryServerInfo{FullMethod: method}, next)), method)
	}
}

func FuzzToken(f *testing.F) {
	f.Add("sha256", hostA, formatTimestamp(0), "00")
	guard := newGuard()
	guard.Plaintext = true
	f.Fuzz(func(t *testing.T, alg, id, at, digest string) {
		ctx := metadata.NewIncomingContext(t.Context(), metadata.Pairs("la", alg, "c", id, "rt", at, "tk", digest))
		next := func(context.Context, any) (any, error) { return nil, nil }
		assert.Equal(t, codes.Unauthenticated, getStatusCode(guard.Unary(ctx, nil, &grpc.UnaryServerInfo{FullMethod: "/a.B/C"}, next)))
	})
}
