// Package stats keeps integer samples in time buckets, in the wire format of
// InnerStack's inapi.
//
// An agent records into a [Feed], directly or with a [Sampler]. A server merges
// the agents' feeds into its own with [Feed.Merge], or stores samples in the
// pages of an [Index], and answers a [Query] from either.
//
// Times are whole Unix seconds. A bucket is identified by its end time, holds the seconds
// after the previous end up to its own, and is the same in every time zone.
//
// Reads modify nothing and may run concurrently; a write requires exclusive access. A write that
// returns an error has changed no exported field.
//
// The exported fields hold all data. Unexported fields are caches, and the record of recent writes
// that [Feed.Set] and [Feed.ReadSince] use: a decoded or deep-copied value returns the same results by
// scanning, until it is written to or [Feed.Normalize] is called. Call that too after changing a name
// or a time in place.
package stats
