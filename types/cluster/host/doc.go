// Package host describes the machines of a cluster: hosts, the cells and zones
// that group them, the masters that run a zone, and the messages between them.
//
// The Sync methods copy their arguments and report whether anything changed.
// Lists are read and edited with package keyed. No type is synchronized: reads
// may be concurrent, a write needs exclusive access. A nil receiver reads as empty
// and is never changed.
//
// Secret keys, assigned replicas and driver settings are masked by fmt and
// loggers, and kept by the encodings.
package host
