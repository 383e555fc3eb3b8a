package peers

import (
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/bytedance/sonic"
	evanphx "github.com/evanphx/json-patch/v5"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/mergepatch"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
)

// engineCases are the operations on Documents, and the three-way merge.
func engineCases(in input) []Case {
	var rounds []Implementation
	for _, s := range allStacks {
		rounds = append(rounds, s.newStatefulRound(in))
	}
	return []Case{
		{Operation: "Document round", Target: 10, BaetylTarget: 40, Subject: newDocumentRound(in), Peers: rounds},
		newDocumentGetCase(in),
		newDocumentPatchCase(in),
		newMerge3Case(in),
		newMerge3AdditionsCase(in),
	}
}

// newDocumentGetCase reads a scalar of the report, through the largest member of each object and
// the middle element of each array. The peers scan the text.
func newDocumentGetCase(in input) Case {
	var pointer jsontext.Pointer
	var gjsonPath []string
	var sonicPath []any
	for value := any(in.report.decoded); ; {
		if members, _ := value.(object); len(members) > 0 {
			key := slices.MaxFunc(slices.Sorted(maps.Keys(members)), func(a, b string) int {
				return len(must(json.Marshal(members[a]))) - len(must(json.Marshal(members[b])))
			})
			value, pointer, gjsonPath, sonicPath = members[key], pointer.AppendToken(key), append(gjsonPath, gjson.Escape(key)), append(sonicPath, key)
		} else if elements, _ := value.([]any); len(elements) > 0 {
			index := len(elements) / 2
			value, pointer, gjsonPath, sonicPath = elements[index], pointer.AppendToken(strconv.Itoa(index)), append(gjsonPath, strconv.Itoa(index)), append(sonicPath, index)
		} else {
			break
		}
	}
	doc, text, path := must(diff.Parse(in.report.raw)), string(in.report.raw), strings.Join(gjsonPath, ".")
	return Case{
		Operation: "Document.Get",
		Subject: newSubject(func() (json.RawMessage, error) {
			value, _ := doc.Get(string(pointer))
			return value, nil
		}),
		Peers: []Implementation{
			newImplementation("gjson", func() (json.RawMessage, error) { return []byte(gjson.Get(text, path).Raw), nil }),
			newImplementation("sonic", func() (json.RawMessage, error) {
				node, err := sonic.GetFromString(text, sonicPath...)
				value, rawErr := node.Raw()
				return []byte(value), errors.Join(err, rawErr)
			}),
		},
	}
}

// newDocumentPatchCase applies a few changes to a stored report, and returns its text. The
// stacks keep the report decoded, and patch it in place.
func newDocumentPatchCase(in input) Case {
	doc := must(diff.Parse(in.report.raw))
	c := Case{
		Operation: "Document.Patch",
		Subject: newSubject(func() (json.RawMessage, error) {
			patched, err := doc.Patch(in.pending.raw)
			return patched.JSON(), err
		}),
	}
	for _, s := range fastStacks {
		stored := in.report.clone()
		c.Peers = append(c.Peers, newImplementation(s.name, func() (_ json.RawMessage, err error) {
			var patch object
			if err = s.unmarshal(in.pending.raw, &patch); err != nil {
				return nil, err
			}
			if stored, err = strategicPatch(stored, patch); err != nil {
				return nil, err
			}
			return s.marshal(stored)
		}))
	}
	return c
}

// alternateReports returns a function that yields the next report and the first one
// in turn, so that each round changes the stored report.
func alternateReports(in input) func() []byte {
	current, other := in.report.raw, in.next.raw
	return func() []byte {
		current, other = other, current
		return current
	}
}

func newDocumentRound(in input) Implementation {
	stored, desire, getReport := must(diff.Parse(in.report.raw)), must(diff.Parse(in.desire.raw)), alternateReports(in)
	return newSubject(func() (_ roundResult, err error) {
		stored, err = stored.Merge(getReport())
		return roundResult{stored.JSON(), stored.Between(desire)}, err
	})
}

// newStatefulRound keeps the stored report and the desire decoded between rounds.
func (s stack) newStatefulRound(in input) Implementation {
	stored, desire, getReport := in.report.clone(), in.desire.clone(), alternateReports(in)
	return newImplementation(s.name, func() (roundResult, error) {
		var report object
		if err := s.unmarshal(getReport(), &report); err != nil {
			return roundResult{}, err
		}
		return s.finishRound(stored, report, desire)
	})
}

// newMerge3Case merges the node's next report with an edit that applies the pending
// delta, less the members that the node changes too, since the baseline reports no conflicts.
func newMerge3Case(in input) Case {
	base, ours, edit := in.report.raw, in.next.raw, in.pending.clone()
	removeSharedMembers(edit, in.update.decoded)
	edit["operator"] = object{"note": "maintenance"}
	theirs := must(diff.PatchJSON(base, must(json.Marshal(edit))))
	return Case{
		Operation: "Merge3JSON", Target: 25,
		Subject: newMerge3Subject(base, ours, theirs),
		Peers:   []Implementation{newMerge3Baseline(base, ours, theirs)},
	}
}

// newMerge3Baseline runs the steps of jsonmergepatch, two patches and a conflict check, on the two
// edits. jsonmergepatch itself reverts the values that only ours changed.
func newMerge3Baseline(base, ours, theirs []byte) Implementation {
	return newImplementation(baseline+"evanphx + mergepatch", func() (json.RawMessage, error) {
		ourPatch, ourErr := evanphx.CreateMergePatch(base, ours)
		theirPatch, theirErr := evanphx.CreateMergePatch(base, theirs)
		var ourEdit, theirEdit object
		if err := errors.Join(ourErr, theirErr, json.Unmarshal(ourPatch, &ourEdit), json.Unmarshal(theirPatch, &theirEdit)); err != nil {
			return nil, err
		}
		if hasConflicts, err := mergepatch.HasConflicts(ourEdit, theirEdit); hasConflicts || err != nil {
			return nil, errors.Join(errors.New("unexpected conflict"), err)
		}
		return evanphx.MergePatch(ours, theirPatch)
	})
}

func newMerge3Subject(base, ours, theirs []byte) Implementation {
	return newSubject(func() (json.RawMessage, error) {
		merged, conflicts, err := diff.Merge3JSON(base, ours, theirs)
		if len(conflicts) > 0 {
			return nil, fmt.Errorf("unexpected conflict at %s", conflicts[0].Path)
		}
		return merged, err
	})
}

// newMerge3AdditionsCase has one side that only adds members, which is the only kind of
// edit that jsonmergepatch preserves.
func newMerge3AdditionsCase(in input) Case {
	base, theirs := in.report.raw, in.next.raw
	ours := must(diff.PatchJSON(base, []byte(`{"operator":{"note":"maintenance","ticket":4711}}`)))
	return Case{
		Operation: "Merge3JSON, one side only adds", Target: 25,
		Subject: newMerge3Subject(base, ours, theirs),
		Peers: []Implementation{newImplementation("jsonmergepatch + evanphx", func() (json.RawMessage, error) {
			patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(base, theirs, ours)
			if err != nil {
				return nil, err
			}
			return evanphx.MergePatch(ours, patch)
		})},
	}
}

func removeSharedMembers(patch, other object) {
	for key, value := range other {
		child, isObject := patch[key].(object)
		if otherChild, otherIsObject := value.(object); isObject && otherIsObject {
			removeSharedMembers(child, otherChild)
		} else {
			delete(patch, key)
		}
	}
}

func typedCases() (cases []Case) {
	for _, serviceCount := range []int{3, 50, 500} {
		from, to := newSampleApplication(serviceCount), newSampleApplication(serviceCount)
		to.Replica, to.Labels["tier"] = 2, "core"
		scalarPatch := must(diff.BetweenValues(from, to))
		to.Services[serviceCount/2].Image = "vision/camera:2.5"
		name := fmt.Sprintf("%d-service", serviceCount)
		cases = append(cases, Case{
			Operation: "BetweenValues", Input: name, Target: 3.5,
			Subject: newSubject(func() (json.RawMessage, error) { return diff.BetweenValues(from, to) }),
			Peers: []Implementation{newImplementation("encoding/json + evanphx", func() (json.RawMessage, error) {
				return evanphx.CreateMergePatch(must(json.Marshal(from)), must(json.Marshal(to)))
			})},
		},
			newPatchValueCase("PatchValue, two scalars", name, from, scalarPatch),
			newPatchValueCase("PatchValue, all services", name, from, must(diff.BetweenValues(from, to))))
	}
	return cases
}

func newPatchValueCase(operation, input string, app *types.Application, patch []byte) Case {
	return Case{
		Operation: operation, Input: input,
		Subject: newSubject(func() (*types.Application, error) { return diff.PatchValue(app, patch) }),
		Peers: []Implementation{newImplementation("encoding/json + evanphx", func() (patched *types.Application, err error) {
			err = json.Unmarshal(must(evanphx.MergePatch(must(json.Marshal(app)), patch)), &patched)
			return patched, err
		})},
	}
}
