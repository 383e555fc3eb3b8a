package etcd_test

import (
	"context"
	"crypto/tls"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.etcd.io/etcd/server/v3/embed"

	"github.com/fleetspec/fleetspec/adapters/etcd"
	"github.com/fleetspec/fleetspec/internal/testutil/testca"
)

func TestNewWatchAfterTokenExpiry(t *testing.T) {
	t.Parallel()
	store := startServer(t, func(config *embed.Config) { config.AuthTokenTTL = 1 }).enableAuth()
	first := startWatch(t, store)
	first("synced @0")
	setValue(t, store, "a", 1)
	first("put a@1")
	time.Sleep(2500 * time.Millisecond) // etcd expires tokens once a second
	second := startWatch(t, store)
	second("put a@1", "synced @0")
	setValue(t, store, "a", 2)
	first("put a@2")
	second("put a@2")
}

func TestSilentlyLostConnection(t *testing.T) {
	t.Parallel()
	t.Run("TCP", func(t *testing.T) { checkSilentlyLostConnection(t, "", nil, nil) })
	t.Run("mutual TLS", func(t *testing.T) {
		ca := testca.New(t)
		identity := ca.Client("etcd")
		serverTLS := &tls.Config{Certificates: identity.Certificates, ClientCAs: identity.RootCAs, ClientAuth: tls.RequireAndVerifyClientCert, NextProtos: []string{"h2"}}
		checkSilentlyLostConnection(t, "https://", serverTLS, ca.Client("fleet"))
	})
}

func checkSilentlyLostConnection(t *testing.T, scheme string, serverTLS, clientTLS *tls.Config) {
	t.Parallel()
	s := startServer(t)
	p := startProxy(t, s, serverTLS)
	proxied, direct := &server{t: t, addr: scheme + p.addr, clientTLS: clientTLS}, s.newStore(etcd.Config{})
	config, client := etcd.Config{Timeout: time.Second}, proxied.newClient()
	watching, err := etcd.New(client, config)
	require.NoError(t, err)
	reading := proxied.newStore(config)
	setValue(t, reading, "a", 1)
	expect := startWatch(t, watching)
	expect("put a@1", "synced @0")

	p.stopForwarding()
	setValue(t, direct, "a", 2)
	expect("put a@2")
	setValue(t, direct, "a", 3)
	expect("put a@3")
	_, err = reading.Get(t.Context(), "a")
	require.ErrorIs(t, err, context.DeadlineExceeded)
	_, err = reading.Get(t.Context(), "a")
	assert.NoError(t, err, "a read that timed out replaces the connection")
	assert.Equal(t, []string{proxied.addr}, client.Endpoints())
}

func TestIdleWatchKeepsItsStream(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	var readCount atomic.Int64
	store := s.newStore(etcd.Config{Timeout: time.Second}, afterReply(func(*pb.TxnResponse) error { readCount.Add(1); return nil }))
	expect := startWatch(t, store)
	expect("synced @0")
	time.Sleep(2 * time.Second)
	setValue(t, s.newStore(etcd.Config{}), "a", 1)
	expect("put a@1")
	assert.EqualValues(t, 2, readCount.Load(), "one list, and one read of the change")
}

// restartOn replaces the data of etcd with that in dir, after prepare has run on it
// at an address that other clients do not know.
func (s *server) restartOn(dir string, prepare func(*etcd.Store)) {
	addr := s.addr
	s.stop()
	s.dir = dir
	s.start("127.0.0.1:0")
	prepare(s.newStore(etcd.Config{}))
	s.stop()
	s.start(addr)
}

func (s *server) takeSnapshot() (dir string) {
	s.stop()
	dir = s.t.TempDir()
	require.NoError(s.t, os.CopyFS(dir, os.DirFS(s.dir)))
	s.start(s.addr)
	return dir
}

// newStoreWithoutConnection cannot see its connection close, as behind a gRPC proxy.
func (s *server) newStoreWithoutConnection() *etcd.Store {
	connected, client := s.newClient(), clientv3.NewCtxClient(s.t.Context())
	client.KV, client.Watcher, client.Maintenance = connected.KV, connected.Watcher, connected.Maintenance
	store, err := etcd.New(client, etcd.Config{Timeout: 2 * time.Second, DisableCompaction: true})
	require.NoError(s.t, err)
	return store
}

func TestRestoreToLowerRevision(t *testing.T) {
	t.Parallel()
	s := startServer(t)
	store := s.newStore(etcd.Config{})
	setValue(t, store, "changed", 1)
	setValue(t, store, "same", 1)
	snapshot := s.takeSnapshot()
	setValue(t, store, "changed", 2)
	setValue(t, store, "new", 1)
	watches := []func(...string){startWatch(t, store), startWatch(t, s.newStoreWithoutConnection())}
	for _, expect := range watches {
		expect("put changed@2", "put new@1", "put same@1", "synced @0")
	}
	s.restartOn(snapshot, func(*etcd.Store) {})
	for _, expect := range watches {
		expect("put changed@1", "deleted new@0")
	}
	setValue(t, store, "same", 2)
	for _, expect := range watches {
		expect("put same@2")
	}
}

func TestRestoreThatReusesRevisions(t *testing.T) {
	s := startServer(t)
	store, snapshot := s.newStore(etcd.Config{}), s.takeSnapshot()
	setValue(t, store, "a", 1)
	expect := startWatch(t, store)
	expect("put a@1", "synced @0")
	s.restartOn(snapshot, func(other *etcd.Store) {
		setValue(t, other, "a", 2) // at the same etcd revision and desired revision
		setValue(t, other, "b", 1)
	})
	expect("put a@1", "put b@1")
	actual, err := store.Get(t.Context(), "a")
	require.NoError(t, err)
	assert.JSONEq(t, `{"n":2}`, string(actual.Desired.JSON()), "the cached shadow is not used")
}

func TestWatchFollowsAnotherCluster(t *testing.T) {
	s := startServer(t)
	setValue(t, s.newStore(etcd.Config{}), "old", 1)
	expect := startWatch(t, s.newStoreWithoutConnection())
	expect("put old@1", "synced @0")
	s.configure = append(s.configure, func(config *embed.Config) { config.InitialClusterToken = "another" })
	s.restartOn(t.TempDir(), func(other *etcd.Store) {
		for _, key := range []string{"a", "b", "c"} {
			setValue(t, other, key, 1)
		}
	})
	expect("put a@1", "put b@1", "put c@1", "deleted old@0")
}
