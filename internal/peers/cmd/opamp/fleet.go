//go:build unix

package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fleetspec/fleetspec/fuzz/workload"
	"github.com/fleetspec/fleetspec/types"
)

const (
	// connectBatchSize nodes connect before the next ones start.
	connectBatchSize = 500
	syncTimeout      = time.Minute
)

type fleetConfig struct {
	documents      workload.Workload
	nodeCount      int
	interval       time.Duration
	changesReports bool          // the two reports of the workload alternate
	connectSpread  time.Duration // the time over which each batch of nodes starts
}

// fleet is a server in a child process, and its agents in this one. After the first
// failure of either, its methods return zero values and stop returns the cause.
type fleet struct {
	fleetConfig
	setup          setup
	url            string
	tlsConfig      *tls.Config
	reports        [2][]byte
	decodedReports [2]types.Report
	baseline       sample // the memory of the server without nodes

	ctx         context.Context
	cancel      context.CancelCauseFunc
	server      *exec.Cmd
	requests    io.WriteCloser
	responses   *json.Decoder
	agents      sync.WaitGroup
	reportCount atomic.Uint64 // calls of Loop.Report
	applyTimes  sync.Map      // node name to a chan time.Time, for nodes that await a push
}

// formatNodeName returns 16 bytes, the length of an OpAMP instance UID.
func formatNodeName(index int) string { return fmt.Sprintf("plant.node%06d", index) }

// runFleet starts a fleet, calls measure once every node is in sync, and stops it.
func runFleet(s setup, useTLS bool, config fleetConfig, measure func(*fleet) []float64) ([]float64, error) {
	f := &fleet{fleetConfig: config, setup: s, reports: [2][]byte{config.documents.Report, config.documents.NextReport}}
	f.ctx, f.cancel = context.WithCancelCause(context.Background())
	defer f.cancel(nil)
	desire, err := buildMatchingDesire(config.documents)
	if err = errors.Join(err, types.Unmarshal(f.reports[0], &f.decodedReports[0]), types.Unmarshal(f.reports[1], &f.decodedReports[1])); err != nil {
		return nil, err
	}
	if err := f.startServer(useTLS); err != nil {
		return nil, err
	}
	f.baseline = f.sendRequest(request{CollectMemory: true})
	for index := range f.nodeCount {
		f.sendRequest(request{Node: formatNodeName(index), Desire: desire})
	}
	f.startAgents()
	values := measure(f)
	return values, f.stop()
}

// buildMatchingDesire returns the report's values for the members of the workload's desire.
func buildMatchingDesire(documents workload.Workload) ([]byte, error) {
	var report, desire map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(documents.Report, &report), json.Unmarshal(documents.Desire, &desire)); err != nil {
		return nil, err
	}
	maps.DeleteFunc(report, func(key string, _ json.RawMessage) bool { return desire[key] == nil })
	return json.Marshal(report)
}

func (f *fleet) startServer(useTLS bool) error {
	config, configErr := json.Marshal(serverConfig{f.setup, useTLS})
	executable, executableErr := os.Executable()
	f.server = exec.CommandContext(context.WithoutCancel(f.ctx), executable)
	f.server.Env, f.server.Stderr = append(os.Environ(), serverVariable+"="+string(config)), os.Stderr
	input, inputErr := f.server.StdinPipe()
	output, outputErr := f.server.StdoutPipe()
	if err := errors.Join(configErr, executableErr, inputErr, outputErr); err != nil {
		return err
	}
	if err := f.server.Start(); err != nil {
		return err
	}
	f.requests, f.responses = input, json.NewDecoder(output)
	var address serverAddress
	if err := f.responses.Decode(&address); err != nil {
		f.cancel(err)
	}
	if f.url = address.URL; useTLS {
		certificate, err := x509.ParseCertificate(address.Certificate)
		if err != nil {
			f.cancel(err)
			return nil
		}
		f.tlsConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		f.tlsConfig.RootCAs.AddCert(certificate)
	}
	return nil
}

func (f *fleet) startAgents() {
	runAgent := f.runFleetspecAgent
	if f.setup.IsOpAMP {
		runAgent = f.runOpAMPAgent
	}
	for first := 0; first < f.nodeCount && f.ctx.Err() == nil; first += connectBatchSize {
		batchSize := min(connectBatchSize, f.nodeCount-first)
		for offset := range batchSize {
			f.agents.Go(func() {
				time.Sleep(f.connectSpread * time.Duration(offset) / time.Duration(batchSize))
				f.cancel(runAgent(f.ctx, formatNodeName(first+offset)))
			})
		}
		f.waitUntilSynced(first + batchSize)
	}
}

func (f *fleet) waitUntilSynced(nodeCount int) {
	for deadline := time.Now().Add(syncTimeout); f.ctx.Err() == nil; f.sleep(50 * time.Millisecond) {
		syncedCount := f.sendRequest(request{CountNodes: true}).SyncedCount
		if syncedCount >= nodeCount {
			return
		}
		if time.Now().After(deadline) {
			f.cancel(fmt.Errorf("%d of %d nodes are in sync after %v", syncedCount, nodeCount, syncTimeout))
		}
	}
}

func (f *fleet) sleep(duration time.Duration) {
	select {
	case <-f.ctx.Done():
	case <-time.After(duration):
	}
}

func (f *fleet) sendRequest(r request) (result sample) {
	if f.ctx.Err() != nil {
		return sample{}
	}
	if err := errors.Join(json.NewEncoder(f.requests).Encode(r), f.responses.Decode(&result)); err != nil {
		f.cancel(fmt.Errorf("server process: %w", err))
	}
	return result
}

func (f *fleet) recordApply(node string) {
	if applied, found := f.applyTimes.LoadAndDelete(node); found {
		applied.(chan time.Time) <- time.Now()
	}
}

func (f *fleet) stop() error {
	err := context.Cause(f.ctx)
	f.cancel(nil)
	f.agents.Wait()
	return errors.Join(err, f.requests.Close(), f.server.Wait())
}
