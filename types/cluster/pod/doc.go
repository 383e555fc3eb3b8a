// Package pod describes the cluster API's pods, and the rules for creating,
// scaling and replacing them.
//
// A [Request] creates a pod under a [Plan]. The resulting [Pod] has a [Spec] for
// its resources and an [Operate] for its desired state, with a [Placement] for each
// replica. A host is sent a [Replica] and replies with a [ReplicaStatus], which the
// zone aggregates in a [Status].
//
// CPU is in tenths of a core, memory in MiB and volume sizes in GiB. Times of type
// uint32 are Unix seconds. Use package keyed to read, delete from and compare
// lists; their nil entries are skipped. No type is synchronized, so a value
// may be shared only while it is not mutated.
package pod
