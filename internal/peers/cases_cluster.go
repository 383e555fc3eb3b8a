package peers

import (
	"fmt"
	"time"

	"github.com/fleetspec/fleetspec/fuzz"
	"github.com/fleetspec/fleetspec/stats"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/kvkey"
	"github.com/fleetspec/fleetspec/validate"
)

func clusterCases() []scaledCase {
	return []scaledCase{
		{"Unmarshal hosts", 20, "%d hosts", "json/v2", 0.8, func(seed uint64, n int) comparison {
			return newDecodeComparison(generateHosts(seed, n), unmarshalV2)
		}},
		{"Sync unchanged hosts", 20, "%d hosts", noPeer, 0, func(seed uint64, n int) comparison {
			stored, reported := generateHosts(seed, n), generateHosts(seed, n)
			return newTiming(func() (changed bool, _ error) {
				for i, h := range reported.Items {
					changed = stored.Items[i].Sync(h) || changed
				}
				return changed, nil
			})
		}},
		{"Validate hosts", 20, "%d hosts", noPeer, 0, func(seed uint64, n int) comparison {
			hosts := generateHosts(seed, n)
			return newTiming(func() (none struct{}, err error) {
				for i := 0; i < n && err == nil; i++ {
					err = validate.Struct(hosts.Items[i])
				}
				return none, err
			})
		}},
		{"Host keys", 20, "%d hosts", baseline + "unchecked Sprintf", 0, newHostKeyComparison},
		{"Query an hour", 10, "%d series", noPeer, 0, func(seed uint64, n int) comparison {
			feed, query := generateHourFeed(seed, n), stats.Query{Cycle: 60, Past: 3600}
			for _, s := range feed.Items {
				query.Items = append(query.Items, &stats.QueryItem{Name: s.Name})
			}
			return newTiming(func() ([]stats.Result, error) { return feed.Run(query, sampleTime(samplesInHour)) })
		}},
		{"Merge an hour", 10, "%d series", noPeer, 0, func(seed uint64, n int) comparison {
			dst, src := generateHourFeed(seed, n), generateHourFeed(seed+1, n)
			return newTiming(func() (*stats.Feed, error) { return dst, dst.Merge(src) })
		}},
	}
}

func generateHosts(seed uint64, n int) *host.List {
	g := fuzz.New(int64(seed), fuzz.Valid)
	return &host.List{Items: generateList(n, func(int) *host.Host { return fuzz.Value[*host.Host](g) })}
}

func newHostKeyComparison(seed uint64, n int) comparison {
	r, zone := newRandom(seed), "east-1"
	ids, keys := generateList(n, func(int) string { return fmt.Sprintf("%016x", r.Uint64()) }), make([]string, n)
	return newComparison(
		func() (_ []string, err error) {
			for i := 0; i < n && err == nil; i++ {
				keys[i], err = kvkey.Host(zone, ids[i])
			}
			return keys, err
		},
		func() ([]string, error) {
			for i, id := range ids {
				keys[i] = fmt.Sprintf("5/ing/sys/host/%s/%s", zone, id)
			}
			return keys, nil
		})
}

const samplesInHour = int(time.Hour / sampleCycle)

func generateHourFeed(seed uint64, series int) *stats.Feed {
	r, feed := newRandom(seed), stats.NewFeed(sampleCycle)
	for i := range series {
		name := fmt.Sprintf("metric/%04d", i)
		for k := range samplesInHour {
			panicOnError(feed.Set(name, sampleTime(k), r.Int64N(1e6)))
		}
	}
	return feed
}
