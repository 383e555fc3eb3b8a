package fuzz

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fleetspec/fleetspec/stats"
)

// CheckStatsLaws plays a scenario of valid samples, at most [stats.MaxPoints] for each name, with
// codec as the wire format and as the server's storage. It returns an error, with the seed, unless:
//
//   - no clock blocks a series: only a Set before the newest bucket is rejected, and never two in a
//     row while the clock advances;
//   - the feed holds exactly the accepted samples, so no stray time removes history;
//   - ReadSince returns every changed bucket, after failed sends too, and nothing without a write;
//   - every query on the agent's feed agrees with a naive model, in which Delta counts no increase
//     from before its range;
//   - so does every query on the server's feed, with the sent feeds cut into pieces, repeated and
//     shuffled, and the server saved and loaded between them;
//   - Trim removes exactly the buckets before its cutoff.
func CheckStatsLaws(scenario StatsScenario, codec Codec) error {
	return checkStatsLaws(scenario, codec, newStatsOperations())
}

// statsOperations is the code under test.
type statsOperations struct {
	set, add  func(*stats.Feed, string, time.Time, int64) error
	merge     func(dst, src *stats.Feed) error
	run       func(*stats.Feed, stats.Query, time.Time) ([]stats.Result, error)
	readSince func(*stats.Feed, stats.Cursor) (*stats.Feed, stats.Cursor)
	trim      func(*stats.Feed, time.Time)
}

func newStatsOperations() statsOperations {
	return statsOperations{
		set: (*stats.Feed).Set, add: (*stats.Feed).Add, merge: (*stats.Feed).Merge,
		run: (*stats.Feed).Run, readSince: (*stats.Feed).ReadSince, trim: (*stats.Feed).Trim,
	}
}

type statsChecker struct {
	statsOperations
	scenario      StatsScenario
	codec         Codec
	random        *rand.Rand
	agent, server *stats.Feed
	models        map[string]*seriesModel
	rejectedAt    map[string]int64 // the time of the previous Set, if it was rejected
	cursor        stats.Cursor
	sent          []*stats.Feed
}

func checkStatsLaws(scenario StatsScenario, codec Codec, operations statsOperations) error {
	if len(scenario.Samples) == 0 {
		return errors.New("the stats scenario has no samples")
	}
	c := statsChecker{
		statsOperations: operations, scenario: scenario, codec: codec, random: rand.New(rand.NewPCG(scenario.Seed, 1)),
		agent: stats.NewFeed(scenario.AgentCycle), server: stats.NewFeed(scenario.ServerCycle),
		models: map[string]*seriesModel{}, rejectedAt: map[string]int64{},
	}
	for _, check := range []func() error{c.checkRecording, c.checkCursor, c.deliverPieces, c.checkQueries, c.checkTrim} {
		if err := check(); err != nil {
			return fmt.Errorf("stats laws, seed %d: %w", scenario.Seed, err)
		}
	}
	return nil
}

func (c *statsChecker) checkRecording() error {
	for i, sample := range c.scenario.Samples {
		if err := c.record(sample); err != nil {
			return fmt.Errorf("sample %d: %w", i, err)
		}
		if c.random.IntN(8) == 0 || i == len(c.scenario.Samples)-1 {
			changes, next := c.readSince(c.agent, c.cursor)
			if c.random.IntN(3) > 0 || i == len(c.scenario.Samples)-1 { // otherwise the send failed
				c.sent, c.cursor = append(c.sent, changes), next
			}
		}
	}
	return c.comparePoints("the agent's feed", c.agent)
}

func (c *statsChecker) record(sample StatsSample) error {
	m := c.models[sample.Name]
	if m == nil {
		m = &seriesModel{values: map[uint32]int64{}}
		c.models[sample.Name] = m
	}
	at, cycle := sample.At.Unix(), int64(c.agent.Cycle)
	end := uint32((at + cycle - 1) / cycle * cycle)
	if sample.Add {
		m.values[end] += sample.Value
		m.isSum = true
		return c.add(c.agent, sample.Name, sample.At, sample.Value)
	}
	err := c.set(c.agent, sample.Name, sample.At, sample.Value)
	if err == nil {
		m.values[end] = sample.Value
		delete(c.rejectedAt, sample.Name)
		return nil
	}
	hasLater := slices.ContainsFunc(slices.Collect(maps.Keys(m.values)), func(t uint32) bool { return t > end })
	if previous, ok := c.rejectedAt[sample.Name]; !errors.Is(err, stats.ErrLate) || !hasLater || ok && previous < at {
		return fmt.Errorf("the series is blocked: %w", err)
	}
	c.rejectedAt[sample.Name] = at
	return nil
}

// comparePoints compares the models with the points of feeds, of which later ones take precedence.
func (c *statsChecker) comparePoints(subject string, feeds ...*stats.Feed) error {
	for _, name := range slices.Sorted(maps.Keys(c.models)) {
		actual := map[uint32]int64{}
		for _, feed := range feeds {
			if s := feed.Get(name); s != nil {
				for _, p := range s.Items {
					actual[p.Time] = p.Value
				}
			}
		}
		if expected := c.models[name].values; !maps.Equal(actual, expected) {
			return fmt.Errorf("%s: series %q has the points %v, expected %v", subject, name, actual, expected)
		}
	}
	return nil
}

func (c *statsChecker) checkCursor() error {
	if changes, _ := c.readSince(c.agent, c.cursor); len(changes.Items) > 0 {
		return fmt.Errorf("ReadSince returns %d series without a write", len(changes.Items))
	}
	return c.comparePoints("the results of ReadSince", c.sent...)
}

func (c *statsChecker) deliverPieces() error {
	var pieces []*stats.Feed
	for _, feed := range c.sent {
		for _, s := range feed.Items {
			for points := range slices.Chunk(s.Items, 1+c.random.IntN(5)) {
				piece := &stats.Feed{Cycle: feed.Cycle, Items: []*stats.Series{{Name: s.Name, Kind: s.Kind, Items: points}}}
				pieces = append(pieces, slices.Repeat([]*stats.Feed{piece}, 1+c.random.IntN(2))...)
			}
		}
	}
	c.random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	for _, piece := range pieces {
		received, err := c.transcode(piece)
		if err == nil {
			err = c.merge(c.server, received)
		}
		if err == nil && c.random.IntN(len(pieces)) < 4 {
			c.server, err = c.transcode(c.server)
		}
		if err != nil {
			return fmt.Errorf("delivering a piece: %w", err)
		}
	}
	return nil
}

func (c *statsChecker) transcode(feed *stats.Feed) (*stats.Feed, error) {
	data, err := c.codec.Marshal(feed)
	if err != nil {
		return nil, err
	}
	decoded := new(stats.Feed)
	return decoded, c.codec.Unmarshal(data, decoded)
}

func (c *statsChecker) pickTime() time.Time {
	return c.scenario.Samples[c.random.IntN(len(c.scenario.Samples))].At
}

func (c *statsChecker) checkQueries() error {
	for range 4 {
		q := stats.Query{Cycle: max(c.agent.Cycle, c.server.Cycle, 60)}
		if c.random.IntN(2) == 0 {
			q.Cycle = max(q.Cycle, 3600) // a multiple of every shorter cycle
		}
		q.Past = q.Cycle * uint32(1+c.random.IntN(20))
		now := c.pickTime().Add(time.Duration(c.random.Uint32N(q.Past)) * time.Second)
		for _, name := range slices.Sorted(maps.Keys(c.models)) {
			q.Items = append(q.Items, &stats.QueryItem{Name: name, Delta: true})
			for _, a := range []stats.Aggregate{"", stats.AggregateMean, stats.AggregateMin, stats.AggregateMax, stats.AggregateSum, stats.AggregateRate} {
				q.Items = append(q.Items, &stats.QueryItem{Name: name, Aggregate: a})
			}
		}
		if err := q.Resolve(now); err != nil {
			return err
		}
		if err := c.checkQuery(c.agent, q, now); err != nil {
			return fmt.Errorf("query on the agent: %w", err)
		}
		if err := c.checkQuery(c.server, q, now); err != nil {
			return fmt.Errorf("query on the server: %w", err)
		}
	}
	return nil
}

func (c *statsChecker) checkQuery(feed *stats.Feed, q stats.Query, now time.Time) error {
	results, err := c.run(feed, q, now)
	if err != nil {
		return err
	}
	for i, item := range q.Items {
		if expected := c.models[item.Name].computeWindows(q, *item); !slices.Equal(results[i].Windows, expected) {
			return fmt.Errorf("%+v has the windows %v, expected %v", *item, results[i].Windows, expected)
		}
	}
	return nil
}

func (c *statsChecker) checkTrim() error {
	cutoff := c.pickTime()
	c.trim(c.agent, cutoff)
	for _, m := range c.models {
		maps.DeleteFunc(m.values, func(end uint32, _ int64) bool { return int64(end) < cutoff.Unix() })
	}
	return c.comparePoints("after Trim", c.agent)
}
