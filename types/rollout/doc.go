// Package rollout moves traffic from one version of an application to the next,
// step by step and location by location, and moves it back when the new version
// is bad.
//
// The parts work alone: a [TargetFn] and its [Schedule] say what fraction a
// version should have, [CascadeTraffic] turns fractions into shares, [NewPlan]
// orders locations into waves, and [PickNodes] and [Weights] fit a fraction to
// machines and load balancers.
//
// The [Controller] and one [Distributor] for each location put them together.
// Both are state machines without a clock or I/O: Step takes the time and the
// observations, and returns the next state and the requests to send. Save the
// state, as JSON, before sending them. Requests may be lost, repeated or late.
package rollout
