// Package kube is the root of the Kubernetes adapters, a module of their own so
// that fleetspec itself links nothing from Kubernetes. Package nodereg registers
// hosts as nodes, and package kata holds the KataConfig API.
package kube
