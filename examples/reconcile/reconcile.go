package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

func reconcile(w io.Writer, desire types.Desire, report types.Report) error {
	// Diff suits a report that holds more than is desired: DiffWithNil would
	// ask the node to delete its statistics.
	delta, err := desire.Diff(report)
	if err != nil {
		return err
	}
	patched, err := report.Patch(types.Delta(delta))
	if err != nil {
		return err
	}
	changes, err := diff.Changes(report, patched)
	if err != nil {
		return err
	}
	remaining, err := desire.Diff(patched)
	if err != nil {
		return err
	}

	fmt.Fprintf(w, "Differences, reported -> desired (%d):\n", len(changes))
	for _, c := range changes {
		fmt.Fprintln(w, " ", c)
	}
	if err = printIgnored(w, desire, patched); err != nil {
		return err
	}
	if err = printJSON(w, "Delta", delta); err != nil {
		return err
	}
	if err = printJSON(w, "Left after applying it", remaining); err != nil {
		return err
	}
	if len(remaining) > 0 {
		return errors.New("the patched report still differs from the desire")
	}
	return printView(w, report)
}

// printIgnored lists the paths at which the patched report and the desire differ by design.
func printIgnored(w io.Writer, desire types.Desire, patched types.Report) error {
	rest, err := diff.Changes(patched, desire)
	if err != nil {
		return err
	}
	var reportedOnly, nulls []string
	for _, c := range rest {
		if c.Op == diff.Remove {
			reportedOnly = append(reportedOnly, c.Path)
		} else {
			nulls = append(nulls, c.Path)
		}
	}
	printPaths(w, "Only reported, so left alone", reportedOnly)
	printPaths(w, "Null in the desire, so left alone", nulls)
	return nil
}

// maxPaths limits the length of each list of ignored paths.
const maxPaths = 8

func printPaths(w io.Writer, title string, paths []string) {
	if len(paths) == 0 {
		return
	}
	fmt.Fprintf(w, "\n%s (%d):\n", title, len(paths))
	for _, path := range paths[:min(len(paths), maxPaths)] {
		fmt.Fprintf(w, "  %q\n", path)
	}
	if more := len(paths) - maxPaths; more > 0 {
		fmt.Fprintf(w, "  and %d more\n", more)
	}
}

func printJSON(w io.Writer, title string, doc types.Desire) error {
	fmt.Fprintf(w, "\n%s: ", title)
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(doc)
}
