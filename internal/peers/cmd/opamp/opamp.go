//go:build unix

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/open-telemetry/opamp-go/client"
	clienttypes "github.com/open-telemetry/opamp-go/client/types"
	"github.com/open-telemetry/opamp-go/protobufs"
	"github.com/open-telemetry/opamp-go/server"
	servertypes "github.com/open-telemetry/opamp-go/server/types"
)

func newConfigMap(document []byte) *protobufs.AgentConfigMap {
	return &protobufs.AgentConfigMap{ConfigMap: map[string]*protobufs.AgentConfigObject{"": {Body: document}}}
}

type opampBackend struct {
	setup  setup
	mu     sync.Mutex
	nodes  map[string]*opampNode // by instance UID, which is the node's name
	counts nodeCounts
}

type opampNode struct {
	connection       servertypes.Connection // nil for a node that polls
	report, desire   []byte
	desireHash       [sha256.Size]byte
	acknowledgedHash []byte
	lastSeen         time.Time
}

func (n *opampNode) isAcknowledged() bool { return bytes.Equal(n.acknowledgedHash, n.desireHash[:]) }

func (n *opampNode) newDesireMessage(uid []byte) *protobufs.ServerToAgent {
	hash := n.desireHash
	return &protobufs.ServerToAgent{InstanceUid: uid, RemoteConfig: &protobufs.AgentRemoteConfig{Config: newConfigMap(n.desire), ConfigHash: hash[:]}}
}

func (b *opampBackend) configureServer(httpServer *http.Server) error {
	response := servertypes.ConnectionResponse{Accept: true, ConnectionCallbacks: servertypes.ConnectionCallbacks{OnMessage: b.handleMessage}}
	handler, connContext, err := server.New(nil).Attach(server.Settings{
		EnableCompression: b.setup.Compresses,
		Callbacks:         servertypes.Callbacks{OnConnecting: func(*http.Request) servertypes.ConnectionResponse { return response }},
	})
	httpServer.Handler, httpServer.ConnContext = http.HandlerFunc(handler), connContext
	return err
}

func (b *opampBackend) handleMessage(_ context.Context, connection servertypes.Connection, message *protobufs.AgentToServer) *protobufs.ServerToAgent {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.counts.MessageCount++
	node := b.nodes[string(message.InstanceUid)]
	node.lastSeen = time.Now()
	if !b.setup.Polls {
		node.connection = connection
	}
	if report := message.GetEffectiveConfig().GetConfigMap().GetConfigMap()[""].GetBody(); report != nil && !bytes.Equal(report, node.report) {
		node.report = report
		b.counts.ChangeCount++
	}
	if status := message.RemoteConfigStatus; status != nil {
		node.acknowledgedHash = status.LastRemoteConfigHash
	}
	switch {
	case !node.isAcknowledged():
		return node.newDesireMessage(message.InstanceUid)
	case b.setup.OmitsReply:
		return nil
	}
	return &protobufs.ServerToAgent{}
}

func (b *opampBackend) setDesire(name string, desire []byte) error {
	b.mu.Lock()
	node := b.nodes[name]
	if node == nil {
		node = new(opampNode)
		b.nodes[name] = node
	}
	node.desire, node.desireHash = desire, sha256.Sum256(desire)
	connection, message := node.connection, node.newDesireMessage([]byte(name))
	b.mu.Unlock()
	if connection == nil {
		return nil
	}
	return connection.Send(context.Background(), message)
}

func (b *opampBackend) countNodes() (nodeCounts, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	counts := b.counts
	for _, node := range b.nodes {
		if node.report != nil && node.isAcknowledged() {
			counts.SyncedCount++
		}
	}
	return counts, nil
}

// runOpAMPAgent runs until ctx ends.
func (f *fleet) runOpAMPAgent(ctx context.Context, node string) error {
	var agent client.OpAMPClient = client.NewWebSocket(nil)
	url := "ws" + strings.TrimPrefix(f.url, "http")
	if f.setup.Polls {
		agent, url = client.NewHTTP(nil), f.url
	}
	capabilities := protobufs.AgentCapabilities_AgentCapabilities_ReportsStatus |
		protobufs.AgentCapabilities_AgentCapabilities_ReportsHeartbeat |
		protobufs.AgentCapabilities_AgentCapabilities_ReportsEffectiveConfig |
		protobufs.AgentCapabilities_AgentCapabilities_AcceptsRemoteConfig |
		protobufs.AgentCapabilities_AgentCapabilities_ReportsRemoteConfig
	name := &protobufs.KeyValue{Key: "service.name", Value: &protobufs.AnyValue{Value: &protobufs.AnyValue_StringValue{StringValue: node}}}
	if err := errors.Join(agent.SetAgentDescription(&protobufs.AgentDescription{IdentifyingAttributes: []*protobufs.KeyValue{name}}), agent.SetCapabilities(&capabilities)); err != nil {
		return err
	}
	heartbeatInterval := f.interval
	var changeTicks <-chan time.Time
	if f.changesReports { // each change replaces a heartbeat
		heartbeatInterval, changeTicks = time.Hour, time.Tick(f.interval)
	}
	// Without compression, net/http would still ask for gzip, and the server would use it.
	transport := &http.Transport{DisableCompression: !f.setup.Compresses, TLSClientConfig: f.tlsConfig}
	httpClient := &http.Client{Transport: transport}
	defer httpClient.CloseIdleConnections()
	var changeCount atomic.Int64
	if err := agent.Start(context.WithoutCancel(ctx), clienttypes.StartSettings{
		OpAMPServerURL:    url,
		InstanceUid:       clienttypes.InstanceUid([]byte(node)),
		Client:            httpClient,
		TLSConfig:         f.tlsConfig,
		EnableCompression: f.setup.Compresses,
		HeartbeatInterval: &heartbeatInterval,
		Callbacks: clienttypes.Callbacks{
			OnConnectFailed: func(_ context.Context, err error) { f.cancel(fmt.Errorf("connect: %w", err)) },
			GetEffectiveConfig: func(context.Context) (*protobufs.EffectiveConfig, error) {
				return &protobufs.EffectiveConfig{ConfigMap: newConfigMap(f.reports[changeCount.Load()%2])}, nil
			},
			OnMessage: func(_ context.Context, message *clienttypes.MessageData) {
				if message.RemoteConfig == nil {
					return
				}
				f.recordApply(node)
				if err := agent.SetRemoteConfigStatus(&protobufs.RemoteConfigStatus{
					LastRemoteConfigHash: message.RemoteConfig.ConfigHash,
					Status:               protobufs.RemoteConfigStatuses_RemoteConfigStatuses_APPLIED,
				}); err != nil {
					f.cancel(err)
				}
			},
		},
	}); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return agent.Stop(context.WithoutCancel(ctx))
		case <-changeTicks:
			changeCount.Add(1)
			if err := agent.UpdateEffectiveConfig(ctx); err != nil {
				f.cancel(err)
			}
		}
	}
}
