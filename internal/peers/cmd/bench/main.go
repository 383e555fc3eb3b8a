// Bench times fleetspec and its peers on one core and prints two Markdown tables: the main
// operations, and then all of them.
// A missed target is marked in the table; only unequal results or an error fail the run.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"time"

	"github.com/fleetspec/fleetspec/internal/peers"
)

func main() {
	var source peers.Source
	source.RegisterFlags(flag.CommandLine)
	rows := flag.String("rows", "", "time only the rows whose OPERATION/INPUT matches this `regexp`")
	rounds := flag.Int("rounds", 5, "sample count per implementation; the median is reported")
	sample := flag.Duration("sample", 60*time.Millisecond, "length of one sample")
	chart := flag.String("chart", "", "also draw the main ratios in this SVG `file`")
	flag.Parse()
	if err := run(source, *rows, *chart, *rounds, *sample); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(source peers.Source, pattern, chartFile string, rounds int, sample time.Duration) error {
	if rounds < 1 || sample <= 0 {
		return errors.New("-rounds and -sample must be positive")
	}
	filter, err := regexp.Compile(pattern)
	if err != nil {
		return fmt.Errorf("-rows: %w", err)
	}
	cases, err := source.Cases()
	if err != nil {
		return err
	}

	runtime.GOMAXPROCS(1)
	var rows []peers.Row
	for c, err := range cases {
		if err != nil {
			return err
		}
		if !filter.MatchString(c.Name()) {
			continue
		}
		fmt.Fprintln(os.Stderr, c.Name()) // progress; the tables need all rows
		if err := c.Check(); err != nil {
			return err
		}
		row, err := c.Measure(rounds, sample)
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		return fmt.Errorf("no row matches %q", pattern)
	}

	fmt.Printf("%s %s/%s, one core, %s, medians of %d samples of %s.\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, source, rounds, sample)
	if !peers.SonicIsNative() {
		fmt.Println("sonic falls back to encoding/json here, so its times are not representative.")
	}
	if summary := peers.FormatSummary(rows); summary != "" {
		fmt.Printf("\n## Main operations\n\n%s", summary)
	}
	fmt.Printf("\n## All operations\n\n%s", peers.FormatTable(rows))
	if chartFile == "" {
		return nil
	}
	svg, err := peers.DrawChart(rows)
	if err != nil {
		return fmt.Errorf("-chart: %w", err)
	}
	return os.WriteFile(chartFile, svg, 0o644)
}
