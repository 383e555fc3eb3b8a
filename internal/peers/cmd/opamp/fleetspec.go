//go:build unix

package main

import (
	"context"
	"net/http"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const identityHeader = "Common-Name"

type fleetspecBackend struct{ store shadow.MemoryStore }

func (b *fleetspecBackend) configureServer(server *http.Server) error {
	server.Handler = &httpsync.Handler{Store: &b.store, Identify: httpsync.FromHeader(identityHeader)}
	return nil
}

func (b *fleetspecBackend) setDesire(node string, desire []byte) error {
	_, err := b.store.Update(context.Background(), node, func(s *shadow.Shadow) error {
		_, err := s.Desired.Replace(desire)
		return err
	})
	return err
}

func (b *fleetspecBackend) countNodes() (counts nodeCounts, err error) {
	for entry, err := range b.store.List(context.Background(), "") {
		if err != nil {
			return counts, err
		}
		s := entry.Shadow
		counts.ChangeCount += s.Reported.Revision()
		if s.Reported.Revision() > 0 && s.Ack == (shadow.Ack{Revision: s.Desired.Revision()}) {
			counts.SyncedCount++
		}
	}
	return counts, nil
}

// runFleetspecAgent runs until ctx ends.
func (f *fleet) runFleetspecAgent(ctx context.Context, node string) error {
	client, err := httpsync.NewClient(httpsync.ClientConfig{
		Addresses: []string{f.url},
		TLS:       f.tlsConfig,
		AllowHTTP: f.tlsConfig == nil,
		Header:    http.Header{identityHeader: {node}},
	})
	if err != nil {
		return err
	}
	defer client.CloseIdleConnections()
	reportIndex := 0
	return client.Run(ctx, httpsync.Loop{
		Interval: f.interval,
		Report: func(context.Context) (types.Report, error) {
			f.reportCount.Add(1)
			if f.changesReports {
				reportIndex = 1 - reportIndex
			}
			return f.decodedReports[reportIndex], nil
		},
		Apply: func(context.Context, types.Desire) error {
			f.recordApply(node)
			return nil
		},
		OnError: f.cancel,
	})
}
