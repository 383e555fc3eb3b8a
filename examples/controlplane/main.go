// Controlplane is a small control plane built on fleetspec: a server on the bbolt
// store, an agent that runs processes, and the operator's commands, all over mutual
// TLS. docs/fleet.md is its tutorial.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// action runs a command with its positional arguments.
type action func(ctx context.Context, args []string, output io.Writer) error

type command struct {
	name        string
	arguments   string // one word for each; "..." repeats the last
	description string
	defineFlags func(*flag.FlagSet) action
}

var commands = []command{
	{"demo", "", "run a server and its agents through a good and a bad rollout", defineDemo},
	{"certs", "IDENTITY...", "create identity files for server, node.NAME, operator.NAME or monitor.NAME", defineCerts},
	{"server", "", "run the server", defineServer},
	{"agent", "", "run a node's agent", defineAgent},
	{"label", "NODE LABELS", "register a node, or replace its labels: key=value,...", defineChange},
	{"unregister", "NODE", "delete a node, which revokes its access", defineChange},
	{"apply", "FILE", "roll out the applications in a file", defineApply},
	{"pause", "APPLICATION", "pause its rollout", defineChange},
	{"resume", "APPLICATION", "resume its rollout", defineChange},
	{"promote", "APPLICATION", "skip the remaining batches and the soak", defineChange},
	{"abort", "APPLICATION", "return its nodes to the last good version", defineChange},
	{"remove", "APPLICATION", "remove it from all nodes", defineChange},
	{"status", "", "show the rollouts, the versions and the nodes with problems", defineStatus},
	{"history", "NODE", "show the latest changes of its desire", defineHistory},
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := runCommand(ctx, os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "controlplane:", err)
		os.Exit(1)
	}
}

func runCommand(ctx context.Context, args []string, output io.Writer) error {
	index := slices.IndexFunc(commands, func(c command) bool { return len(args) > 0 && c.name == args[0] })
	if index < 0 {
		var usage strings.Builder
		for _, c := range commands {
			fmt.Fprintf(&usage, "\n  %-24s %s", c.name+" "+c.arguments, c.description)
		}
		return errors.New("expected a command; COMMAND -h lists its flags:" + usage.String())
	}
	c := commands[index]
	flags := flag.NewFlagSet(c.name, flag.ExitOnError)
	run := c.defineFlags(flags)
	_ = flags.Parse(args[1:]) // exits after an error
	if expectedCount := len(strings.Fields(c.arguments)); flags.NArg() < expectedCount || flags.NArg() > expectedCount && !strings.HasSuffix(c.arguments, "...") {
		return fmt.Errorf("usage: controlplane %s [flags] %s", c.name, c.arguments)
	}
	return run(ctx, flags.Args(), output)
}
