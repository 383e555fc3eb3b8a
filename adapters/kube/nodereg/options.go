package nodereg

import (
	"cmp"
	"log/slog"

	"k8s.io/utils/clock"
)

// DefaultPrefix starts the key of every attribute label, as in Kubernetes-Mesos.
const DefaultPrefix = "k8s.mesosphere.io/attribute-"

const defaultWorkers = 4

// An Option changes a default. A function ignores those that do not apply to it, so one
// list can serve every call.
type Option func(*settings)

// WithPrefix replaces [DefaultPrefix], unless prefix is empty. Labels under it are
// removed when a host no longer has them, so no other writer may use it.
func WithPrefix(prefix string) Option { return func(s *settings) { s.prefix = prefix } }

// WithClock sets the clock for the heartbeat times and the ticker of a [StatusUpdater]. Timeouts
// and retry delays always use real time.
func WithClock(c clock.WithTicker) Option { return func(s *settings) { s.clock = c } }

// WithLogger sets the logger for background errors. The default is [slog.Default].
func WithLogger(l *slog.Logger) Option { return func(s *settings) { s.logger = l } }

// WithWorkers sets how many nodes are written at once. Below one it is the default, 4.
func WithWorkers(n int) Option { return func(s *settings) { s.workers = n } }

type settings struct {
	prefix  string
	clock   clock.WithTicker
	logger  *slog.Logger
	workers int
}

func newSettings(opts []Option) settings {
	var s settings
	for _, opt := range opts {
		if opt != nil {
			opt(&s)
		}
	}
	s.prefix = cmp.Or(s.prefix, DefaultPrefix)
	s.logger = cmp.Or(s.logger, slog.Default())
	s.workers = cmp.Or(max(s.workers, 0), defaultWorkers)
	if s.clock == nil {
		s.clock = clock.RealClock{}
	}
	return s
}
