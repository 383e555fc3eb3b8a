// Package cluster holds what the apps, pods, hosts and zones of InnerStack's
// inapi have in common: metadata, labels, operation logs, configuration and
// addresses. Its subpackages define those objects, with inapi's JSON, TOML
// and protobuf.
//
// CPU is in tenths of a core, memory in MiB and volumes in GiB. A uint32 time is
// Unix seconds and a [Time] Unix milliseconds.
//
// Lists are plain slices: read and edit them with package keyed. No type is
// synchronized, so the caller must lock around concurrent mutation. Functions take
// the current time as an argument.
package cluster
