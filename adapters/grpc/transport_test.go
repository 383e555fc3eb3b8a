package fleetgrpc_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoregistry"

	fleetgrpc "github.com/fleetspec/fleetspec/adapters/grpc"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

func TestTLS(t *testing.T) {
	report := func(server *testServer, config *tls.Config, plaintext bool) codes.Code {
		creds := newCredentials(hostA, keyA)
		creds.Plaintext = plaintext
		conn := must(fleetgrpc.Dial(server.addr, config, creds))
		defer conn.Close()
		return getStatusCode(fleetgrpc.NewZoneMasterClient(conn).HostStatusSync(t.Context(), newHost(hostA)))
	}
	secure := startServer(t, newGuard())
	assert.Equal(t, codes.OK, report(secure, secure.clientTLS, false))
	assert.Equal(t, codes.Unavailable, report(secure, nil, false), "untrusted certificate")
	assert.Equal(t, codes.Unavailable, report(secure, nil, true), "plaintext client")

	guard := newGuard()
	guard.Plaintext = true
	plain := startServer(t, guard)
	assert.Equal(t, codes.OK, report(plain, nil, true))
	assert.Equal(t, codes.Unavailable, report(plain, nil, false), "no fallback to plaintext")

	unconfigured := serveOn(t, grpc.NewServer(), newGuard(), nil)
	assert.Equal(t, codes.Unauthenticated, report(unconfigured, nil, true), "the guard requires TLS on any server")

	_, err := fleetgrpc.Dial(plain.addr, nil, newCredentials(hostA, keyA), grpc.WithTransportCredentials(insecure.NewCredentials()))
	assert.ErrorContains(t, err, "transport level security")
}

func TestInvalidSettings(t *testing.T) {
	config, clientTLS := newSelfSignedTLS()
	text := func(_ any, err error) string { return fmt.Sprint(err) }
	const addr = "127.0.0.1:0" // never dialled
	for _, c := range [][2]string{
		{text(fleetgrpc.NewServer(config, nil)), "Guard is required"},
		{text(fleetgrpc.NewServer(nil, newGuard())), "certificate is required"},
		{text(fleetgrpc.NewServer(clientTLS, newGuard())), "certificate is required"},
		{text(fleetgrpc.NewServer(config, &fleetgrpc.Guard{Plaintext: true})), "both TLS and Plaintext"},
		{text(fleetgrpc.NewServer(config, &fleetgrpc.Guard{MaxSkew: -1})), "MaxSkew"},
		{text(fleetgrpc.NewServer(config, &fleetgrpc.Guard{Exempt: []string{"HostJoin"}})), "Exempt"},
		{text(fleetgrpc.Dial(addr, clientTLS, fleetgrpc.Credentials{Plaintext: true})), "both TLS and Plaintext"},
		{text(fleetgrpc.Dial(addr, nil, newCredentials(hostA, ""))), "both HostID and Key"},
		{text(fleetgrpc.Dial(addr, nil, newCredentials("a\nb", keyA))), "HostID"},
	} {
		assert.Contains(t, c[0], c[1])
	}
}

func TestMessageLimit(t *testing.T) {
	const doubleLimit = 2 * fleetgrpc.MaxMessageSize
	for size, expected := range map[int]codes.Code{fleetgrpc.MaxMessageSize - 100: codes.OK, fleetgrpc.MaxMessageSize: codes.ResourceExhausted} {
		text := strings.Repeat("x", size)
		large := newHost(hostA)
		large.Meta.Name = text
		// Each end is tested against a peer with a higher limit.
		strict := startServer(t, newGuard())
		permissive := startServer(t, newGuard(), grpc.MaxRecvMsgSize(doubleLimit), grpc.MaxSendMsgSize(doubleLimit))
		strict.config = &host.ConfigReply{ZoneID: text}
		permissive.config = strict.config
		for _, client := range []*fleetgrpc.ZoneMasterClient{
			strict.newMasterClient(t, newCredentials(hostA, keyA), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(doubleLimit), grpc.MaxCallSendMsgSize(doubleLimit))),
			permissive.newMasterClient(t, newCredentials(hostA, keyA)),
		} {
			assert.Equal(t, expected, getStatusCode(client.HostStatusSync(t.Context(), large)))
			assert.Equal(t, expected, getStatusCode(client.HostConfig(t.Context(), &host.ConfigRequest{ID: hostA})))
		}
	}
}

func TestSharedServer(t *testing.T) {
	config, clientTLS := newSelfSignedTLS()
	seen := make(chan any, 2)
	s := grpc.NewServer(grpc.Creds(credentials.NewTLS(config)), grpc.UnaryInterceptor(
		func(ctx context.Context, req any, _ *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
			seen <- req
			return next(ctx, req)
		}))
	conn := serveOn(t, s, newGuard(), clientTLS).dial(t, anonymous)
	client := fleetgrpc.NewZoneMasterClient(conn)

	reply := must(grpc_health_v1.NewHealthClient(conn).Check(t.Context(), nil))
	assert.Equal(t, grpc_health_v1.HealthCheckResponse_SERVING, reply.GetStatus())
	assert.IsType(t, &grpc_health_v1.HealthCheckRequest{}, <-seen)

	assert.Equal(t, codes.Unauthenticated, getStatusCode(client.HostStatusSync(t.Context(), newHost(hostA))))
	require.Equal(t, codes.OK, getStatusCode(client.HostStatusSync(t.Context(), newHost(hostA), grpc.PerRPCCredentials(newCredentials(hostA, keyA)))))
	assert.Equal(t, newHost(hostA), <-seen)
	assert.Zero(t, protoregistry.GlobalFiles.NumFilesByPackage("inapi"), "generated inapi code can be linked too")
}

func TestNilEntriesAreSentAsEmpty(t *testing.T) {
	server := startServer(t, newGuard())
	server.assignment = &host.Assignment{ImageServices: []*host.ImageService{nil}}
	state := newHost(hostA)
	state.Prs = []*pod.ReplicaStatus{nil}
	reply := must(server.newMasterClient(t, newCredentials(hostA, keyA)).HostStatusSync(t.Context(), state))
	assert.Equal(t, []*host.ImageService{{}}, reply.ImageServices)
	assert.Equal(t, []*pod.ReplicaStatus{{}}, server.requests()[0].(*host.Host).Prs)
}

func TestKeysAreMasked(t *testing.T) {
	var log strings.Builder
	creds := newCredentials(hostA, keyA)
	type settings struct {
		fleetgrpc.Credentials
		Address string
	}
	outer := settings{creds, "master-1"}
	for _, v := range []any{creds, &creds, outer, &outer, []fleetgrpc.Credentials{creds}, (*fleetgrpc.Credentials)(nil)} {
		fmt.Fprintf(&log, "%v %+v %#v %s", v, v, v, v)
		slog.New(slog.NewJSONHandler(&log, nil)).Info("dial", "creds", v)
		slog.New(slog.NewTextHandler(&log, nil)).Info("dial", "creds", v)
	}
	assert.NotContains(t, strings.ToLower(log.String()), "panic")
	assert.Contains(t, log.String(), `{"HostID":"`+hostA+`","Key":"[REDACTED]","Plaintext":false,"Address":"master-1"}`)
	assert.Contains(t, fmt.Sprint(outer), "master-1")
	assert.JSONEq(t, `{"HostID":"`+hostA+`","Key":"`+keyA+`","Plaintext":false,"Address":"master-1"}`, string(must(json.Marshal(outer))))

	client := startServer(t, newGuard()).newMasterClient(t, creds, grpc.WithUnaryInterceptor(
		func(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, next grpc.UnaryInvoker, opts ...grpc.CallOption) error {
			fmt.Fprintf(&log, "%+v", req)
			return next(ctx, method, req, reply, conn, opts...)
		}))
	must(client.HostConfig(t.Context(), &host.ConfigRequest{ID: hostA, CellID: "cell-7", SecretKey: keyA}))
	assert.Contains(t, log.String(), "cell-7")
	assert.NotContains(t, log.String(), keyA)
}

func TestClientInterceptorCanUseProtobuf(t *testing.T) {
	state := newHost(hostA)
	client := startServer(t, newGuard()).newMasterClient(t, newCredentials(hostA, keyA), grpc.WithUnaryInterceptor(
		func(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, next grpc.UnaryInvoker, opts ...grpc.CallOption) error {
			m, expected := req.(proto.Message), must(fleetgrpc.Marshal(state))
			assert.Equal(t, expected, must(proto.Marshal(proto.Clone(m))))
			assert.Len(t, expected, proto.Size(m))
			state.Meta.Name = "changed after Size"
			assert.Equal(t, must(fleetgrpc.Marshal(state)), must(proto.Marshal(m)))
			return next(ctx, method, req, reply, conn, opts...)
		}))
	must(client.HostStatusSync(t.Context(), state))
}

func TestIncompleteHostIsNotSent(t *testing.T) {
	server := startServer(t, newGuard())
	client, complete := server.newMasterClient(t, newCredentials(hostA, keyA)), newHost(hostA)
	for field, state := range map[string]*host.Host{"spec": {Meta: complete.Meta, Status: complete.Status}, "status": {Meta: complete.Meta, Spec: complete.Spec}} {
		_, err := client.HostStatusSync(t.Context(), state)
		assert.ErrorContains(t, err, "InvalidArgument desc = fleetgrpc: HostStatusSync: "+field+" is required")
	}
	assert.Empty(t, server.requests())
}
