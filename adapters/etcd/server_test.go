package etcd_test

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"
	"go.uber.org/zap"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"

	"github.com/fleetspec/fleetspec/adapters/etcd"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// server is a real etcd on loopback, with the default limits unless configure changes them.
type server struct {
	t         testing.TB
	configure []func(*embed.Config)
	dir       string
	addr      string
	running   *embed.Etcd
	clientTLS *tls.Config
}

func startServer(t testing.TB, configure ...func(*embed.Config)) *server {
	s := &server{t: t, dir: t.TempDir(), configure: configure}
	s.start("127.0.0.1:0")
	t.Cleanup(s.stop)
	return s
}

func (s *server) start(addr string) {
	running, err := startEtcd(s.dir, addr, s.configure...)
	require.NoError(s.t, err)
	s.running, s.addr = running, running.Clients[0].Addr().String()
}

func startEtcd(dir, addr string, configure ...func(*embed.Config)) (*embed.Etcd, error) {
	config := embed.NewConfig()
	config.Dir, config.TickMs, config.ElectionMs = dir, 10, 100
	config.ZapLoggerBuilder = embed.NewZapLoggerBuilder(zap.NewNop())
	config.EnableGRPCGateway, config.BcryptCost = false, 4
	clients, peers := []url.URL{{Scheme: "http", Host: addr}}, []url.URL{{Scheme: "http", Host: "127.0.0.1:0"}}
	config.ListenClientUrls, config.AdvertiseClientUrls = clients, clients
	config.ListenPeerUrls, config.AdvertisePeerUrls = peers, peers
	config.InitialCluster = config.InitialClusterFromName(config.Name)
	for _, apply := range configure {
		apply(config)
	}
	running, err := embed.StartEtcd(config)
	if err != nil {
		return nil, err
	}
	select {
	case <-running.Server.ReadyNotify():
		return running, nil
	case <-time.After(time.Minute):
		running.Close()
		return nil, errors.New("etcd did not become ready")
	}
}

// startTemporaryEtcd serves the example.
func startTemporaryEtcd() (endpoint string, stop func()) {
	dir, err := os.MkdirTemp("", "etcd")
	if err != nil {
		panic(err)
	}
	running, err := startEtcd(dir, "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	return running.Clients[0].Addr().String(), func() {
		running.Close()
		_ = os.RemoveAll(dir)
	}
}

func (s *server) stop() {
	if s.running != nil {
		s.running.Server.HardStop() // or Close would wait for open watches
		s.running.Close()
		s.running = nil
	}
}

func (s *server) newClient(intercept ...grpc.UnaryClientInterceptor) *clientv3.Client {
	return s.newUserClient("", intercept...)
}

// newUserClient authenticates as user, unless that is empty. The password is the name.
func (s *server) newUserClient(user string, intercept ...grpc.UnaryClientInterceptor) *clientv3.Client {
	client, err := clientv3.New(clientv3.Config{
		Endpoints: []string{s.addr},
		TLS:       s.clientTLS,
		Username:  user,
		Password:  user,
		Logger:    zap.NewNop(),
		DialOptions: []grpc.DialOption{
			grpc.WithChainUnaryInterceptor(intercept...),
			grpc.WithConnectParams(grpc.ConnectParams{
				Backoff:           backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1, MaxDelay: time.Second},
				MinConnectTimeout: 10 * time.Second,
			}),
		},
	})
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = client.Close() })
	return client
}

// newStore has a client of its own, as a second server would.
func (s *server) newStore(config etcd.Config, intercept ...grpc.UnaryClientInterceptor) *etcd.Store {
	store, err := etcd.New(s.newClient(intercept...), config)
	require.NoError(s.t, err)
	return store
}

// enableAuth adds the users root and fleet, and returns a store of fleet, who may
// only read and write below the default prefix.
func (s *server) enableAuth() *etcd.Store {
	client, ctx := s.newClient(), s.t.Context()
	requireSuccess := func(_ any, err error) { require.NoError(s.t, err) }
	for _, name := range []string{"root", "fleet"} {
		requireSuccess(client.UserAdd(ctx, name, name))
		requireSuccess(client.RoleAdd(ctx, name))
		requireSuccess(client.UserGrantRole(ctx, name, name))
	}
	requireSuccess(client.RoleGrantPermission(ctx, "fleet", etcd.DefaultPrefix, clientv3.GetPrefixRangeEnd(etcd.DefaultPrefix),
		clientv3.PermissionType(clientv3.PermReadWrite)))
	requireSuccess(client.AuthEnable(ctx))
	store, err := etcd.New(s.newUserClient("fleet"), etcd.Config{})
	require.NoError(s.t, err)
	return store
}

func (s *server) compact() {
	client := s.newClient()
	reply, err := client.Put(s.t.Context(), "/unrelated", "")
	require.NoError(s.t, err)
	_, err = client.Compact(s.t.Context(), reply.Header.Revision, clientv3.WithCompactPhysical())
	require.NoError(s.t, err)
}

// afterReply lets a test see each reply, and replace it with an error.
func afterReply[Reply any](inspect func(Reply) error) grpc.UnaryClientInterceptor {
	return func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, opts ...grpc.CallOption) error {
		err := invoke(ctx, method, request, reply, conn, opts...)
		if typed, ok := reply.(Reply); ok && err == nil {
			return inspect(typed)
		}
		return err
	}
}

func mergeDesired(format string, args ...any) func(*shadow.Shadow) error {
	return func(s *shadow.Shadow) error {
		_, err := s.Desired.Merge(fmt.Appendf(nil, format, args...))
		return err
	}
}

func setValue(t testing.TB, store shadow.Store, key string, n int) shadow.Shadow {
	t.Helper()
	return updateShadow(t, store, key, mergeDesired(`{"n":%d}`, n))
}

// recordContact changes only liveness, as an unchanged report does.
func recordContact(sequence uint64) func(*shadow.Shadow) error {
	return func(s *shadow.Shadow) error {
		s.Touch(time.Unix(1_800_000_000, int64(sequence)))
		s.Order = shadow.Order{Epoch: 1_800_000_000_000_000_000, Sequence: sequence}
		return nil
	}
}

// replaceReport writes a report of about size bytes that differs for each n.
func replaceReport(n, size int) func(*shadow.Shadow) error {
	return func(s *shadow.Shadow) error {
		_, err := s.Reported.Replace(fmt.Appendf(nil, `{"n":%d,"padding":"%s"}`, n, strings.Repeat("x", size)))
		return err
	}
}

func updateShadow(t testing.TB, store shadow.Store, key string, change func(*shadow.Shadow) error) shadow.Shadow {
	t.Helper()
	updated, err := store.Update(t.Context(), key, change)
	require.NoError(t, err)
	return updated
}

// createShadows stores count small shadows with the keys of getNodeKey.
func (s *server) createShadows(count int) {
	client := s.newClient()
	var puts []clientv3.Op
	for i := range count {
		for part, value := range map[string]string{
			"head/":     `{"format":2,"ack":{"revision":1}}`,
			"desired/":  `{"format":2,"revision":1,"doc":{"n":0}}`,
			"reported/": `{"format":2,"revision":1,"doc":{"n":0}}`,
			"seen/":     `{"format":2,"seenAt":1800000000000000000}`,
		} {
			puts = append(puts, clientv3.OpPut(etcd.DefaultPrefix+part+getNodeKey(i), value))
		}
		if len(puts) == 128 || i == count-1 {
			_, err := client.Txn(s.t.Context()).Then(puts...).Commit()
			require.NoError(s.t, err)
			puts = nil
		}
	}
}

func getNodeKey(index int) string { return fmt.Sprintf("default.node-%05d", index) }
