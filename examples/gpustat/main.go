// Gpustat prints a table of this machine's NVIDIA GPUs, or a one-line error. It exits with 1 if
// nothing could be read or a device failed.
//
// Usage:
//
//	go run -tags nvml ./examples/gpustat [-library path] [-timeout duration]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/fleetspec/fleetspec/stats/gpu/nvml"
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// run returns the exit status.
func run(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("gpustat", flag.ContinueOnError)
	flags.SetOutput(stderr)
	library := flags.String("library", nvml.DefaultLibrary, "`path` of the NVML library")
	timeout := flags.Duration("timeout", nvml.DefaultTimeout, "how long to wait for the driver")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	if flags.NArg() > 0 || *timeout <= 0 {
		fmt.Fprintln(stderr, "gpustat takes no arguments, and -timeout must be positive")
		return 2
	}
	ctx, cancel := context.WithTimeout(context.Background(), *timeout)
	defer cancel()
	if err := printDevices(ctx, stdout, *library); err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}

func printDevices(ctx context.Context, w io.Writer, library string) error {
	source, err := nvml.Open(ctx, nvml.WithLibrary(library))
	if err != nil {
		return err
	}
	defer source.Close(ctx)
	reading, err := source.Read(ctx)
	if err != nil {
		return err
	}
	return errors.Join(printTable(w, reading.Devices), reading.Err())
}
