package main

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const defaultAddress = "127.0.0.1:9005"

func defineCerts(flags *flag.FlagSet) action {
	directory := flags.String("dir", "certs", "the output `directory`, which also holds the authority")
	hosts := flags.String("hosts", "localhost,127.0.0.1", "the server's host `names` and IP addresses")
	return func(_ context.Context, names []string, _ io.Writer) error {
		return createIdentities(*directory, names, strings.Fields(strings.ReplaceAll(*hosts, ",", " ")))
	}
}

func defineServer(flags *flag.FlagSet) action {
	s := &server{logger: slog.Default(), interval: time.Second, offlineAfter: fleet.DefaultOfflineAfter}
	address := flags.String("listen", defaultAddress, "the `address` to listen on")
	flags.StringVar(&s.identityPath, "identity", "certs/server.pem", "the identity `file`")
	flags.StringVar(&s.storePath, "store", "fleet.db", "the store's `file`")
	defineDuration(flags, &s.interval, "interval", "the time between steps")
	defineDuration(flags, &s.offlineAfter, "offline-after", "the time without contact after which a node is offline")
	return func(ctx context.Context, _ []string, _ io.Writer) error {
		if s.interval >= rollout.DefaultMaxGap {
			return fmt.Errorf("-interval must be below %v, since a longer gap counts as downtime", rollout.DefaultMaxGap)
		}
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", *address)
		if err != nil {
			return err
		}
		return s.run(ctx, listener)
	}
}

func defineAgent(flags *flag.FlagSet) action {
	a := &agent{logger: slog.Default(), runService: runProcess, interval: httpsync.DefaultInterval}
	defineConnection(flags, &a.identityPath, &a.serverURL)
	flags.StringVar(&a.dataDirectory, "data", "agent-data", "the `directory` for the node's state")
	defineDuration(flags, &a.interval, "interval", "the time between reports")
	return func(ctx context.Context, _ []string, _ io.Writer) error {
		a.host = &hostSampler{diskPath: a.dataDirectory, logger: a.logger}
		return a.run(ctx)
	}
}

func defineConnection(flags *flag.FlagSet, identityPath, serverURL *string) {
	flags.StringVar(identityPath, "identity", os.Getenv("FLEET_IDENTITY"), "the identity `file` (FLEET_IDENTITY)")
	flags.StringVar(serverURL, "server", cmp.Or(os.Getenv("FLEET_SERVER"), "https://"+defaultAddress), "the server's `URL` (FLEET_SERVER)")
}

func defineDuration[D ~int64](flags *flag.FlagSet, target *D, name, usage string) {
	flags.Func(name, fmt.Sprintf("%s, as a `duration` (default %v)", usage, time.Duration(*target)), func(text string) error {
		duration, err := time.ParseDuration(text)
		if err != nil || duration <= 0 {
			return errors.New("expected a positive duration, such as 30s")
		}
		*target = D(duration)
		return nil
	})
}

// defineOperator adds the connection's flags to an operator's command.
func defineOperator(flags *flag.FlagSet, run func(context.Context, *operatorClient, []string, io.Writer) error) action {
	var identityPath, serverURL string
	defineConnection(flags, &identityPath, &serverURL)
	return func(ctx context.Context, args []string, output io.Writer) error {
		client, err := newOperatorClient(identityPath, serverURL)
		if err != nil {
			return err
		}
		return run(ctx, client, args, output)
	}
}

// defineChange defines a command that calls the method of its own name.
func defineChange(flags *flag.FlagSet) action {
	return defineOperator(flags, func(ctx context.Context, client *operatorClient, args []string, _ io.Writer) (err error) {
		request := nameRequest{Name: args[0]}
		if len(args) > 1 {
			if request.Labels, err = labels.ParseSet(args[1]); err != nil {
				return err
			}
		}
		_, err = callServer[struct{}](ctx, client, flags.Name(), request)
		return err
	})
}

func defineApply(flags *flag.FlagSet) action {
	strategy := rollout.NodeStrategy{Soak: rollout.Duration(rollout.DefaultSoak), ProgressDeadline: rollout.Duration(rollout.DefaultProgressDeadline)}
	flags.StringVar(&strategy.Canary, "canary", "", "a `selector` for the nodes of an additional first batch")
	flags.Func("batches", "the cumulative batch `sizes` (default 1,10%,50%)", func(text string) error {
		strategy.Batches = nil
		for part := range strings.SplitSeq(text, ",") {
			size, err := parseNodeCount(part)
			if err != nil {
				return err
			}
			strategy.Batches = append(strategy.Batches, size)
		}
		return nil
	})
	flags.Func("max-unavailable", "the `count` or percentage of nodes that may be updating at once (default 25%)", func(text string) (err error) {
		if strategy.MaxUnavailable, err = parseNodeCount(text); err == nil && strategy.MaxUnavailable == (rollout.NodeCount{}) {
			return errors.New("expected a positive count or percentage")
		}
		return err
	})
	flags.Func("max-failures", "the `count` or percentage of nodes that may fail without a rollback (default 0)", func(text string) (err error) {
		strategy.MaxFailures, err = parseNodeCount(text)
		return err
	})
	defineDuration(flags, &strategy.Soak, "soak", "how long each batch must run the version")
	defineDuration(flags, &strategy.ProgressDeadline, "deadline", "how long a node may take to run the version")
	return defineOperator(flags, func(ctx context.Context, client *operatorClient, args []string, _ io.Writer) error {
		applications, err := readApplications(args[0])
		if err == nil {
			_, err = callServer[struct{}](ctx, client, "apply", applyRequest{applications, strategy})
		}
		return err
	})
}

func parseNodeCount(text string) (size rollout.NodeCount, err error) {
	if number, isPercentage := strings.CutSuffix(strings.TrimSpace(text), "%"); isPercentage {
		size.Fraction, err = strconv.ParseFloat(number, 64)
		size.Fraction /= 100
	} else {
		size.Count, err = strconv.Atoi(number)
	}
	if err != nil {
		return size, errors.New("expected a count or a percentage, such as 5 or 10%")
	}
	return size, nil
}

func defineStatus(flags *flag.FlagSet) action {
	var request statusRequest
	flags.TextVar(&request.Selector, "selector", labels.Selector{}, "summarize only the nodes that match this `selector`")
	flags.Func("reported", "summarize only the nodes whose report has `POINTER=JSON`", func(text string) error {
		pointer, value, _ := strings.Cut(text, "=")
		if request.Pointer, request.Value = pointer, json.RawMessage(value); pointer == "" || !jsontext.Pointer(pointer).IsValid() || !json.Valid(request.Value) {
			return errors.New(`expected a JSON Pointer and a JSON value, such as /appstats/0/status="Failed"`)
		}
		return nil
	})
	asJSON := flags.Bool("json", false, "print JSON")
	return defineOperator(flags, func(ctx context.Context, client *operatorClient, _ []string, output io.Writer) error {
		status, err := callServer[statusResponse](ctx, client, "status", request)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return json.NewEncoder(output).Encode(status)
		}
		return printStatus(output, status)
	})
}

func defineHistory(flags *flag.FlagSet) action {
	return defineOperator(flags, func(ctx context.Context, client *operatorClient, args []string, output io.Writer) error {
		history, err := callServer[[]shadow.PastDesire](ctx, client, "history", nameRequest{Name: args[0]})
		for _, past := range history {
			_, _ = fmt.Fprintf(output, "after revision %d: %s\n", past.Revision, past.Changes)
		}
		return err
	})
}
