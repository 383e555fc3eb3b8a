// Reconcile compares a node's desired state with its report. It prints what
// differs and the delta, applies the delta, and verifies that no difference remains.
// Then it prints the node as a dashboard would show it.
//
// Usage:
//
//	reconcile [desire.yaml report.json]
//
// Each file is YAML or JSON. Without arguments it uses a built-in pair.
package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/fleetspec/fleetspec/adapters/specfile"
)

var (
	//go:embed desire.json
	sampleDesire []byte
	//go:embed report.json
	sampleReport []byte
)

var errUsage = errors.New("usage: reconcile [desire.yaml report.json]")

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// run returns the exit status.
func run(args []string, stdout, stderr io.Writer) int {
	desire, report, err := loadInputs(args)
	if err == nil {
		err = reconcile(stdout, desire, report)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, err)
	if errors.Is(err, errUsage) {
		return 2
	}
	return 1
}

func loadInputs(args []string) (desire, report map[string]any, err error) {
	var desireErr, reportErr error
	switch len(args) {
	case 0:
		desire, desireErr = specfile.Decode[map[string]any](sampleDesire)
		report, reportErr = specfile.Decode[map[string]any](sampleReport)
	case 2:
		desire, desireErr = specfile.Load[map[string]any](args[0])
		report, reportErr = specfile.Load[map[string]any](args[1])
	default:
		return nil, nil, errUsage
	}
	return desire, report, errors.Join(desireErr, reportErr)
}
