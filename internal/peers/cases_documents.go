package peers

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/diff/jsonpatch"
	"github.com/fleetspec/fleetspec/fuzz/workload"
	"github.com/fleetspec/fleetspec/types"
)

// newMediumCase is a case whose input is the medium workload.
func newMediumCase(operation, peer string, build func(in input) comparison) scaledCase {
	return scaledCase{operation, 1, "medium × %d", peer, 0, func(seed uint64, scale int) comparison {
		return build(must(newInput(workload.Shapes()[1].Scale(scale).Generate(seed))))
	}}
}

func documentCases() []scaledCase {
	return []scaledCase{
		newMediumCase("Equal documents", "reflect.DeepEqual", func(in input) comparison {
			a, b := in.report.decoded, in.report.clone()
			return newComparison(
				func() (bool, error) { return diff.Equal(a, b) },
				func() (bool, error) { return reflect.DeepEqual(a, b), nil })
		}),
		newMediumCase("Equal ByKey, reversed", baseline+"sort, reflect.DeepEqual", func(in input) comparison {
			x, y := in.report.decoded[types.KeyAppStats].([]any), in.report.clone()[types.KeyAppStats].([]any)
			slices.Reverse(y)
			a, b, byName := object{"list": x}, object{"list": y}, diff.ByKey("name", "list")
			return newComparison(
				func() (bool, error) { return diff.Equal(a, b, byName) },
				func() (bool, error) { return reflect.DeepEqual(sortedByName(x), sortedByName(y)), nil })
		}),
		newChangesCase("Changes"),
		newChangesCase("Changes, ByKey and Ignore", diff.ByKey("name", types.KeyApps, types.KeyAppStats), diff.Ignore("/time", "/appstats/*/instances/*/usage")),
		newChangesCase("Changes, Condense", diff.Condense()),
		newMediumCase("ChangesJSON", noPeer, func(in input) comparison {
			return newTiming(func() (json.RawMessage, error) { return diff.ChangesJSON(in.report.raw, in.next.raw) })
		}),
		newMediumCase("JSON Patch, create on maps", noPeer, func(in input) comparison {
			return newTiming(func() (jsonpatch.Patch, error) { return jsonpatch.Create(in.report.decoded, in.next.decoded) })
		}),
		newMediumCase("Parse a Document", noPeer, func(in input) comparison {
			return newTiming(func() (diff.Document, error) { return diff.Parse(in.report.raw) })
		}),
		newMediumCase("PendingJSON", noPeer, func(in input) comparison {
			return newTiming(bindDocuments(withoutOptions(diff.PendingJSON), in.report, in.desire))
		}),
		// Baetyl's Merge shares memory with its source, so it does not do the same work.
		newMediumCase("Merge maps", noPeer, func(in input) comparison {
			dst, src, other := in.report.clone(), in.next.decoded, in.report.decoded
			return newTiming(func() (object, error) {
				src, other = other, src
				return dst, diff.Merge(dst, other)
			})
		}),
		newMediumCase("AppStats accessor", baseline+"JSON round trip", func(in input) comparison {
			report := types.Report(in.report.decoded)
			return newComparison(
				func() ([]types.AppStats, error) { return report.AppStats(false), nil },
				func() ([]types.AppStats, error) { return convertViaJSON[[]types.AppStats](report[types.KeyAppStats]) })
		}),
		newMediumCase("Clone report", "apimachinery", func(in input) comparison {
			return newComparison(
				func() (types.Report, error) { return types.Report(in.report.decoded).Clone(), nil },
				func() (object, error) { return runtime.DeepCopyJSON(in.report.decoded), nil })
		}),
	}
}

func newChangesCase(operation string, options ...diff.Option) scaledCase {
	return newMediumCase(operation, noPeer, func(in input) comparison {
		return newTiming(func() ([]diff.Change, error) { return diff.Changes(in.report.decoded, in.next.decoded, options...) })
	})
}

func sortedByName(list []any) []any {
	sorted := slices.Clone(list)
	slices.SortFunc(sorted, func(a, b any) int {
		return strings.Compare(a.(object)["name"].(string), b.(object)["name"].(string))
	})
	return sorted
}
