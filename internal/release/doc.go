// Package release tests fleetspec from outside: that its modules install outside the repository,
// and that their exported API is the listed one.
package release
