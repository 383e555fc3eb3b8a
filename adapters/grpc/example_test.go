package fleetgrpc_test

import (
	"context"
	"fmt"
	"log"
	"net"

	fleetgrpc "github.com/fleetspec/fleetspec/adapters/grpc"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/host"
)

type master struct{}

func (master) HostConfig(context.Context, *host.ConfigRequest) (*host.ConfigReply, error) {
	return &host.ConfigReply{ZoneID: "east"}, nil
}

func (master) HostStatusSync(ctx context.Context, _ *host.Host) (*host.Assignment, error) {
	id, _ := fleetgrpc.Caller(ctx)
	return &host.Assignment{NetworkDomainName: id + ".east.internal"}, nil
}

func Example() {
	const id, key = "0123456789ab", "k3yk3yk3yk3yk3yk3yk3y"
	serverTLS, clientTLS := newSelfSignedTLS() // your own *tls.Config values

	keys := map[string]string{id: key}
	guard := &fleetgrpc.Guard{Keys: func(_ context.Context, id string) (string, error) { return keys[id], nil }}
	server, err := fleetgrpc.NewServer(serverTLS, guard)
	if err != nil {
		log.Fatal(err)
	}
	fleetgrpc.RegisterZoneMaster(server, guard, master{})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go func() { _ = server.Serve(listener) }()
	defer server.Stop()

	conn, err := fleetgrpc.Dial(listener.Addr().String(), clientTLS, fleetgrpc.Credentials{HostID: id, Key: key})
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close()
	state := &host.Host{
		Meta:   &cluster.ObjectMeta{ID: id},
		Spec:   &host.Spec{PeerLANAddr: "192.0.2.7:9529"},
		Status: &host.Status{},
	}
	assignment, err := fleetgrpc.NewZoneMasterClient(conn).HostStatusSync(context.Background(), state)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(assignment.NetworkDomainName)
	// Output: 0123456789ab.east.internal
}
