package peers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	kubelabels "k8s.io/apimachinery/pkg/labels"

	"github.com/fleetspec/fleetspec/fuzz/workload"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/placement"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func fleetCases(seed uint64) []Case {
	return []Case{
		newPlacementCase(seed, 10, 0), newPlacementCase(seed, 1000, 8), newPlacementCase(seed, 10_000, 8),
		newSummaryCase(seed, 200, 20), newSummaryCase(seed, 200, 1),
	}
}

func newPlacementCase(seed uint64, appCount int, target float64) Case {
	random := rand.New(rand.NewPCG(seed, 15))
	apps, selectors := make([]types.Application, appCount), make([]kubelabels.Selector, appCount)
	var errs []error
	for i := range apps {
		selector := generateSelector(random)
		apps[i] = types.Application{Name: fmt.Sprintf("app-%05d", i), Version: "1", Selector: selector, System: i%10 == 0}
		var err error
		selectors[i], err = kubelabels.Parse(selector)
		errs = append(errs, err)
	}
	index, err := placement.NewIndex(apps)
	err = errors.Join(append(errs, err)...)
	return Case{
		Operation: "DeriveDesire", Input: fmt.Sprint(appCount, " applications"), Size: appCount, Target: target,
		Subject: newSubject(func() (types.Desire, error) { return index.DeriveDesire(nodeLabels), err }),
		Peers: []Implementation{newImplementation(baseline+"loop over apimachinery selectors", func() (types.Desire, error) {
			user, system := []types.AppInfo{}, []types.AppInfo{}
			for i, selector := range selectors {
				if !selector.Matches(kubelabels.Set(nodeLabels)) {
					continue
				}
				if app := &apps[i]; app.System {
					system = append(system, types.AppInfo{Name: app.Name, Version: app.Version})
				} else {
					user = append(user, types.AppInfo{Name: app.Name, Version: app.Version})
				}
			}
			return types.Desire{types.KeyApps: user, types.KeySysApps: system}, nil
		})},
	}
}

// newSummaryCase has medium shadows, of which every divergedEvery-th has diverged.
// The baseline only decodes the documents and counts the versions.
func newSummaryCase(seed uint64, nodeCount, divergedEvery int) Case {
	now := time.Now()
	getStore := sync.OnceValues(func() (*shadow.MemoryStore, error) {
		store, medium := new(shadow.MemoryStore), workload.Standard(seed, 1)[1]
		for i := range nodeCount {
			if _, err := store.Update(context.Background(), fmt.Sprint("node-", i), func(s *shadow.Shadow) error {
				_, desireErr := s.Desired.Replace(medium.Desire)
				_, err := s.Reported.Replace(medium.Report)
				if i%divergedEvery != 0 && err == nil {
					_, err = s.Reported.Merge(medium.Desire)
				}
				s.Ack.Revision = 1
				s.Touch(now)
				return errors.Join(desireErr, err)
			}); err != nil {
				return nil, err
			}
		}
		return store, nil
	})
	return Case{
		Operation: "Fleet summary", Input: fmt.Sprintf("%d medium shadows, %d%% diverged", nodeCount, 100/divergedEvery), Target: 10,
		Subject: newSubject(func() (map[string]int, error) {
			store, err := getStore()
			if err != nil {
				return nil, err
			}
			summary, err := fleet.Summarize(store.List(context.Background(), ""), now, 0)
			counts := map[string]int{}
			for _, v := range summary.Versions {
				counts[v.Name+" "+v.Version] = v.NodeCount
			}
			return counts, err
		}),
		Peers: []Implementation{newImplementation(baseline+"decoding with encoding/json", func() (map[string]int, error) {
			store, err := getStore()
			if err != nil {
				return nil, err
			}
			counts := map[string]int{}
			for entry, err := range store.List(context.Background(), "") {
				var desire, report object
				err = errors.Join(err, json.Unmarshal(entry.Shadow.Desired.JSON(), &desire), json.Unmarshal(entry.Shadow.Reported.Content().JSON(), &report))
				if err != nil {
					return nil, err
				}
				for _, key := range []string{types.KeyApps, types.KeySysApps} {
					for _, app := range report[key].([]any) {
						counts[app.(object)["name"].(string)+" "+app.(object)["version"].(string)]++
					}
				}
			}
			return counts, nil
		})},
	}
}
