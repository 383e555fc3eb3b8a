package main

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
)

// network loses replies after the server has acted on their requests.
type network struct {
	transport     *http.Transport
	loss          float64
	replies, lost atomic.Int64
}

func (n *network) roundTrip(request *http.Request) (*http.Response, error) {
	response, err := n.transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if n.replies.Add(1); rand.Float64() >= n.loss {
		return response, nil
	}
	n.lost.Add(1)
	_, err = io.Copy(io.Discard, response.Body) // keeps the connection usable
	return nil, errors.Join(errors.New("the reply was lost"), err, response.Body.Close())
}

// agent is one node. It has no code for outages or lost replies: the report loop
// and the shadow handle them.
type agent struct {
	client  *httpsync.Client
	net     *network
	offline atomic.Bool

	mu      sync.Mutex
	running string // the version of the app
}

func newAgent(key, address string, net *network) (a *agent, err error) {
	a = &agent{net: net, running: oldVersion}
	a.client, err = httpsync.NewClient(httpsync.ClientConfig{
		Addresses:  []string{address},
		AllowHTTP:  true,
		HTTPClient: &http.Client{Transport: a},
		Header:     http.Header{nameHeader: {key}},
	})
	return a, err
}

// RoundTrip is the agent's link to the network.
func (a *agent) RoundTrip(request *http.Request) (*http.Response, error) {
	if a.offline.Load() {
		return nil, errors.Join(errors.New("offline"), request.Body.Close())
	}
	return a.net.roundTrip(request)
}

func (a *agent) run(ctx context.Context, interval time.Duration) {
	// The loop ends only with ctx, and its failures are the simulated ones.
	_ = a.client.Run(ctx, httpsync.Loop{Report: a.report, Apply: a.apply, OnError: func(error) {}, Interval: interval, MaxBackoff: interval * 3 / 2})
}

func (a *agent) getVersion() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.running
}

func (a *agent) report(context.Context) (types.Report, error) {
	report := types.Report{}
	report.SetAppInfos(false, []types.AppInfo{{Name: appName, Version: a.getVersion()}})
	return report, nil
}

// apply fetches the desired version of the app, and simulates starting it.
func (a *agent) apply(ctx context.Context, desire types.Desire) error {
	for _, expected := range desire.AppInfos(false) {
		if expected.Version == a.getVersion() {
			continue
		}
		values, err := a.client.Desire(ctx, types.ResourceInfo{Kind: types.KindApplication, Name: expected.Name, Version: expected.Version})
		if err != nil {
			return err
		}
		var app types.Application
		if err := values[0].Value.Unmarshal(&app); err != nil {
			return err
		}
		a.mu.Lock()
		a.running = app.Version
		a.mu.Unlock()
	}
	return nil
}
