// Package placement decides which applications a node should run, from their
// selectors and the node's labels.
package placement

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/labels"
)

// Index holds the selectors of a set of applications. It is immutable and safe
// for concurrent use; build a new one when an application changes.
//
// It counts each application's unmet requirements. The counts for a node without
// labels are precomputed, and each label adjusts only those that mention it.
type Index struct {
	entries     []types.AppInfo // user applications, then system ones, each sorted by name
	userCount   int
	unmetCounts []int32 // by entry
	keys        map[string]*keyIndex
	keyList     []*keyIndex // the values of keys
}

// keyIndex holds the effects of one label key.
type keyIndex struct {
	name         string
	anyValue     []adjustment
	byValue      map[string][]adjustment
	above, below []comparison
}

type adjustment struct{ entry, delta int32 }

type comparison struct {
	entry int32
	limit int64
}

// NewIndex parses the applications' selectors, and keeps no reference to them. An
// application with an empty Selector runs nowhere. The error names each application
// with an invalid selector, or with a missing or repeated name.
func NewIndex(applications []types.Application) (*Index, error) {
	type candidate struct {
		*types.Application
		selector labels.Selector
	}
	var user, system []candidate
	var errs []error
	names := make(map[string]bool, len(applications))
	for i := range applications {
		app := &applications[i]
		selector, err := labels.ParseSelector(app.Selector)
		switch {
		case app.Name == "":
			errs = append(errs, fmt.Errorf("application at index %d: the name is empty", i))
		case names[app.Name]:
			errs = append(errs, fmt.Errorf("application %q: the name is repeated", app.Name))
		case err != nil:
			errs = append(errs, fmt.Errorf("application %q: %w", app.Name, err))
		case selector.IsZero():
		case app.System:
			system = append(system, candidate{app, selector})
		default:
			user = append(user, candidate{app, selector})
		}
		names[app.Name] = true
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	x := &Index{userCount: len(user), keys: map[string]*keyIndex{}}
	for _, group := range [][]candidate{user, system} {
		slices.SortFunc(group, func(a, b candidate) int { return cmp.Compare(a.Name, b.Name) })
		for _, c := range group {
			x.addEntry(types.AppInfo{Name: c.Name, Version: c.Version}, c.selector)
		}
	}
	return x, nil
}

func (x *Index) addEntry(info types.AppInfo, selector labels.Selector) {
	entry, unmetCount := int32(len(x.entries)), int32(0)
	for r := range selector.Requirements() {
		key := x.keys[r.Key()]
		if key == nil {
			key = &keyIndex{name: r.Key(), byValue: map[string][]adjustment{}}
			x.keys[r.Key()], x.keyList = key, append(x.keyList, key)
		}
		// The label reverses the outcome that its absence has.
		effect := adjustment{entry, +1}
		if !r.Matches("", false) {
			effect.delta = -1
			unmetCount++
		}
		switch r.Operator() {
		case labels.Exists, labels.DoesNotExist:
			key.anyValue = append(key.anyValue, effect)
		case labels.In, labels.NotIn:
			for value := range r.Values() {
				key.byValue[value] = append(key.byValue[value], effect)
			}
		case labels.GreaterThan:
			key.above = append(key.above, comparison{entry, r.Limit()})
		case labels.LessThan:
			key.below = append(key.below, comparison{entry, r.Limit()})
		}
	}
	x.entries, x.unmetCounts = append(x.entries, info), append(x.unmetCounts, unmetCount)
}

// DeriveDesire returns a new desire for a node. Its apps and sysapps are each a
// []types.AppInfo that is sorted by name and never nil, so a node that no
// application selects removes them all.
func (x *Index) DeriveDesire(nodeLabels map[string]string) types.Desire {
	// The buffers are on the stack, and a short one costs less to clear.
	var unmetCounts []int32
	if len(x.entries) <= 64 {
		unmetCounts = make([]int32, 0, 64)
	} else {
		unmetCounts = make([]int32, 0, 1024)
	}
	unmetCounts = append(unmetCounts, x.unmetCounts...)
	if len(x.keyList) <= 2*len(nodeLabels) { // iterating over a map costs about one lookup per entry
		for _, key := range x.keyList {
			if value, present := nodeLabels[key.name]; present {
				key.adjustCounts(unmetCounts, value)
			}
		}
	} else {
		for name, value := range nodeLabels {
			if key := x.keys[name]; key != nil {
				key.adjustCounts(unmetCounts, value)
			}
		}
	}
	return types.Desire{
		types.KeyApps:    selectEntries(x.entries[:x.userCount], unmetCounts[:x.userCount]),
		types.KeySysApps: selectEntries(x.entries[x.userCount:], unmetCounts[x.userCount:]),
	}
}

func (key *keyIndex) adjustCounts(unmetCounts []int32, value string) {
	for _, a := range key.anyValue {
		unmetCounts[a.entry] += a.delta
	}
	for _, a := range key.byValue[value] {
		unmetCounts[a.entry] += a.delta
	}
	if len(key.above)+len(key.below) == 0 {
		return
	}
	n, err := strconv.ParseInt(value, 10, 64)
	if err != nil {
		return // only an integer satisfies a comparison
	}
	for _, c := range key.above {
		if n > c.limit {
			unmetCounts[c.entry]--
		}
	}
	for _, c := range key.below {
		if n < c.limit {
			unmetCounts[c.entry]--
		}
	}
}

// selectEntries returns the entries whose count is 0, and overwrites the counts.
func selectEntries(entries []types.AppInfo, unmetCounts []int32) []types.AppInfo {
	// The indexes of the matches are compacted in place, without a branch to mispredict.
	matchCount := 0
	for i, count := range unmetCounts {
		unmetCounts[matchCount] = int32(i)
		matchCount += int(uint32(count-1) >> 31)
	}
	selected := make([]types.AppInfo, matchCount)
	for i, entry := range unmetCounts[:matchCount] {
		selected[i] = entries[entry]
	}
	return selected
}
