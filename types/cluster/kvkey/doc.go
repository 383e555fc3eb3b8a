// Package kvkey builds the keys of a cluster's objects in a key-value store.
//
// A function returns either the key of one object or, if its name ends in
// Prefix, the common prefix of a collection. An empty id is an error and
// never means "all". Names that start with Local belong to a zone's own
// store, those that start with Cached to a host's, and the rest to the global one.
//
// No id can produce another object's key or prefix. An id is UTF-8 text without
// control characters, ':' or '/', and does not end in '.'. The few arguments
// that are paths are such ids joined by '/'. Anything else is [ErrInvalid].
//
// Keys with slashes start with their depth, so the prefix of a directory finds its
// children and nothing deeper.
package kvkey
