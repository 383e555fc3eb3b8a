package httpsync

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/fleetspec/fleetspec/types"
)

// The defaults of a Loop.
const (
	DefaultInterval   = 20 * time.Second
	DefaultMaxBackoff = 5 * time.Minute
	DefaultMaxWait    = 25 * time.Second
)

// Loop holds the callbacks and intervals of [Client.Run]. Report and Apply are required. The
// callbacks run one at a time, on the goroutine that called Run, unless ConcurrentReport is set.
type Loop struct {
	// Report returns the node's whole state. The server is told that it failed, but not
	// the text of its error.
	Report func(context.Context) (types.Report, error)
	// Apply brings the node to a desire; see [Reply]. It gets the same desire again, with
	// exponential backoff, for as long as it fails or the report differs. The text of its
	// error goes to the server, as the reason in a failed acknowledgement.
	Apply func(context.Context, types.Desire) error
	// OnError is called for each failure. The default logs it to slog.Default.
	OnError func(error)
	// Interval is the delay between reports, with 10% jitter. The default is
	// DefaultInterval.
	Interval time.Duration
	// MaxBackoff limits the delay, which doubles with each consecutive failed report, and
	// with each attempt at one desire. The default is DefaultMaxBackoff, and it is never
	// less than Interval.
	MaxBackoff time.Duration
	// MaxWait limits how long the server holds one request. Keep it below the timeouts of
	// proxies. The default is DefaultMaxWait.
	MaxWait time.Duration
	// ConcurrentReport lets another goroutine call Report while Apply runs. Otherwise
	// the last report is repeated during that time.
	ConcurrentReport bool
	// StateFile is the path of a file that keeps the last desire and acknowledgement
	// across restarts. The default is none.
	StateFile string
}

// Run reports at once and then at intervals until ctx ends, and returns its error. Between
// reports a [Handler] holds the request, and answers as soon as the desire changes.
// A new acknowledgement is sent without waiting for the interval.
func (c *Client) Run(ctx context.Context, loop Loop) error {
	if loop.Report == nil || loop.Apply == nil {
		return errors.New("Loop.Report and Loop.Apply are required")
	}
	a := agent{client: c, loop: loop}
	a.restoreState(ctx)
	for ctx.Err() == nil {
		sleepUntil(ctx, a.runRound(ctx))
	}
	return ctx.Err()
}

func (l Loop) buildReport(ctx context.Context) encodedReport {
	report, err := l.Report(ctx)
	if err != nil {
		return encodedReport{reason: "building the report: the agent's Report callback failed", err: fmt.Errorf("building the report: %w", err)}
	}
	return encodeReport(report)
}

func (l Loop) reportError(ctx context.Context, err error) {
	switch {
	case err == nil || ctx.Err() != nil:
	case l.OnError != nil:
		l.OnError(err)
	default:
		slog.WarnContext(ctx, "sync failed", "error", err)
	}
}

// computeDelay spreads retries over half their range, since an outage fails a whole fleet
// at the same moment.
func (l Loop) computeDelay(failures int) time.Duration {
	const maxDelay = 1 << 61 // doubling cannot overflow
	wait := min(positiveOr(l.Interval, DefaultInterval), maxDelay)
	if failures == 0 {
		return wait - wait/10 + rand.N(wait/5+1)
	}
	limit := min(max(positiveOr(l.MaxBackoff, DefaultMaxBackoff), wait), maxDelay)
	for ; failures > 0 && wait < limit; failures-- {
		wait = min(2*wait, limit)
	}
	return wait - rand.N(wait/2+1)
}
