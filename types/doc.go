// Package types is the edge API: what a server desires of a node, what the
// node reports, and the messages between them. Its names, signatures, JSON and
// YAML are those of Baetyl's spec/v1.
//
// Nothing here does I/O, logs or starts a goroutine. Values are safe for
// concurrent reads.
package types
