//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"sync/atomic"
	"syscall"
	"time"
)

// serverVariable holds the serverConfig of a child process, as JSON.
const serverVariable = "OPAMP_BENCH_SERVER"

type serverConfig struct {
	Setup  setup
	UseTLS bool
}

// serverAddress is the first line that a server prints.
type serverAddress struct {
	URL         string
	Certificate []byte // DER; nil without TLS
}

// request is one line of a server's input. The server answers each with a sample.
type request struct {
	Node          string // if set, the node whose desire becomes Desire
	Desire        json.RawMessage
	CollectMemory bool
	HeapProfile   string // a path to write after CollectMemory
	CPUProfile    string // a path; the profile runs until the next request
	CountNodes    bool
}

type sample struct {
	nodeCounts
	StartedAt time.Time     // when the server began to handle the request
	CPUTime   time.Duration // user and system
	WireBytes int64         // TCP payload in both directions
	LiveBytes uint64        // reachable heap, and stacks
	HeldBytes uint64        // obtained from the operating system and not returned
}

type nodeCounts struct {
	SyncedCount  int    // nodes that have reported and acknowledged their desire
	ChangeCount  uint64 // changed reports stored
	MessageCount uint64 // messages received; opamp-go only
}

// backend is one library's server.
type backend interface {
	configureServer(*http.Server) error
	setDesire(node string, desire []byte) error
	countNodes() (nodeCounts, error)
}

// runServerIfChild returns nil at once in the parent. A child serves until its input ends, and exits.
func runServerIfChild() error {
	text, isChild := os.LookupEnv(serverVariable)
	if !isChild {
		return nil
	}
	var config serverConfig
	if err := json.Unmarshal([]byte(text), &config); err != nil {
		return err
	}
	err := serveRequests(config)
	if errors.Is(err, io.EOF) {
		os.Exit(0)
	}
	return err
}

func serveRequests(config serverConfig) error {
	var b backend = new(fleetspecBackend)
	if config.Setup.IsOpAMP {
		b = &opampBackend{setup: config.Setup, nodes: map[string]*opampNode{}}
	}
	server := httptest.NewUnstartedServer(nil)
	listener := &countingListener{Listener: server.Listener}
	server.Listener, server.EnableHTTP2 = listener, config.Setup.EnableHTTP2
	if err := b.configureServer(server.Config); err != nil {
		return err
	}
	var address serverAddress
	if config.UseTLS {
		server.StartTLS()
		address.Certificate = server.Certificate().Raw
	} else {
		server.Start()
	}
	address.URL = server.URL
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	if err := output.Encode(address); err != nil {
		return err
	}
	for {
		var r request
		if err := input.Decode(&r); err != nil {
			return err
		}
		result, err := handleRequest(b, r)
		result.WireBytes = listener.byteCount.Load()
		if err := errors.Join(err, output.Encode(result)); err != nil {
			return err
		}
	}
}

func handleRequest(b backend, r request) (result sample, err error) {
	pprof.StopCPUProfile()
	result.StartedAt = time.Now()
	switch {
	case r.Node != "":
		err = b.setDesire(r.Node, r.Desire)
	case r.CountNodes:
		result.nodeCounts, err = b.countNodes()
	case r.CollectMemory:
		runtime.GC() // a sync.Pool is empty after two collections
		debug.FreeOSMemory()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		result.LiveBytes, result.HeldBytes = stats.HeapAlloc+stats.StackInuse, stats.Sys-stats.HeapReleased
	}
	var usage syscall.Rusage
	err = errors.Join(err, syscall.Getrusage(syscall.RUSAGE_SELF, &usage),
		writeProfile(r.HeapProfile, pprof.WriteHeapProfile), writeProfile(r.CPUProfile, pprof.StartCPUProfile))
	result.CPUTime = time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	return result, err
}

// writeProfile leaves the file open, since a CPU profile is written when it stops.
func writeProfile(path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return write(file)
}

type countingListener struct {
	net.Listener
	byteCount atomic.Int64
}

func (l *countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &countingConn{conn, &l.byteCount}, nil
}

type countingConn struct {
	net.Conn
	byteCount *atomic.Int64
}

func (c *countingConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.byteCount.Add(int64(n))
	return n, err
}

func (c *countingConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p)
	c.byteCount.Add(int64(n))
	return n, err
}
