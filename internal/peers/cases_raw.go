package peers

import (
	"encoding/json"

	evanphx "github.com/evanphx/json-patch/v5"

	"github.com/fleetspec/fleetspec/diff"
)

// rawAllocs is the raw functions' allocation limit where keys come in the same order.
const rawAllocs = 10

// rawCases are the operations on JSON text.
func rawCases(in input) []Case {
	return []Case{
		{
			Operation: "Round on JSON text", Target: 3, BaetylTarget: 13,
			Subject: newSubject(func() (roundResult, error) { return runRound(in) }),
			Peers:   newStackImplementations(allStacks, func(s stack) (roundResult, error) { return s.round(in) }),
		},
		newBetweenJSONCase("BetweenJSON to desire", in.report, in.desire),
		newBetweenJSONCase("BetweenJSON to next report", in.report, in.next),
		newPatchJSONCase("PatchJSON with pending delta", in.report, in.pending),
		newPatchJSONCase("PatchJSON with update delta", in.report, in.update),
		{
			Operation: "MergeJSON", MaxAllocs: rawAllocs,
			Subject: newSubject(bindDocuments(diff.MergeJSON, in.report, in.next)),
			Peers: newStackImplementations(allStacks, func(s stack) (json.RawMessage, error) {
				return s.apply(func(dst, src object) (object, error) { return dst, s.merge(dst, src) }, in.report.raw, in.next.raw)
			}),
		},
	}
}

// A roundResult is what a server has after one report: the report to store and the delta to send.
type roundResult struct{ Stored, Delta json.RawMessage }

func runRound(in input) (roundResult, error) {
	stored, err := diff.MergeJSON(in.report.raw, in.next.raw)
	if err != nil {
		return roundResult{}, err
	}
	delta, err := diff.BetweenJSON(stored, in.desire.raw)
	return roundResult{stored, delta}, err
}

func newBetweenJSONCase(operation string, from, to document) Case {
	return Case{
		Operation: operation, Target: 5, MaxAllocs: rawAllocs,
		Subject: newSubject(bindDocuments(withoutOptions(diff.BetweenJSON), from, to)),
		Peers:   newRawPeers(evanphx.CreateMergePatch, strategicBetween, baetylStack.between, from, to),
	}
}

func newPatchJSONCase(operation string, doc, patch document) Case {
	return Case{
		Operation: operation, Target: 5, MaxAllocs: rawAllocs,
		Subject: newSubject(bindDocuments(diff.PatchJSON, doc, patch)),
		Peers:   newRawPeers(evanphx.MergePatch, strategicPatch, patchWithBaetyl, doc, patch),
	}
}

// newRawPeers returns evanphx's and Baetyl's form of an operation, and strategicpatch's on each fast stack.
func newRawPeers(evanphxOp func(a, b []byte) ([]byte, error), strategicOp, baetylOp func(a, b object) (object, error), a, b document) []Implementation {
	stacks := newStackImplementations(fastStacks, func(s stack) (json.RawMessage, error) { return s.apply(strategicOp, a.raw, b.raw) })
	return append(stacks,
		newImplementation(baetylName, func() (json.RawMessage, error) { return baetylStack.apply(baetylOp, a.raw, b.raw) }),
		newImplementation("evanphx v5", bindDocuments(evanphxOp, a, b)))
}

func withoutOptions(op func(a, b []byte, opts ...diff.Option) ([]byte, error)) func(a, b []byte) ([]byte, error) {
	return func(a, b []byte) ([]byte, error) { return op(a, b) }
}

func bindDocuments(op func(a, b []byte) ([]byte, error), a, b document) func() (json.RawMessage, error) {
	return func() (json.RawMessage, error) { return op(a.raw, b.raw) }
}
