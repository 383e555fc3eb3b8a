package peers

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sysinner/incore/inapi"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	fleetgrpc "github.com/fleetspec/fleetspec/adapters/grpc"
	"github.com/fleetspec/fleetspec/types/cluster/host"
)

// The messages of the three methods, as inapi's structs.
var (
	inapiHost        = generateHostStatus(1, 20)
	inapiJoin        = &inapi.ResHostNew{Name: "höst", ZoneId: "east", PeerLanAddr: "10.0.0.2:9529", SecretKey: hostKey, ZoneMasters: []string{"10.0.0.1:9529", ""}}
	inapiConfig      = &inapi.ZoneHostConfigRequest{Action: 1 << 63, Id: inapiHost.Meta.Id, CellId: "general", LanAddr: "10.0.0.2:9529", SecretKey: hostKey}
	inapiConfigReply = &inapi.ZoneHostConfigReply{ZoneId: "east", CellId: "general", ZoneMainNodes: []string{"10.0.0.1:9529"}}
	inapiAssignment  = &inapi.ResHostBound{
		Masters: &inapi.ResZoneMasterList{Version: 7, Leader: "0123456789ab", Items: []*inapi.ResZoneMasterNode{{Id: "0123456789ab", Addr: "10.0.0.1:9529"}}},
		ExpPods: []string{`{"meta":{"id":"a"}}`}, ExpBoxStops: []string{"a-0"},
		ZoneNetworkMap: &inapi.ZoneNetworkMap{UpdateVersion: 3, VpcRouteData: []byte{0, 255}, VpcInstanceData: map[uint32]string{0: "", 1 << 31: "a-0"}},
	}
)

// A requestLog receives each request of a test server as JSON.
type requestLog chan string

func recordRequest[Request, Reply any](log requestLog, req Request, reply Reply) (Reply, error) {
	log <- string(must(json.Marshal(req)))
	return reply, nil
}

// assertExchange checks that the server received expectedRequest and the client expectedReply.
func assertExchange[Reply any](t *testing.T, log requestLog, expectedRequest, expectedReply proto.Message, call func() (Reply, error)) {
	t.Helper()
	reply, err := call()
	require.NoError(t, err)
	assert.Equal(t, string(must(json.Marshal(expectedRequest))), <-log)
	assert.Equal(t, string(must(json.Marshal(expectedReply))), string(must(json.Marshal(reply))))
}

type inapiServer struct {
	inapi.UnimplementedApiHostMemberServer
	inapi.UnimplementedApiZoneMasterServer
	log requestLog
}

func (s inapiServer) HostJoin(_ context.Context, req *inapi.ResHostNew) (*inapi.ResHost, error) {
	return recordRequest(s.log, req, inapiHost)
}

func (s inapiServer) HostConfig(_ context.Context, req *inapi.ZoneHostConfigRequest) (*inapi.ZoneHostConfigReply, error) {
	return recordRequest(s.log, req, inapiConfigReply)
}

func (s inapiServer) HostStatusSync(_ context.Context, req *inapi.ResHost) (*inapi.ResHostBound, error) {
	return recordRequest(s.log, req, inapiAssignment)
}

type fleetspecServer struct{ log requestLog }

func (s fleetspecServer) HostJoin(_ context.Context, req *host.JoinRequest) (*host.Host, error) {
	return recordRequest(s.log, req, convertFromInapi[host.Host](inapiHost))
}

func (s fleetspecServer) HostConfig(_ context.Context, req *host.ConfigRequest) (*host.ConfigReply, error) {
	return recordRequest(s.log, req, convertFromInapi[host.ConfigReply](inapiConfigReply))
}

func (s fleetspecServer) HostStatusSync(_ context.Context, req *host.Host) (*host.Assignment, error) {
	return recordRequest(s.log, req, convertFromInapi[host.Assignment](inapiAssignment))
}

func connectTo(t *testing.T, server *grpc.Server) *grpc.ClientConn {
	conn := dialAsHost(serveOnLoopback(server), inapiHost.Meta.Id)
	t.Cleanup(func() {
		conn.Close()
		server.Stop()
	})
	return conn
}

func TestGRPCClientCallsInapi(t *testing.T) {
	log, server := make(requestLog, 4), grpc.NewServer()
	inapi.RegisterApiHostMemberServer(server, inapiServer{log: log})
	inapi.RegisterApiZoneMasterServer(server, inapiServer{log: log})
	conn := connectTo(t, server)
	master := fleetgrpc.NewZoneMasterClient(conn)

	assertExchange(t, log, inapiJoin, inapiHost, func() (*host.Host, error) {
		return fleetgrpc.NewHostMemberClient(conn).HostJoin(t.Context(), convertFromInapi[host.JoinRequest](inapiJoin))
	})
	assertExchange(t, log, inapiConfig, inapiConfigReply, func() (*host.ConfigReply, error) {
		return master.HostConfig(t.Context(), convertFromInapi[host.ConfigRequest](inapiConfig))
	})
	state := convertFromInapi[host.Host](inapiHost)
	assertExchange(t, log, inapiHost, inapiAssignment, func() (*host.Assignment, error) { return master.HostStatusSync(t.Context(), state) })

	for _, incomplete := range []*host.Host{nil, {Meta: state.Meta, Status: state.Status}, {Meta: state.Meta, Spec: state.Spec}} {
		_, err := master.HostStatusSync(t.Context(), incomplete)
		assert.Equal(t, codes.InvalidArgument, status.Code(err))
	}
	assert.Empty(t, log)
}

func TestInapiCallsGRPCServer(t *testing.T) {
	log := make(requestLog, 1)
	master := inapi.NewApiZoneMasterClient(connectTo(t, newFleetspecServer(inapiHost.Meta.Id, fleetspecServer{log})))
	assertExchange(t, log, inapiConfig, inapiConfigReply, func() (*inapi.ZoneHostConfigReply, error) { return master.HostConfig(t.Context(), inapiConfig) })
	assertExchange(t, log, inapiHost, inapiAssignment, func() (*inapi.ResHostBound, error) { return master.HostStatusSync(t.Context(), inapiHost) })

	server := grpc.NewServer()
	guard := &fleetgrpc.Guard{Plaintext: true, JoinKey: func(context.Context) (string, error) { return hostKey, nil }}
	fleetgrpc.RegisterHostMember(server, guard, fleetspecServer{log})
	member := inapi.NewApiHostMemberClient(connectTo(t, server))
	assertExchange(t, log, inapiJoin, inapiHost, func() (*inapi.ResHost, error) { return member.HostJoin(t.Context(), inapiJoin) })
}
