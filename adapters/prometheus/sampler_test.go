package prometheus_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fleetprom "github.com/fleetspec/fleetspec/adapters/prometheus"
	"github.com/fleetspec/fleetspec/stats"
)

var startTime = time.Unix(1_800_000_000, 0)

// newTestSampler returns a sampler, and a function that runs one poll of it with write as the record.
func newTestSampler(t *testing.T) (*stats.Sampler, func(write func(*stats.Feed) error)) {
	var record stats.Record
	sampler := stats.NewSampler(10*time.Second, func(context.Context) (stats.Record, error) { return record, nil })
	return sampler, func(write func(*stats.Feed) error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		record = func(feed *stats.Feed, _ time.Time) error {
			cancel()
			assert.NoError(t, write(feed))
			return nil
		}
		require.ErrorIs(t, sampler.Run(ctx, 0, nil), context.Canceled)
	}
}

func TestSamplerCollector(t *testing.T) {
	sampler, poll := newTestSampler(t)
	collector := fleetprom.NewSamplerCollector(sampler, fleetprom.Options{})
	assert.Equal(t, samples{"stats_omitted_series": 0}, scrapeCollector(t, collector))

	later := startTime.Add(20 * time.Second)
	poll(func(f *stats.Feed) error {
		return errors.Join(f.Set("ram/used", startTime, 9), f.Set("ram/used", later, 7), f.Add("requests", startTime, 5), f.Add("requests", later, 6))
	})
	expected := samples{
		"stats_value{series=ram/used}":                         7,
		"stats_added_total{series=requests}":                   11,
		"stats_last_bucket_timestamp_seconds{series=ram/used}": float64(later.Unix()),
		"stats_last_bucket_timestamp_seconds{series=requests}": float64(later.Unix()),
		"stats_omitted_series":                                 0,
	}
	for range 2 {
		assert.Equal(t, expected, scrapeCollector(t, collector))
	}

	poll(func(f *stats.Feed) error { f.Trim(later.Add(time.Hour)); return nil })
	assert.Equal(t, samples{"stats_omitted_series": 0}, scrapeCollector(t, collector))
}

func TestSamplerCollectorFollowsACorrectedClock(t *testing.T) {
	sampler, poll := newTestSampler(t)
	collector := fleetprom.NewSamplerCollector(sampler, fleetprom.Options{})
	for value, at := range []time.Time{startTime, startTime.AddDate(1, 0, 0), startTime.Add(time.Minute), startTime.Add(2 * time.Minute)} {
		poll(func(f *stats.Feed) error { return f.Set("level", at, int64(value)) })
		assert.Equal(t, samples{"stats_value{series=level}": float64(value)}, scrapeCollector(t, collector).filterByPrefix("stats_value"))
	}
}

func TestCounterIsTheSumOfAllAmounts(t *testing.T) {
	sampler, poll := newTestSampler(t)
	server := httptest.NewServer(newMetricsHandler(fleetprom.NewSamplerCollector(sampler, fleetprom.Options{})))
	defer server.Close()
	random, now, expected := rand.New(rand.NewPCG(1, 2)), startTime, int64(0)
	for round := range 200 {
		poll(func(f *stats.Feed) (err error) {
			if round < 50 { // later rounds exceed stats.MaxPoints
				f.Trim(now.Add(-time.Minute))
			}
			for range 1 + random.IntN(100) {
				now = now.Add(time.Duration(random.IntN(20)) * time.Second)
				amount, delay := random.Int64N(100), time.Duration(random.IntN(30))*time.Second
				expected += amount
				err = errors.Join(err, f.Add("requests", now.Add(-delay), amount))
			}
			return err
		})
		require.EqualValues(t, expected, parseScrape(t, readBody(t, server))["stats_added_total{series=requests}"], "round %d", round)
	}
}

func TestSamplerCollectorLimitsNames(t *testing.T) {
	sampler, poll := newTestSampler(t)
	collector := fleetprom.NewSamplerCollector(sampler, fleetprom.Options{MaxValues: 10})
	for round, expectedCount := range []int{10, 0} { // the first names still hold the slots
		poll(func(f *stats.Feed) (err error) {
			f.Trim(startTime.Add(time.Hour))
			for i := range 25 {
				err = errors.Join(err, f.Set(fmt.Sprint(round, i, unusualValues[0], unusualValues[len(unusualValues)-1][:130]), startTime, 1))
			}
			return err
		})
		scraped := scrapeCollector(t, collector)
		assert.Len(t, scraped.filterByPrefix("stats_value"), expectedCount)
		assert.EqualValues(t, 25-expectedCount, scraped["stats_omitted_series"])
	}
}
