package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// operator drives the rollout through the store. Of an agent it uses only the
// offline switch.
type operator struct {
	store  shadow.Store
	agents map[string]*agent
	out    io.Writer
	start  time.Time
}

func (o *operator) setDesiredVersion(ctx context.Context, key, version string) error {
	desire := types.Desire{}
	desire.SetAppInfos(false, []types.AppInfo{{Name: appName, Version: version}})
	doc, err := json.Marshal(desire)
	if err != nil {
		return err
	}
	_, err = o.store.Update(ctx, key, func(s *shadow.Shadow) error {
		_, err := s.Desired.Merge(doc)
		return err
	})
	return err
}

func (o *operator) rollOut(ctx context.Context, c config) error {
	nodes := slices.Sorted(maps.Keys(o.agents))
	offline, err := rollout.PickNodes("offline", nodes, c.offline)
	if err != nil {
		return err
	}
	target, err := rollout.Stepped(c.hold, 0.01, 0.1, 0.5, 1)
	if err != nil {
		return err
	}
	schedule, err := rollout.NewSchedule(target)
	if err != nil {
		return err
	}
	o.setOffline(offline, true)
	fmt.Fprintf(o.out, "Rolling out %s %s to %d nodes, of which %d are offline.\n", appName, newVersion, len(nodes), len(offline))
	for !schedule.Done() {
		if err := o.runWave(ctx, schedule, nodes); err != nil {
			return err
		}
	}
	o.setOffline(offline, false)
	fmt.Fprintf(o.out, "The %d offline nodes are back.\n", len(offline))
	return o.waitForConvergence(ctx, nodes)
}

func (o *operator) setOffline(nodes []string, offline bool) {
	for _, key := range nodes {
		o.agents[key].offline.Store(offline)
	}
}

// runWave runs one step of the schedule, whose time counts only once the step is
// applied on every reachable node.
func (o *operator) runWave(ctx context.Context, schedule *rollout.Schedule, nodes []string) error {
	picked, err := rollout.PickNodes(newVersion, nodes, schedule.Fraction())
	if err != nil {
		return err
	}
	fmt.Fprintf(o.out, "Wave %d: %.0f%%, %d nodes\n", schedule.Index+1, 100*schedule.Fraction(), len(picked))
	for _, key := range picked { // no change for the nodes of earlier waves
		if err := o.setDesiredVersion(ctx, key, newVersion); err != nil {
			return err
		}
	}
	if err := o.waitForConvergence(ctx, picked); err != nil {
		return err
	}
	hold := schedule.Remaining()
	if err := sleep(ctx, hold); err != nil {
		return fmt.Errorf("stopped while holding wave %d: %w", schedule.Index+1, err)
	}
	if err := schedule.IncrementAppliedDuration(hold); err != nil {
		return err
	}
	return schedule.Advance()
}

// waitForConvergence shows progress until those of the nodes that are online have converged.
func (o *operator) waitForConvergence(ctx context.Context, nodes []string) error {
	const width = 30
	for printed := -1; ; {
		done, offline := 0, 0
		for _, key := range nodes {
			switch ok, err := o.isConverged(ctx, key); {
			case err != nil:
				return fmt.Errorf("stopped with %d of %d nodes converged: %w", max(printed, 0), len(o.agents), err)
			case ok:
				done++
			case o.agents[key].offline.Load():
				offline++
			}
		}
		waiting := len(nodes) - done - offline
		if done != printed {
			printed = done
			fmt.Fprintf(o.out, "%6.1f s [%-*s] %d converged, %d pending, %d offline\n",
				time.Since(o.start).Seconds(), width, strings.Repeat("#", width*done/len(o.agents)), done, waiting, offline)
		}
		if waiting == 0 {
			return nil
		}
		_ = sleep(ctx, 250*time.Millisecond) // the next read reports the context's error
	}
}

// isConverged reports whether a node has both acknowledged and reported its desire.
func (o *operator) isConverged(ctx context.Context, key string) (bool, error) {
	s, err := o.store.Get(ctx, key)
	if err != nil || s.Status() != shadow.Applied {
		return false, err
	}
	delta, err := s.Delta()
	return string(delta) == "{}", err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}
