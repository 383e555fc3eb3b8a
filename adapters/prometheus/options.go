package prometheus

import (
	"cmp"
	"log/slog"
	"time"
)

// The defaults of [Options].
const (
	DefaultTimeout   = 3 * time.Second
	DefaultMaxValues = 500
)

// Options limits a collector. The zero value selects the defaults, as does a negative number.
type Options struct {
	// Timeout limits how long a scrape waits for a store or a GPU driver. Keep it below
	// Prometheus' scrape_timeout. The default is DefaultTimeout.
	Timeout time.Duration
	// MaxValues limits the versions, applications, devices or series names that a scrape
	// has labels for. The collector's "omitted" gauge counts the rest. The default is
	// DefaultMaxValues.
	MaxValues int
	// Logger gets the cause of a failed read. The default is slog.Default.
	Logger *slog.Logger
}

func (o Options) getTimeout() time.Duration { return cmp.Or(max(o.Timeout, 0), DefaultTimeout) }
func (o Options) getMaxValues() int         { return cmp.Or(max(o.MaxValues, 0), DefaultMaxValues) }
func (o Options) getLogger() *slog.Logger   { return cmp.Or(o.Logger, slog.Default()) }
