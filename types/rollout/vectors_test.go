package rollout_test

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/rollout"
)

type (
	object     = map[string]any
	vectorStep struct{ Seconds, Fraction float64 }
	vectorHost map[string][]struct {
		Location, App, Version string
		Fraction               float64
		Listener               rollout.Listener
	}
	vectorInput struct {
		Steps   []vectorStep
		Actions []struct {
			Do      string
			Seconds float64
		}
		At      []float64 `json:"at_seconds"`
		Targets []struct {
			Location, App, Version string
			Fraction               float64
			Listeners              map[string][]rollout.Listener
		}
		Assignments        []vectorHost
		Listener, Location string
		Listeners          map[string]rollout.ListenerOptions
		Total              float64 `json:"rollout_seconds"`
		Wait               float64 `json:"wait_fraction"`
		Delay              float64 `json:"actuation_delay_seconds"`
		Locations          []string
	}
)

func secondsToDuration(s float64) time.Duration { return time.Duration(math.Round(s * 1e9)) }

func mapSlice[T, U any](list []T, f func(T) U) []U {
	out := []U{}
	for _, item := range list {
		out = append(out, f(item))
	}
	return out
}

func convertTraffic(traffic rollout.TrafficAssignment) object {
	out := object{}
	for host, allocations := range traffic {
		out[host] = mapSlice(allocations, func(a rollout.TrafficAllocation) object {
			return object{"location": a.Location, "app": a.AppName, "version": a.VersionID, "fraction": a.TrafficFraction, "listener": a.Listener}
		})
	}
	return object{"hosts": out}
}

func (in vectorInput) buildTargetFn() rollout.TargetFn {
	return rollout.TargetFn{Fractions: mapSlice(in.Steps, func(s vectorStep) rollout.FractionSpec {
		return rollout.FractionSpec{Duration: rollout.Duration(secondsToDuration(s.Seconds)), TrafficFraction: s.Fraction}
	})}
}

var vectorOps = map[string]func(vectorInput) (object, error){
	"schedule": func(in vectorInput) (object, error) {
		s, err := rollout.NewSchedule(in.buildTargetFn())
		if err != nil {
			return nil, err
		}
		describeState := func() object {
			out := object{
				"index": s.Index, "applied_seconds": time.Duration(s.AppliedDuration).Seconds(), "fraction": s.Fraction(),
				"remaining_seconds": s.Remaining().Seconds(), "ready": s.Ready(), "done": s.Done(),
			}
			if s.Remaining() == math.MaxInt64 {
				out["remaining_seconds"] = nil
			}
			return out
		}
		initial, after := describeState(), []object{}
		for _, action := range in.Actions {
			if action.Do == "advance" {
				err = s.Advance()
			} else {
				err = s.IncrementAppliedDuration(secondsToDuration(action.Seconds))
			}
			after = append(after, describeState())
			after[len(after)-1]["error"] = err != nil
		}
		return object{"initial": initial, "after": after}, nil
	},
	"target_fn": func(in vectorInput) (object, error) {
		t := in.buildTargetFn()
		return object{
			"length_seconds": t.Length().Seconds(),
			"fractions":      mapSlice(in.At, func(s float64) float64 { return t.TargetFraction(secondsToDuration(s)) }),
			"change_seconds": mapSlice(t.ChangeTimes(start), func(at time.Time) float64 { return at.Sub(start).Seconds() }),
		}, nil
	},
	"cascade": func(in vectorInput) (object, error) {
		var targets []rollout.CascadeTarget
		for _, t := range in.Targets {
			targets = append(targets, rollout.CascadeTarget{
				Location: t.Location, AppName: t.App, VersionID: t.Version, Listeners: t.Listeners, TrafficFraction: t.Fraction,
			})
		}
		traffic, err := rollout.CascadeTraffic(targets)
		return convertTraffic(traffic), err
	},
	"merge": func(in vectorInput) (object, error) {
		return convertTraffic(rollout.MergeTrafficAssignments(mapSlice(in.Assignments, func(part vectorHost) rollout.TrafficAssignment {
			traffic := rollout.TrafficAssignment{}
			for host, list := range part {
				for _, a := range list {
					traffic[host] = append(traffic[host], rollout.TrafficAllocation{
						Location: a.Location, AppName: a.App, VersionID: a.Version, TrafficFraction: a.Fraction, Listener: a.Listener,
					})
				}
			}
			return traffic
		})...)), nil
	},
	"hostname": func(in vectorInput) (object, error) {
		name, public, err := rollout.Hostname(in.Listener, in.Location, &rollout.Config{Listeners: in.Listeners})
		return object{"hostname": name, "public": public}, err
	},
	"plan": func(in vectorInput) (object, error) {
		plan, err := rollout.NewPlan(secondsToDuration(in.Total), in.Locations, in.Wait, secondsToDuration(in.Delay))
		return object{"waves": mapSlice(plan.Waves, func(w rollout.Wave) object {
			locations := object{}
			for _, name := range w.Locations {
				locations[name] = mapSlice(w.TargetFn.Fractions, func(f rollout.FractionSpec) object {
					return object{"seconds": time.Duration(f.Duration).Seconds(), "fraction": f.TrafficFraction}
				})
			}
			return object{"wait_seconds": time.Duration(w.Wait).Seconds(), "locations": locations}
		})}, err
	},
}

func TestVectors(t *testing.T) {
	type row struct {
		ID  json.RawMessage
		Op  string
		In  vectorInput
		Out object
	}
	for _, r := range vectors.Read[row](t, "vectors.jsonl") {
		actual, err := vectorOps[r.Op](r.In)
		if err != nil {
			actual = object{"error": true}
		}
		changes, err := diff.Changes(r.Out, actual)
		require.NoError(t, err)
		for _, c := range changes {
			assert.InDelta(t, c.Old, c.New, 1e-6, "%s: %v", r.ID, c)
		}
	}
}
