// Package fleetgrpc carries the cluster API's plain structs over gRPC, under
// inapi's service names and with its bytes and tokens.
//
// A server creates a [Guard], passes it to [NewServer], and registers a
// [ZoneMaster] or a [HostMember]. A client calls [Dial] and wraps the
// connection with [NewZoneMasterClient] or [NewHostMemberClient]. Both ends
// require TLS unless Plaintext is set.
//
// The package registers no codec and no protobuf name, so it can share a
// server, a connection or a process with generated code. The proto directory
// describes the same messages for other languages.
package fleetgrpc
