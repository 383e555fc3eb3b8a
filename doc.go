// Package fleetspec is the root of an SDK for the control plane of a fleet of
// machines: the state that a server desires, the state that an agent reports,
// and the difference between the two. It exports nothing itself.
//
// The main packages are:
//
//   - [github.com/fleetspec/fleetspec/types]: the types that servers and agents share.
//   - [github.com/fleetspec/fleetspec/diff]: merge patches on JSON text, maps and structs.
//   - [github.com/fleetspec/fleetspec/types/shadow]: the stored state of each node.
//   - [github.com/fleetspec/fleetspec/types/fleet]: placement of applications, and their rollouts.
//   - [github.com/fleetspec/fleetspec/adapters/httpsync]: the HTTP handler and the agent's client.
//
// The manual is in the repository's docs directory, and docs/fleet.md is the tutorial.
package fleetspec
