// Package nodereg registers hosts that run no kubelet as Kubernetes nodes.
//
// [SlaveAttributesToLabels] turns a host's attributes into labels. [Create],
// [Update] and [CreateOrUpdate] write one node, a [Registrator] writes many in the
// background, and a [StatusUpdater] keeps them alive.
//
// The package owns the labels under its prefix, the Ready condition and the node's
// Lease. Every change is a patch, so other writers' changes to a node are preserved. The
// permissions it needs are in rbac.yaml, beside the source.
package nodereg
