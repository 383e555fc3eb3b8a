package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
)

// agent keeps one node's applications at the desired versions.
type agent struct {
	identityPath, serverURL, dataDirectory string
	interval                               time.Duration
	logger                                 *slog.Logger
	host                                   *hostSampler
	runService                             func(context.Context, types.Service) error // blocks while the service runs

	client    *httpsync.Client
	instances map[string]*instance // by application name
}

// instance is a started application.
type instance struct {
	application types.Application
	startedAt   time.Time
	lastFailure error           // of the previous start of this version
	ctx         context.Context // its cause is the exit of the first service
	cancel      context.CancelCauseFunc
	services    sync.WaitGroup
}

func (a *agent) run(ctx context.Context) error {
	tlsConfig, err := loadTLSConfig(a.identityPath)
	if err != nil {
		return err
	}
	if a.client, err = httpsync.NewClient(httpsync.ClientConfig{Addresses: []string{a.serverURL}, TLS: tlsConfig}); err != nil {
		return err
	}
	defer a.client.CloseIdleConnections()
	if err := os.MkdirAll(a.getCacheDirectory(), 0o700); err != nil {
		return err
	}
	a.instances = map[string]*instance{}
	_ = a.client.Run(ctx, httpsync.Loop{ // returns only when ctx ends
		Report: a.buildReport, Apply: a.applyDesire, Interval: a.interval, MaxBackoff: 2 * a.interval,
		StateFile: filepath.Join(a.dataDirectory, "state.json"),
		OnError:   func(err error) { a.logger.Warn("sync failed", "error", err) },
	})
	for name := range a.instances {
		a.stopApplication(name)
	}
	return nil
}

// buildReport lists an exited application in the stats alone, so that Run applies the desire again.
func (a *agent) buildReport(ctx context.Context) (types.Report, error) {
	infos, stats := map[bool][]types.AppInfo{}, map[bool][]types.AppStats{}
	for _, name := range slices.Sorted(maps.Keys(a.instances)) {
		i := a.instances[name]
		entry, isSystem := types.AppStats{Name: name, Version: i.application.Version, Status: types.Running}, i.application.System
		err := context.Cause(i.ctx)
		if err == nil && time.Since(i.startedAt) < a.interval/2 {
			entry.Status, err = types.Pending, i.lastFailure // a crash loop stays Failed
		}
		if err != nil {
			entry.Status, entry.Cause = types.Failed, err.Error()
		}
		if i.ctx.Err() == nil {
			infos[isSystem] = append(infos[isSystem], entry.AppInfo)
		}
		stats[isSystem] = append(stats[isSystem], entry)
	}
	report := types.Report{}
	for _, isSystem := range []bool{false, true} {
		report.SetAppInfos(isSystem, append([]types.AppInfo{}, infos[isSystem]...))
		report.SetAppStats(isSystem, stats[isSystem])
	}
	a.host.addToReport(ctx, report)
	return report, nil
}

func (a *agent) applyDesire(ctx context.Context, desire types.Desire) error {
	desired := slices.Concat(desire.AppInfos(true), desire.AppInfos(false))
	for name := range a.instances {
		if !slices.ContainsFunc(desired, func(info types.AppInfo) bool { return info.Name == name }) {
			a.stopApplication(name)
		}
	}
	cached, err := os.ReadDir(a.getCacheDirectory())
	for _, file := range cached {
		path := filepath.Join(a.getCacheDirectory(), file.Name())
		if !slices.ContainsFunc(desired, func(info types.AppInfo) bool { return a.getCachePath(info.Name) == path }) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	for _, info := range desired {
		if i := a.instances[info.Name]; i != nil && i.application.Version == info.Version && i.ctx.Err() == nil {
			continue
		}
		application, fetchErr := a.fetchApplication(ctx, info)
		if err = errors.Join(err, fetchErr); fetchErr == nil {
			a.startApplication(application)
		}
	}
	return err
}

func (a *agent) getCacheDirectory() string { return filepath.Join(a.dataDirectory, "applications") }

func (a *agent) getCachePath(name string) string {
	return filepath.Join(a.getCacheDirectory(), url.QueryEscape(name)+".json")
}

// fetchApplication caches the definition, so that a node can restart without its server.
func (a *agent) fetchApplication(ctx context.Context, info types.AppInfo) (types.Application, error) {
	var cached types.Application
	if data, err := os.ReadFile(a.getCachePath(info.Name)); err == nil && types.Unmarshal(data, &cached) == nil && cached.Version == info.Version {
		return cached, nil
	}
	values, err := a.client.Desire(ctx, types.ResourceInfo{Kind: types.KindApplication, Name: info.Name, Version: info.Version})
	if err != nil {
		return types.Application{}, err
	}
	application, err := types.As[types.Application](values[0].Value)
	return application, cmp.Or(err, os.WriteFile(a.getCachePath(info.Name), values[0].Value.GetJSON(), 0o600))
}

func (a *agent) startApplication(application types.Application) {
	a.logger.Info("starting", "application", application.Name, "version", application.Version)
	i := &instance{application: application}
	if previous := a.instances[application.Name]; previous != nil && previous.application.Version == application.Version {
		i.lastFailure = context.Cause(previous.ctx)
	}
	a.stopApplication(application.Name)
	i.startedAt = time.Now()
	i.ctx, i.cancel = context.WithCancelCause(context.Background())
	for _, service := range application.Services {
		i.services.Go(func() {
			i.cancel(fmt.Errorf("service %s: %w", service.Name, cmp.Or(a.runService(i.ctx, service), errors.New("exit status 0"))))
		})
	}
	a.instances[application.Name] = i
}

func (a *agent) stopApplication(name string) {
	if i := a.instances[name]; i != nil {
		i.cancel(nil)
		i.services.Wait()
		delete(a.instances, name)
	}
}

// runProcess runs a service's command as a child process, without isolation.
func runProcess(ctx context.Context, service types.Service) error {
	if len(service.Command) == 0 {
		return errors.New("command is empty")
	}
	cmd := exec.CommandContext(ctx, service.Command[0], slices.Concat(service.Command[1:], service.Args)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = service.WorkingDir, os.Environ(), os.Stdout, os.Stderr
	for _, variable := range service.Env {
		cmd.Env = append(cmd.Env, variable.Name+"="+variable.Value)
	}
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(syscall.SIGTERM) }, 10*time.Second
	return cmd.Run()
}
