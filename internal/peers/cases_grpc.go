package peers

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"

	"github.com/sysinner/incore/inapi"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	fleetgrpc "github.com/fleetspec/fleetspec/adapters/grpc"
	"github.com/fleetspec/fleetspec/types/cluster/host"
)

// grpcCases compares the codec, and a whole call on loopback, with inapi's generated code.
func grpcCases(seed uint64) (cases []Case) {
	newDefinition := func(operation string, target float64, build func(*inapi.ResHost) comparison) scaledCase {
		return scaledCase{operation: operation, input: "host with %d replicas", peer: "inapi", target: target,
			build: func(seed uint64, replicaCount int) comparison { return build(generateHostStatus(seed, replicaCount)) }}
	}
	for _, definition := range []scaledCase{
		newDefinition("Encode protobuf", 1.8, newProtobufEncodeComparison),
		newDefinition("Decode protobuf", 1.5, newProtobufDecodeComparison),
		newDefinition("gRPC status call", 0, newStatusCallComparison),
	} {
		cases = append(cases, definition.newCase(seed, 2), definition.newCase(seed, 500))
	}
	return cases
}

// convertFromInapi copies a message through JSON, so that neither codec builds the other's input.
func convertFromInapi[T fleetgrpc.Message](m proto.Message) *T { return must(convertViaJSON[*T](m)) }

func newProtobufEncodeComparison(generated *inapi.ResHost) comparison {
	plain := convertFromInapi[host.Host](generated)
	return newComparison(
		func() ([]byte, error) { return fleetgrpc.Marshal(plain) },
		func() ([]byte, error) { return proto.Marshal(generated) })
}

func newProtobufDecodeComparison(generated *inapi.ResHost) comparison {
	data := must(proto.Marshal(generated))
	return newComparison(
		func() (*host.Host, error) { return fleetgrpc.Unmarshal[host.Host](data) },
		func() (*inapi.ResHost, error) {
			m := new(inapi.ResHost)
			return m, proto.Unmarshal(data, m)
		})
}

// newStatusCallComparison times plaintext calls. Both clients sign a token, and only
// fleetspec's server checks it. The servers run until the process exits.
func newStatusCallComparison(generated *inapi.ResHost) comparison {
	plain := convertFromInapi[host.Host](generated)
	ownClient := fleetgrpc.NewZoneMasterClient(dialAsHost(serveOnLoopback(newFleetspecServer(plain.Meta.ID, countingMaster{})), plain.Meta.ID))
	peerServer := grpc.NewServer()
	inapi.RegisterApiZoneMasterServer(peerServer, countingInapiMaster{})
	peerClient := inapi.NewApiZoneMasterClient(dialAsHost(serveOnLoopback(peerServer), plain.Meta.ID))
	return newComparison(
		func() (*host.Assignment, error) { return ownClient.HostStatusSync(context.Background(), plain) },
		func() (*inapi.ResHostBound, error) { return peerClient.HostStatusSync(context.Background(), generated) })
}

// countingMaster and countingInapiMaster reply with the number of replicas that they received.
type (
	countingMaster      struct{ fleetgrpc.ZoneMaster }
	countingInapiMaster struct {
		inapi.UnimplementedApiZoneMasterServer
	}
)

func (countingMaster) HostStatusSync(_ context.Context, req *host.Host) (*host.Assignment, error) {
	return &host.Assignment{Masters: &host.Masters{Version: uint64(len(req.Prs))}}, nil
}

func (countingInapiMaster) HostStatusSync(_ context.Context, req *inapi.ResHost) (*inapi.ResHostBound, error) {
	return &inapi.ResHostBound{Masters: &inapi.ResZoneMasterList{Version: uint64(len(req.Prs))}}, nil
}

const hostKey = "keyOfTheHost0123456789"

// newFleetspecServer returns a plaintext server whose guard accepts hostKey from hostID.
func newFleetspecServer(hostID string, master fleetgrpc.ZoneMaster) *grpc.Server {
	keys := map[string]string{hostID: hostKey}
	guard := &fleetgrpc.Guard{Plaintext: true, Keys: func(_ context.Context, id string) (string, error) { return keys[id], nil }}
	server := must(fleetgrpc.NewServer(nil, guard))
	fleetgrpc.RegisterZoneMaster(server, guard, master)
	return server
}

func serveOnLoopback(server *grpc.Server) (address string) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = server.Serve(listener) }()
	return listener.Addr().String()
}

func dialAsHost(address, hostID string) *grpc.ClientConn {
	return must(fleetgrpc.Dial(address, nil, fleetgrpc.Credentials{HostID: hostID, Key: hostKey, Plaintext: true}))
}

// generateHostStatus returns a report with the parts that inapi's host agent fills in.
func generateHostStatus(seed uint64, replicaCount int) *inapi.ResHost {
	r := newRandom(seed)
	id, now := fmt.Sprintf("%016x", r.Uint64()), 1_700_000_000+r.Uint32N(1e8)
	return &inapi.ResHost{
		Meta:    &inapi.ObjectMeta{Id: id, Name: "host-" + id[:4], Created: uint64(now-1e6) * 1000, Updated: uint64(now) * 1000},
		Operate: &inapi.ResHostOperate{Action: 1, ZoneId: "east", CellId: "general", CpuUsed: r.Int32N(640), PortUsed: []uint32{9529, 30000 + r.Uint32N(1e4)}},
		Spec: &inapi.ResHostSpec{
			Platform:    &inapi.ResPlatform{Os: "debian/13", Kernel: "6.12.0", Arch: "x64"},
			Capacity:    &inapi.ResHostResource{Cpu: 640, Mem: 1 << 18, Vols: []*inapi.ResVolValue{{Name: "/data", Value: r.Int32N(4000)}}},
			PeerLanAddr: fmt.Sprintf("10.0.%d.%d:9529", r.IntN(256), r.IntN(256)), ExpDockerVersion: "28.1.1",
		},
		Status: &inapi.ResHostStatus{
			Uptime: now - 1e6, Updated: now, Stats: generateReportFeed(r, now),
			Volumes: []*inapi.ResHostVolume{{Name: "/data", Total: 1 << 42, Used: r.Uint64N(1 << 42)}},
		},
		Prs: generateList(replicaCount, func(i int) *inapi.PbPodRepStatus {
			podID := fmt.Sprintf("%016x", r.Uint64())
			return &inapi.PbPodRepStatus{
				PodId: podID, RepId: uint32(i % 3), Action: inapi.OpActionRunning, Node: id, Updated: now, Started: now - r.Uint32N(1e6),
				OpLog: &inapi.PbOpLogSets{Name: podID + ".0", Version: 1 + r.Uint32N(20), Items: generateList(1+r.IntN(3), func(step int) *inapi.PbOpLogEntry {
					return &inapi.PbOpLogEntry{Name: fmt.Sprintf("box/step-%d", step), Status: "ok", Updated: uint64(now) * 1000, Message: "box " + podID + " is running"}
				})},
				Stats:   generateReportFeed(r, now),
				Volumes: []*inapi.PbVolumeStatus{{MountPath: "/home/action", Used: r.Int64N(1 << 34)}},
				Ports:   []*inapi.PbServicePort{{Name: "http", BoxPort: 8080, HostPort: 30000 + r.Uint32N(1e4)}},
				Health:  &inapi.HealthStatus{Action: 1, Updated: now},
			}
		}),
	}
}

func generateReportFeed(r *rand.Rand, now uint32) *inapi.PbStatsSampleFeed {
	names := []string{"ram/us", "ram/cc", "net/rs", "net/ws", "cpu/us", "fs/rn", "fs/rs", "fs/wn", "fs/ws"}
	return &inapi.PbStatsSampleFeed{Cycle: 60, Items: generateList(len(names), func(i int) *inapi.PbStatsSampleEntry {
		return &inapi.PbStatsSampleEntry{Name: names[i], Items: []*inapi.PbStatsSampleValue{{Time: now - now%60, Value: r.Int64N(1 << (8 + r.IntN(32)))}}}
	})}
}
