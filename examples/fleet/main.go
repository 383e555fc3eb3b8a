// Fleet starts a sync server and many agents on loopback, and rolls out a new
// version of an app in waves while some agents are offline and some replies are
// lost. It exits 0 only once every node has converged.
//
//	go run ./examples/fleet -nodes 1000
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"time"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const (
	appName    = "web"
	oldVersion = "v1"
	newVersion = "v2"
	// nameHeader substitutes for client certificates, which a real server requires.
	nameHeader = "Common-Name"
)

type config struct {
	nodes   int
	offline float64       // the share of nodes that miss every wave
	loss    float64       // the share of replies that never arrive
	hold    time.Duration // how long a wave must be applied before the next
	timeout time.Duration
}

func main() {
	var c config
	flag.IntVar(&c.nodes, "nodes", 1000, "number of agents")
	flag.Float64Var(&c.offline, "offline", 0.05, "share of agents that are offline until the waves are over")
	flag.Float64Var(&c.loss, "loss", 0.1, "share of replies that are lost")
	flag.DurationVar(&c.hold, "hold", 500*time.Millisecond, "how long to hold each wave")
	flag.DurationVar(&c.timeout, "timeout", 0, "time limit (default 28s for each thousand nodes)")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q", flag.Arg(0))
	}
	if err := run(context.Background(), os.Stdout, c); err != nil {
		log.Fatal(err)
	}
}

func (c config) validate() error {
	switch {
	case c.nodes < 1:
		return fmt.Errorf("-nodes must be at least 1, not %d", c.nodes)
	case !isFraction(c.offline) || !isFraction(c.loss):
		return fmt.Errorf("-offline (%v) and -loss (%v) must be from 0 to 1", c.offline, c.loss)
	case c.hold < 0 || c.timeout < 0:
		return fmt.Errorf("neither -hold (%v) nor -timeout (%v) may be negative", c.hold, c.timeout)
	}
	return nil
}

func isFraction(f float64) bool { return f >= 0 && f <= 1 }

func run(ctx context.Context, out io.Writer, c config) error {
	if err := c.validate(); err != nil {
		return err
	}
	store := new(shadow.MemoryStore)
	server := httptest.NewUnstartedServer(&httpsync.Handler{Store: store, Identify: httpsync.FromHeader(nameHeader), Resource: getResource})
	// The server holds a request for each agent. They share HTTP/2 connections, so that
	// they stay below the open file limit.
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)
	server.Config.Protocols, server.Config.HTTP2 = protocols, &http.HTTP2Config{MaxConcurrentStreams: c.nodes + 100}
	server.Start()
	defer server.Close()
	net := &network{loss: c.loss, transport: &http.Transport{Protocols: protocols, MaxConnsPerHost: 32}}
	defer net.transport.CloseIdleConnections()

	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.timeout, time.Duration(max(c.nodes, 1000))*28*time.Millisecond))
	defer cancel()

	op := &operator{store: store, out: out, start: time.Now(), agents: map[string]*agent{}}
	interval := max(50*time.Millisecond, time.Duration(c.nodes)*time.Second/3000) // 3,000 reports a second
	for i := range c.nodes {
		key := httpsync.Node{Namespace: "demo", Name: fmt.Sprintf("node-%d", i)}.Key()
		a, err := newAgent(key, server.URL, net)
		if err != nil {
			return err
		}
		op.agents[key] = a
		if err := op.setDesiredVersion(ctx, key, oldVersion); err != nil { // which registers the node
			return err
		}
		running.Go(func() { a.run(ctx, interval) })
	}
	if err := op.rollOut(ctx, c); err != nil {
		return err
	}
	for key, a := range op.agents {
		if actual := a.getVersion(); actual != newVersion {
			return fmt.Errorf("the shadow of %s has converged, but its agent runs %q", key, actual)
		}
	}
	fmt.Fprintf(out, "All %d nodes converged on %s in %.1f s. Of %d replies, %d were lost.\n",
		c.nodes, newVersion, time.Since(op.start).Seconds(), net.replies.Load(), net.lost.Load())
	return nil
}

// getResource serves any version of the one app.
func getResource(_ context.Context, _ httpsync.Caller, info types.ResourceInfo) (types.ResourceValue, error) {
	if info.Kind != types.KindApplication || info.Name != appName {
		return types.ResourceValue{}, httpsync.ErrNoResource
	}
	return types.ResourceValue{Value: types.LazyValue{Value: types.Application{Name: info.Name, Version: info.Version}}}, nil
}
