package httpsync

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// systemKeys are the parts of a report that baetyl-init and baetyl-core share.
var systemKeys = []string{types.KeySysApps, types.KeySysAppStats}

// mergeReport returns the report to store. Two programs report for a Baetyl node:
// baetyl-init knows only the system apps, and baetyl-core may omit its own entry.
//
// The values of the result alias those of sent, which is left unchanged.
func mergeReport(s *shadow.Shadow, sent object, source string) object {
	if source == types.BaetylInit {
		report := getMembers(s.Reported.Content().JSON())
		for _, key := range systemKeys {
			if value := sent.get(key); value != nil && value[0] != 'n' { // null means that nothing was collected
				report.set(key, value)
			}
		}
		return report
	}
	report := slices.Clone(sent)
	if source == types.BaetylCore {
		preserveCoreEntries(&report, s)
	}
	return report
}

// preserveCoreEntries copies the stored baetyl-core entries to lists that have none,
// unless the desire has removed them.
func preserveCoreEntries(report *object, s *shadow.Shadow) {
	for _, key := range systemKeys {
		stored, _ := s.Reported.Get("/" + key)
		if !bytes.Contains(stored, []byte(types.BaetylCore)) {
			continue
		}
		list := getElements(report.get(key))
		if slices.ContainsFunc(list, isCore) {
			continue
		}
		isRemoved := newRemovalFilter(s.Desired.JSON())
		core := slices.DeleteFunc(getElements(stored), func(entry []byte) bool {
			return !isCore(entry) || isRemoved(entry)
		})
		if len(core) > 0 {
			report.set(key, slices.Concat([]byte("["), bytes.Join(append(list, core...), []byte(",")), []byte("]")))
		}
	}
}

// newRemovalFilter returns a predicate for entries that the desire's list of system apps
// omits. Without such a list, none is removed.
func newRemovalFilter(desire []byte) func(entry []byte) bool {
	desired, names := getMembers(desire).get(types.KeySysApps), map[string]bool{}
	for _, entry := range getElements(desired) {
		names[getEntryName(entry)] = true
	}
	isList := desired != nil && desired[0] == '['
	return func(entry []byte) bool { return isList && !names[getEntryName(entry)] }
}

// isCore matches the agent's own entry, whose name has a suffix for each node.
func isCore(entry []byte) bool {
	return bytes.Contains(entry, []byte(types.BaetylCore)) && strings.HasPrefix(getEntryName(entry)+"-", types.BaetylCore+"-")
}

func getEntryName(entry []byte) (name string) {
	_ = json.Unmarshal(getMembers(entry).get("name"), &name) // any other value gives an empty name
	return name
}
