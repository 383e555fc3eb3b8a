package peers

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/fuzz/workload"
)

// object is a decoded JSON object.
type object = map[string]any

// A document is the same content in both forms. Cases share it and must not change it.
type document struct {
	raw     []byte
	decoded object
}

// clone decodes the document again. Unlike a deep copy it shares no string's
// bytes with the original, which would make comparing the two unrealistically cheap.
func (d document) clone() object {
	var doc object
	if err := json.Unmarshal(d.raw, &doc); err != nil {
		panic(err) // newInput decoded the same bytes.
	}
	return doc
}

// An input is a workload, with the deltas that get applied to its report.
type input struct {
	report, next, desire document
	// exact patches the report to the desire: a few changes, and the removal of all other members.
	exact document
	// pending is what the server sends to the node: a few changes to a large document.
	pending document
	// update patches the report to the next report: many changes, and whole arrays of statistics.
	update document
}

func newInput(w workload.Workload) (input, error) {
	var errs []error
	decode := func(name string, raw []byte) document {
		doc := document{raw: raw}
		if err := json.Unmarshal(raw, &doc.decoded); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", name, err))
		}
		return doc
	}
	in := input{
		report: decode("report", w.Report),
		next:   decode("next report", w.NextReport),
		desire: decode("desire", w.Desire),
	}
	if len(errs) > 0 {
		return input{}, errors.Join(errs...)
	}
	pending, err := diff.PendingJSON(w.Report, w.Desire)
	if err != nil {
		return input{}, err
	}
	exact, err := diff.BetweenJSON(w.Report, w.Desire)
	if err != nil {
		return input{}, err
	}
	in.exact = decode("exact delta", exact)
	update, err := diff.BetweenJSON(w.Report, w.NextReport)
	if err != nil {
		return input{}, err
	}
	in.pending, in.update = decode("pending delta", pending), decode("update delta", update)
	return in, errors.Join(errs...)
}
