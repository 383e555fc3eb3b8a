// Package rolloutsim wires a rollout controller and its distributors to a
// simulated network, managers and routers, for tests and examples.
package rolloutsim

import (
	"maps"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/types/rollout"
)

// Tick is the simulated time between steps.
const Tick = 10 * time.Second

// Simulation is a controller, its locations and the public router.
type Simulation struct {
	Now        time.Time
	Controller rollout.Controller
	Locations  []*Location
	Public     rollout.TrafficAssignment // applied

	// Health returns the health of a version in a location.
	Health func(location, version string) rollout.Health
	// Fails reports whether a message is lost or a call fails this time. The kinds are
	// "send", "repeat", "apply", "lookup", "confirm" and "deploy VERSION".
	Fails func(kind string) bool
	// Undeclared holds the listeners that a version opens besides those in its config.
	Undeclared map[string][]string

	reports rollout.NullableSlice[rollout.Report]
	applied map[string]int64
}

// Location is a distributor, with the running versions and applied routes of its location.
type Location struct {
	Distributor rollout.Distributor
	Running     map[string]rollout.Config
	Private     rollout.TrafficAssignment // applied

	// Down stops the distributor. Its versions and routes stay as they are.
	Down bool

	next rollout.DistributorInput
}

// LoseState replaces the distributor with a new one. Messages in flight still arrive.
func (l *Location) LoseState() {
	l.Distributor = rollout.Distributor{Location: l.Distributor.Location}
	l.next = rollout.DistributorInput{Instructions: l.next.Instructions}
}

// New returns a simulation in which nothing fails and everything is healthy.
func New(locations ...string) *Simulation {
	w := &Simulation{
		Now:    time.Unix(0, 0).UTC(),
		Health: func(string, string) rollout.Health { return rollout.HealthGood },
		Fails:  func(string) bool { return false },
	}
	for _, name := range locations {
		w.Locations = append(w.Locations, &Location{Distributor: rollout.Distributor{Location: name}, Running: map[string]rollout.Config{}})
	}
	return w
}

// Step advances the time by one Tick, and returns the rollouts that changed phase.
func (w *Simulation) Step() ([]rollout.Rollout, error) {
	w.Now = w.Now.Add(Tick)
	var out rollout.ControllerOutput
	w.Controller, out = w.Controller.Step(w.Now, rollout.ControllerInput{Reports: deliverMessages(w, &w.reports), Applied: w.applied})
	if !w.Fails("apply") {
		w.Public, w.applied = out.Public, out.Generations
	}
	for _, l := range w.Locations {
		if l.Down {
			continue
		}
		for _, instructions := range out.Instructions {
			if instructions.Location == l.Distributor.Location {
				l.next.Instructions = append(l.next.Instructions, instructions)
			}
		}
		if err := w.stepLocation(l); err != nil {
			return nil, err
		}
	}
	return out.Changed, nil
}

// deliverMessages empties a queue. Some messages are lost, and some are delayed or duplicated.
func deliverMessages[T any](w *Simulation, queue *rollout.NullableSlice[T]) (arrived []T) {
	*queue = slices.DeleteFunc(*queue, func(message T) bool {
		if !w.Fails("send") {
			arrived = append(arrived, message)
		}
		return !w.Fails("repeat")
	})
	return arrived
}

func (w *Simulation) stepLocation(l *Location) error {
	in := l.next
	l.next = rollout.DistributorInput{Instructions: in.Instructions, Applied: in.Applied}
	in.Instructions = deliverMessages(w, &l.next.Instructions)
	in.Listeners, in.Health = map[string][]rollout.Listener{}, map[string]rollout.Health{}
	for _, id := range slices.Sorted(maps.Keys(l.Running)) {
		in.Health[id] = w.Health(l.Distributor.Location, id)
		if !w.Fails("lookup") {
			in.Listeners[id] = nil
			for _, name := range append(slices.Sorted(maps.Keys(l.Running[id].Listeners)), w.Undeclared[id]...) {
				in.Listeners[id] = append(in.Listeners[id], rollout.Listener{Name: name, Addr: id + ":80"})
			}
		}
	}
	next, out, err := l.Distributor.Step(w.Now, in)
	if err != nil {
		return err
	}
	l.Distributor, w.reports = next, append(w.reports, out.Report)
	if !w.Fails("apply") {
		l.Private, l.next.Applied = out.Traffic.Private, out.Traffic.Generation
	}
	w.executeRequests(l, out)
	return nil
}

func (w *Simulation) executeRequests(l *Location, out rollout.DistributorOutput) {
	confirm := func(list *rollout.NullableSlice[string], id string) {
		if !w.Fails("confirm") {
			*list = append(*list, id)
		}
	}
	for _, request := range out.Deploy {
		for _, config := range request.Versions {
			if !w.Fails("deploy " + config.VersionID) {
				l.Running[config.VersionID] = config
				confirm(&l.next.Deployed, config.VersionID)
			}
		}
	}
	for _, request := range out.Stop {
		for _, config := range request.Versions {
			delete(l.Running, config.VersionID)
			confirm(&l.next.Stopped, config.VersionID)
		}
	}
	for _, request := range out.Delete {
		for _, config := range request.Versions {
			confirm(&l.next.Deleted, config.VersionID)
		}
	}
}
