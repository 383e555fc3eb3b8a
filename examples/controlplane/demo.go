package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const (
	demoOperator = operatorPrefix + "demo"
	goodVersion  = "v2"
	badVersion   = "v3"
)

// demo drives a real server and real agents through the operator API. Only the
// agents' services are simulated.
type demo struct {
	nodeCount int
	interval  time.Duration // between an agent's reports

	output     io.Writer
	directory  string
	address    string
	startedAt  time.Time
	client     *operatorClient
	stopServer func()
	fail       context.CancelCauseFunc
}

func defineDemo(flags *flag.FlagSet) action {
	d := &demo{address: "127.0.0.1:0"}
	flags.IntVar(&d.nodeCount, "nodes", 200, "the number of agents, at least 4")
	timeout := flags.Duration("timeout", 5*time.Minute, "the time limit")
	return func(ctx context.Context, _ []string, output io.Writer) (err error) {
		if d.nodeCount < 4 {
			return fmt.Errorf("-nodes is %d, and must be at least 4", d.nodeCount)
		}
		d.output, d.startedAt = output, time.Now()
		d.interval = max(200*time.Millisecond, time.Duration(d.nodeCount)*2*time.Millisecond) // at most 500 reports a second
		if d.directory, err = os.MkdirTemp("", "controlplane-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(d.directory)) }()
		ctx, cancel := context.WithTimeout(ctx, *timeout)
		defer cancel()
		return d.run(ctx)
	}
}

func (d *demo) run(ctx context.Context) (err error) {
	ctx, d.fail = context.WithCancelCause(ctx)
	var agents sync.WaitGroup
	d.stopServer = func() {}
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		d.fail(nil)
		agents.Wait()
		d.stopServer()
	}()

	names := make([]string, d.nodeCount)
	for i := range names {
		names[i] = fmt.Sprintf("%s%04d", nodePrefix, i)
	}
	if err := createIdentities(d.directory, append([]string{serverName, demoOperator}, names...), []string{"127.0.0.1"}); err != nil {
		return err
	}
	if err := d.startServer(ctx); err != nil {
		return err
	}
	if d.client, err = newOperatorClient(getIdentityPath(d.directory, demoOperator), "https://"+d.address); err != nil {
		return err
	}
	d.printLine("starting %d agents of https://%s", d.nodeCount, d.address)
	if err := d.registerNodes(ctx, names); err != nil {
		return err
	}
	logger := slog.New(slog.DiscardHandler)
	host := &hostSampler{diskPath: d.directory, logger: logger}
	for _, name := range names {
		a := &agent{
			identityPath: getIdentityPath(d.directory, name), serverURL: "https://" + d.address, dataDirectory: filepath.Join(d.directory, name),
			interval: d.interval, logger: logger, host: host, runService: simulateService,
		}
		agents.Go(func() {
			if err := a.run(ctx); err != nil {
				d.fail(err)
			}
		})
	}
	return d.runRollouts(ctx)
}

// registerNodes gives every fourth node a GPU, and makes every fiftieth a canary.
func (d *demo) registerNodes(ctx context.Context, names []string) error {
	var requests errgroup.Group
	requests.SetLimit(16)
	for i, name := range names {
		requests.Go(func() error {
			nodeLabels, err := labels.ParseSet(fmt.Sprintf("role=edge,gpu=%t,canary=%t", i%4 == 0, i%50 == 0))
			if err == nil {
				_, err = callServer[struct{}](ctx, d.client, "label", nameRequest{name, nodeLabels})
			}
			return err
		})
	}
	return requests.Wait()
}

func (d *demo) runRollouts(ctx context.Context) error {
	allAtOnce := rollout.NodeStrategy{Batches: []rollout.NodeCount{{Fraction: 1}}, MaxUnavailable: rollout.NodeCount{Fraction: 1}, Soak: rollout.Duration(d.interval)}
	staged := rollout.NodeStrategy{Canary: "canary=true", Batches: []rollout.NodeCount{{Fraction: 0.5}}, Soak: rollout.Duration(2 * d.interval)}

	d.printLine("placing web v1 on role=edge, and inference v1 on gpu=true")
	if err := d.applyApplications(ctx, allAtOnce, newApplication("web", "v1", "role=edge"), newApplication("inference", "v1", "gpu=true")); err != nil {
		return err
	}
	if _, err := d.waitUntil(ctx, func(s statusResponse) bool { return d.isConverged(s, "v1") }); err != nil {
		return err
	}

	d.printLine("rolling out web %s", goodVersion)
	if err := d.applyApplications(ctx, staged, newApplication("web", goodVersion, "role=edge")); err != nil {
		return err
	}
	if _, err := d.waitUntil(ctx, func(s statusResponse) bool { return s.Applications["web"].Batch != 1 }); err != nil {
		return err
	}
	d.printLine("restarting the server")
	d.stopServer()
	if err := d.startServer(ctx); err != nil {
		return err
	}
	if _, err := d.waitUntil(ctx, func(s statusResponse) bool { return d.isConverged(s, goodVersion) }); err != nil {
		return err
	}

	d.printLine("rolling out web %s, which crashes", badVersion)
	if err := d.applyApplications(ctx, staged, newApplication("web", badVersion, "role=edge")); err != nil {
		return err
	}
	status, err := d.waitUntil(ctx, func(s statusResponse) bool {
		return s.Applications["web"].Phase == rollout.Aborted && d.isConverged(s, goodVersion)
	})
	if err != nil {
		return err
	}
	d.printLine("all %d nodes run web %s\n", d.nodeCount, goodVersion)
	return printStatus(d.output, status)
}

// isConverged reports whether no rollout is under way and every node reports exactly its applications.
func (d *demo) isConverged(status statusResponse, webVersion string) bool {
	for _, progress := range status.Applications {
		if progress.Phase == rollout.RollingOut || progress.Running != progress.Total {
			return false
		}
	}
	expected := []fleet.VersionCount{{Name: "inference", Version: "v1", NodeCount: (d.nodeCount + 3) / 4}, {Name: "web", Version: webVersion, NodeCount: d.nodeCount}}
	return slices.Equal(status.Summary.Versions, expected) && status.Summary.Statuses[shadow.Applied] == d.nodeCount && len(status.Summary.Problems) == 0
}

// waitUntil polls the status, and prints the progress of web at each stage of its rollout.
func (d *demo) waitUntil(ctx context.Context, condition func(statusResponse) bool) (statusResponse, error) {
	printed, printedAt := "", time.Now()
	for ticks := time.Tick(d.interval / 4); ; <-ticks {
		status, err := callServer[statusResponse](ctx, d.client, "status", statusRequest{})
		if err != nil {
			return status, err
		}
		progress := status.Applications["web"]
		if description := describeRollout(progress); description != printed || time.Since(printedAt) > 5*time.Second {
			printed, printedAt = description, time.Now()
			d.printLine("  web %s", progress.Describe())
		}
		if condition(status) {
			return status, nil
		}
		if progress.Phase == rollout.Aborted && progress.Version != badVersion || progress.Phase == rollout.Active && progress.Version == badVersion {
			return status, fmt.Errorf("unexpected result: web %s", progress.Describe())
		}
	}
}

// startServer uses the same address and store each time.
func (d *demo) startServer(ctx context.Context) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", d.address)
	if err != nil {
		return err
	}
	d.address = listener.Addr().String()
	s := &server{
		identityPath: getIdentityPath(d.directory, serverName), storePath: filepath.Join(d.directory, "fleet.db"),
		interval: d.interval / 4, offlineAfter: fleet.DefaultOfflineAfter, logger: slog.New(slog.DiscardHandler),
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		if err := s.run(ctx, listener); err != nil {
			d.fail(err)
		}
	})
	d.stopServer = func() { cancel(); running.Wait() }
	return nil
}

func (d *demo) applyApplications(ctx context.Context, strategy rollout.NodeStrategy, applications ...types.Application) error {
	_, err := callServer[struct{}](ctx, d.client, "apply", applyRequest{applications, strategy})
	return err
}

func (d *demo) printLine(format string, args ...any) {
	_, _ = fmt.Fprintf(d.output, "%5.1fs  %s\n", time.Since(d.startedAt).Seconds(), fmt.Sprintf(format, args...))
}

func newApplication(name, version, selector string) types.Application {
	return types.Application{Name: name, Version: version, Selector: selector, Services: []types.Service{{Name: name, Image: name + ":" + version}}}
}

func simulateService(ctx context.Context, service types.Service) error {
	if service.Image == "web:"+badVersion {
		return errors.New("exit status 1")
	}
	<-ctx.Done()
	return ctx.Err()
}
