package peers

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

// mapCases are the operations on decoded documents, and decoding itself.
func mapCases(in input) []Case {
	report, desire := in.report.decoded, in.desire.decoded
	return []Case{
		{
			Operation: "DiffWithNil", Target: 2, BaetylTarget: 25,
			Subject: newSubject(func() (types.Delta, error) { return types.Desire(desire).DiffWithNil(report) }),
			Peers: []Implementation{
				newImplementation(baetylName, func() (object, error) { return baetylStack.between(report, desire) }),
				newImplementation("strategicpatch", func() (object, error) { return strategicBetween(report, desire) }),
			},
		},
		newPatchCase("Patch with DiffWithNil delta", report, in.exact.decoded),
		newPatchCase("Patch with pending delta", report, in.pending.decoded),
		newPatchCase("Patch with update delta", report, in.update.decoded),
		{
			Operation: "Decode",
			Subject:   newSubject(func() (object, error) { return diff.Decode(in.report.raw) }),
			Peers: []Implementation{
				newImplementation("encoding/json", unmarshalWith[object](json.Unmarshal, in.report.raw)),
				newImplementation("sonic", unmarshalWith[object](sonicUnmarshal, in.report.raw)),
				newImplementation("goccy", unmarshalWith[object](goccyUnmarshal, in.report.raw)),
			},
		},
	}
}

// newPatchCase copies doc for strategicpatch, which modifies its arguments.
func newPatchCase(operation string, doc, delta object) Case {
	return Case{
		Operation: operation,
		Subject:   newSubject(func() (types.Report, error) { return types.Report(doc).Patch(delta) }),
		Peers: []Implementation{
			newImplementation(baetylName, func() (object, error) { return patchWithBaetyl(doc, delta) }),
			newImplementation("DeepCopyJSON + strategicpatch", func() (object, error) {
				return strategicPatch(runtime.DeepCopyJSON(doc), runtime.DeepCopyJSON(delta))
			}),
		},
	}
}
