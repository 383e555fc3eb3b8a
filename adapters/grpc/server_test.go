package fleetgrpc_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"strconv"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"

	fleetgrpc "github.com/fleetspec/fleetspec/adapters/grpc"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/host"
)

const (
	hostA, keyA     = "aaaaaaaaaaaa", "keyOfHostA0123456789"
	hostB, keyB     = "bbbbbbbbbbbb", "keyOfHostB0123456789"
	hostNew, keyNew = "cccccccccccc", "keyOfNewHost01234567"
)

func getFixedTime() time.Time { return time.Unix(1_700_000_000, 0) }

func formatTimestamp(offset int64) string { return strconv.FormatInt(getFixedTime().Unix()+offset, 10) }

func newKeyLookup(keys map[string]string) func(context.Context, string) (string, error) {
	return func(_ context.Context, id string) (string, error) { return keys[id], nil }
}

func newJoinKeyLookup(key string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return key, nil }
}

func newGuard() *fleetgrpc.Guard {
	return &fleetgrpc.Guard{Keys: newKeyLookup(map[string]string{hostA: keyA, hostB: keyB}), Now: getFixedTime}
}

func newCredentials(id, key string) fleetgrpc.Credentials {
	return fleetgrpc.Credentials{HostID: id, Key: cluster.SecretString(key), Now: getFixedTime}
}

func newHost(id string) *host.Host {
	return &host.Host{Meta: &cluster.ObjectMeta{ID: id}, Spec: &host.Spec{}, Status: &host.Status{}}
}

// newSignedContext builds a token independently of the package.
func newSignedContext(t *testing.T, alg, id, at, key string) context.Context {
	digest := fmt.Sprintf("%x", sha256.Sum256([]byte(id+"."+at+"."+key)))
	return metadata.AppendToOutgoingContext(t.Context(), "la", alg, "c", id, "rt", at, "tk", digest)
}

// newSelfSignedTLS returns matching configurations for 127.0.0.1.
func newSelfSignedTLS() (server, client *tls.Config) {
	key := ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	roots := x509.NewCertPool()
	roots.AddCert(must(x509.ParseCertificate(der)))
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}, &tls.Config{RootCAs: roots}
}

// A testServer serves both services and gRPC's health service on loopback.
type testServer struct {
	addr       string
	clientTLS  *tls.Config
	joined     *host.Host
	config     *host.ConfigReply
	assignment *host.Assignment

	mu   sync.Mutex
	seen []any
	ctx  context.Context // of the last call
}

func startServer(t *testing.T, guard *fleetgrpc.Guard, opts ...grpc.ServerOption) *testServer {
	var config, clientTLS *tls.Config
	if !guard.Plaintext {
		config, clientTLS = newSelfSignedTLS()
	}
	return serveOn(t, must(fleetgrpc.NewServer(config, guard, opts...)), guard, clientTLS)
}

func serveOn(t *testing.T, s *grpc.Server, guard *fleetgrpc.Guard, clientTLS *tls.Config) *testServer {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := &testServer{addr: listener.Addr().String(), clientTLS: clientTLS}
	fleetgrpc.RegisterHostMember(s, guard, server)
	fleetgrpc.RegisterZoneMaster(s, guard, server)
	grpc_health_v1.RegisterHealthServer(s, health.NewServer())
	go func() { _ = s.Serve(listener) }()
	t.Cleanup(s.Stop)
	return server
}

func (server *testServer) dial(t *testing.T, creds fleetgrpc.Credentials, opts ...grpc.DialOption) *grpc.ClientConn {
	creds.Plaintext = server.clientTLS == nil
	conn := must(fleetgrpc.Dial(server.addr, server.clientTLS, creds, opts...))
	t.Cleanup(func() { conn.Close() })
	return conn
}

func (server *testServer) newMasterClient(t *testing.T, creds fleetgrpc.Credentials, opts ...grpc.DialOption) *fleetgrpc.ZoneMasterClient {
	return fleetgrpc.NewZoneMasterClient(server.dial(t, creds, opts...))
}

func (server *testServer) record(ctx context.Context, req any) error {
	server.mu.Lock()
	defer server.mu.Unlock()
	server.seen, server.ctx = append(server.seen, req), ctx
	return nil
}

func (server *testServer) requests() []any {
	server.mu.Lock()
	defer server.mu.Unlock()
	return server.seen
}

func (server *testServer) lastCaller() string {
	server.mu.Lock()
	defer server.mu.Unlock()
	id, _ := fleetgrpc.Caller(server.ctx)
	return id
}

func (server *testServer) HostJoin(ctx context.Context, req *host.JoinRequest) (*host.Host, error) {
	return server.joined, server.record(ctx, req)
}

func (server *testServer) HostConfig(ctx context.Context, req *host.ConfigRequest) (*host.ConfigReply, error) {
	return server.config, server.record(ctx, req)
}

func (server *testServer) HostStatusSync(ctx context.Context, req *host.Host) (*host.Assignment, error) {
	return server.assignment, server.record(ctx, req)
}
