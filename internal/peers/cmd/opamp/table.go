//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"sync"
)

// runScenario returns the minimum of each row for each set-up, or NaN. The set-ups
// alternate, so that load on the machine affects them alike.
func runScenario(s scenario, setups []setup) ([][]float64, error) {
	results, errs := make([][]float64, len(s.rows)), make([]error, len(setups))
	for row := range results {
		for range setups {
			results[row] = append(results[row], math.NaN())
		}
	}
	for range max(s.roundCount, 1) {
		var group sync.WaitGroup
		for column, setup := range setups {
			group.Go(func() {
				values, err := runFleet(setup, s.useTLS, s.config, s.measure)
				if err != nil {
					errs[column] = fmt.Errorf("%s, %s: %w", s.name, setup.Name, err)
					return
				}
				for row, value := range values {
					results[row][column] = minIgnoringNaN(results[row][column], value)
				}
			})
			if !s.concurrent {
				group.Wait()
			}
		}
		group.Wait()
	}
	return results, errors.Join(errs...)
}

func minIgnoringNaN(a, b float64) float64 {
	if math.IsNaN(a) || b < a {
		return b
	}
	return a
}

func formatCell(value float64) string {
	switch {
	case math.IsNaN(value):
		return "n/a"
	case value < 10:
		return fmt.Sprintf("%.2f", value)
	case value < 100:
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.0f", value)
}

// writeTable prints each row once it is measured. A run that fails leaves n/a and adds to the error.
func writeTable(w io.Writer, setups []setup, scenarios []scenario) (err error) {
	writeRow := func(cells []string) {
		_, writeErr := fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | "))
		err = errors.Join(err, writeErr)
	}
	header, alignments := []string{"Measure"}, []string{"---"}
	for _, s := range setups {
		header, alignments = append(header, s.Name), append(alignments, "--:")
	}
	writeRow(append(header, "Best fleetspec / best opamp"))
	writeRow(append(alignments, "--:"))
	for _, s := range scenarios {
		results, runErr := runScenario(s, setups)
		err = errors.Join(err, runErr)
		for row, values := range results {
			cells, bestFleetspec, bestOpAMP := []string{s.rows[row]}, math.NaN(), math.NaN()
			for column, value := range values {
				cells = append(cells, formatCell(value))
				if setups[column].IsOpAMP {
					bestOpAMP = minIgnoringNaN(bestOpAMP, value)
				} else {
					bestFleetspec = minIgnoringNaN(bestFleetspec, value)
				}
			}
			writeRow(append(cells, formatCell(bestFleetspec/bestOpAMP)))
		}
	}
	return err
}
