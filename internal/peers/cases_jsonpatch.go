package peers

import (
	"encoding/json"

	evanphx "github.com/evanphx/json-patch/v5"
	"github.com/wI2L/jsondiff"
	gomodules "gomodules.xyz/jsonpatch/v2"

	"github.com/fleetspec/fleetspec/diff/jsonpatch"
)

func jsonPatchCases(in input) []Case {
	report := in.report.raw
	return []Case{
		newCreateJSONCase("JSON Patch, create (next report)", report, in.next.raw),
		newCreateJSONCase("JSON Patch, create (desire)", report, in.desire.raw),
		newApplyJSONCase("JSON Patch, apply (next report)", report, must(jsonpatch.CreateJSON(report, in.next.raw))),
		newApplyJSONCase("JSON Patch, apply (one operation)", report, []byte(`[{"op":"add","path":"/note","value":"drained"}]`)),
	}
}

func newCreateJSONCase(operation string, from, to []byte) Case {
	// Different patches can be correct, so the result is the patched document.
	newCreator := func(name string, create func() ([]byte, error)) Implementation {
		implementation := newImplementation(name, create)
		implementation.Result = func() ([]byte, error) {
			patch, err := create()
			if err != nil {
				return nil, err
			}
			return applyWithEvanphx(from, patch)
		}
		return implementation
	}
	return Case{
		Operation: operation,
		Target:    8,
		Subject:   newCreator(subjectName, func() ([]byte, error) { return jsonpatch.CreateJSON(from, to) }),
		Peers: []Implementation{
			newCreator("wI2L/jsondiff", func() ([]byte, error) { return marshalResult(jsondiff.CompareJSON(from, to)) }),
			newCreator("gomodules/jsonpatch", func() ([]byte, error) { return marshalResult(gomodules.CreatePatch(from, to)) }),
		},
	}
}

func newApplyJSONCase(operation string, doc, patch []byte) Case {
	return Case{
		Operation: operation,
		Target:    0.85,
		Subject:   newSubject(func() (json.RawMessage, error) { return jsonpatch.ApplyJSON(doc, patch) }),
		Peers: []Implementation{
			newImplementation("evanphx", func() (json.RawMessage, error) { return applyWithEvanphx(doc, patch) }),
		},
	}
}

func applyWithEvanphx(doc, patch []byte) ([]byte, error) {
	operations, err := evanphx.DecodePatch(patch)
	if err != nil {
		return nil, err
	}
	return operations.Apply(doc)
}

func marshalResult[T any](result T, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}
