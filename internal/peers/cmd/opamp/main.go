//go:build unix

// Opamp measures httpsync beside opamp-go on loopback and prints a Markdown table.
// Each server runs in a child process, so its CPU time and memory are its own.
//
// Both sides carry the same JSON: opamp-go sends the report as its effective
// configuration and the desire as its remote configuration. Both servers keep each
// node's report, desire, acknowledgement and time of contact in memory. The opamp-go
// server keeps the documents as bytes, and neither validates nor compares them.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"
)

// setup is one library with its transport settings.
type setup struct {
	Name        string
	IsOpAMP     bool
	Polls       bool // opamp-go over plain HTTP
	Compresses  bool
	OmitsReply  bool // the server answers only when it has a desire to send
	EnableHTTP2 bool // needs TLS
}

var setups = []setup{
	{Name: "fleetspec HTTP/1.1"},
	{Name: "fleetspec HTTP/2", EnableHTTP2: true},
	{Name: "opamp WebSocket", IsOpAMP: true},
	{Name: "opamp WebSocket, no reply", IsOpAMP: true, OmitsReply: true},
	{Name: "opamp WebSocket, deflate", IsOpAMP: true, Compresses: true},
	{Name: "opamp HTTP", IsOpAMP: true, Polls: true},
	{Name: "opamp HTTP, gzip", IsOpAMP: true, Polls: true, Compresses: true},
}

type options struct {
	useTLS           bool
	roundCount       int
	cpuNodeCount     int
	cpuInterval      time.Duration
	cpuWindow        time.Duration
	idleWindow       time.Duration
	profileDirectory string
}

func main() {
	err := runServerIfChild()
	if err == nil {
		err = runBenchmark()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "opamp:", err)
		os.Exit(1)
	}
}

func runBenchmark() error {
	o := options{cpuNodeCount: 500, cpuInterval: time.Second} // the rate of 10,000 nodes at the default interval
	setupPattern := flag.String("setups", "", "run only the set-ups whose name matches this `regexp`")
	scenarioPattern := flag.String("scenarios", "", "run only the scenarios that match this `regexp`: idle, cpu-unchanged, cpu-changed, push, memory-1000, memory-10000, memory-empty")
	flag.BoolVar(&o.useTLS, "tls", false, "use TLS, which adds the HTTP/2 set-up")
	flag.IntVar(&o.roundCount, "rounds", 3, "runs of each timed scenario; the minimum is reported")
	flag.DurationVar(&o.cpuWindow, "window", 4*time.Second, "length of one CPU sample")
	flag.DurationVar(&o.idleWindow, "idle", 2*time.Minute, "length of the idle sample")
	flag.StringVar(&o.profileDirectory, "profiles", "", "write the servers' CPU and heap profiles to this `directory`")
	flag.Parse()
	setupFilter, err := regexp.Compile(*setupPattern)
	if err != nil {
		return err
	}
	scenarioFilter, err := regexp.Compile(*scenarioPattern)
	if err != nil {
		return err
	}
	selected := slices.DeleteFunc(slices.Clone(setups), func(s setup) bool {
		return !setupFilter.MatchString(s.Name) || s.EnableHTTP2 && !o.useTLS
	})
	scenarios := slices.DeleteFunc(listScenarios(o), func(s scenario) bool { return !scenarioFilter.MatchString(s.name) })
	return writeTable(os.Stdout, selected, scenarios)
}
