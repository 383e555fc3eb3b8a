package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fleetspec/fleetspec/adapters/bolt"
	"github.com/fleetspec/fleetspec/adapters/httpsync"
	fleetprom "github.com/fleetspec/fleetspec/adapters/prometheus"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// controllerKey is the store key of the controller's state. It has no dot, so it is no node's key.
const controllerKey = "controller"

// server syncs with the agents, serves the operator API and the metrics, and steps the rollouts.
type server struct {
	identityPath, storePath string
	interval, offlineAfter  time.Duration
	logger                  *slog.Logger

	store      *bolt.Store
	controller atomic.Pointer[fleet.Controller] // only ever a saved state
	stepMutex  sync.Mutex
}

func (s *server) run(ctx context.Context, listener net.Listener) (err error) {
	defer func() { _ = listener.Close() }()
	tlsConfig, err := loadTLSConfig(s.identityPath)
	if err != nil {
		return err
	}
	if s.store, err = bolt.Open(s.storePath); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.store.Close()) }()
	var controller fleet.Controller
	saved, err := s.store.Get(ctx, controllerKey)
	if err == nil {
		err = types.Unmarshal(saved.Reported.JSON(), &controller)
	}
	if err != nil && !errors.Is(err, shadow.ErrNotFound) {
		return fmt.Errorf("loading the controller: %w", err)
	}
	s.controller.Store(new(controller.MarkRestarted()))

	mux, syncCollector := s.newOperatorMux(), fleetprom.NewSyncCollector()
	mux.Handle("GET /metrics", s.newMetricsHandler(syncCollector))
	mux.Handle("/v1/sync/", &httpsync.Handler{Store: s.store, Resource: s.getResource, Logger: s.logger, Observe: syncCollector.Observe})
	httpServer := &http.Server{
		Handler: mux, TLSConfig: tlsConfig, ErrorLog: slog.NewLogLogger(s.logger.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: 30 * time.Second, ReadTimeout: 2 * time.Minute,
	}
	defer func() { _ = httpServer.Close() }()
	serveErr := make(chan error, 1)
	go func() { serveErr <- httpServer.ServeTLS(listener, "", "") }()
	s.logger.Info("listening", "url", "https://"+listener.Addr().String())
	for ticks := time.Tick(s.interval); ; {
		select {
		case <-ctx.Done():
			return nil
		case err := <-serveErr:
			return err
		case <-ticks:
			if err := s.stepController(ctx, func(c fleet.Controller) (fleet.Controller, error) { return c, nil }); err != nil {
				s.logger.Error("step failed", "error", err)
			}
		}
	}
}

// stepController changes and steps the controller, saves it, and only then writes the desires.
func (s *server) stepController(ctx context.Context, change func(fleet.Controller) (fleet.Controller, error)) error {
	s.stepMutex.Lock()
	defer s.stepMutex.Unlock()
	ctx = context.WithoutCancel(ctx) // a canceled write may or may not be stored
	next, err := change(*s.controller.Load())
	if err != nil {
		return requestError{err}
	}
	next, updates, err := next.Step(s.store.List(ctx, nodePrefix), time.Now(), s.offlineAfter)
	if err != nil {
		return err
	}
	if _, err := s.store.Update(ctx, controllerKey, func(saved *shadow.Shadow) error {
		data, err := json.Marshal(next)
		if err == nil {
			_, err = saved.Reported.Replace(data, shadow.MaxBytes(math.MaxInt32))
		}
		return err
	}); err != nil {
		return fmt.Errorf("saving the controller: %w", err)
	}
	s.controller.Store(&next)
	var writers errgroup.Group
	writers.SetLimit(256) // concurrent writes share a transaction
	for _, update := range updates {
		writers.Go(func() error {
			_, err := s.store.Update(ctx, update.Key, update.ApplyTo)
			return err
		})
	}
	if err := writers.Wait(); err != nil {
		s.logger.Error("writing a desire failed; the next step retries", "error", err)
	}
	return nil
}

func (s *server) getResource(ctx context.Context, caller httpsync.Caller, info types.ResourceInfo) (types.ResourceValue, error) {
	node, err := s.store.Get(ctx, caller.Key())
	if err != nil {
		return types.ResourceValue{}, err
	}
	application, found := s.controller.Load().GetDesiredApplication(node, info)
	if !found {
		return types.ResourceValue{}, httpsync.ErrNoResource
	}
	return types.ResourceValue{Value: types.LazyValue{Value: application}}, nil
}
