package peers

import (
	"errors"
	"flag"
	"fmt"
	"iter"
	"os"

	"github.com/fleetspec/fleetspec/fuzz/workload"
)

// A Source selects the workloads: those in the directory Dir if it is set, or else the generator.
type Source struct {
	Dir   string
	Seed  uint64
	Scale int
}

// RegisterFlags sets s to the defaults and lets flags change it.
func (s *Source) RegisterFlags(flags *flag.FlagSet) {
	flags.StringVar(&s.Dir, "dir", "", "load NAME.report.json, NAME.next-report.json and NAME.desire.json from this `directory` instead of generating them")
	flags.Uint64Var(&s.Seed, "seed", 1, "seed of the generated workloads")
	flags.IntVar(&s.Scale, "scale", 1, "make the generated workloads this many times larger")
}

// String describes the workloads, for a table's caption.
func (s Source) String() string {
	if s.Dir != "" {
		return "workloads from " + s.Dir
	}
	return fmt.Sprintf("generated workloads (seed %d, scale %d)", s.Seed, s.Scale)
}

// Cases returns [Cases] of the source's workloads.
func (s Source) Cases() (iter.Seq2[Case, error], error) {
	if s.Dir == "" {
		if s.Scale < 1 {
			return nil, errors.New("the scale must be at least 1")
		}
		return Cases(s.Seed, workload.Standard(s.Seed, s.Scale)), nil
	}
	workloads, err := workload.Load(os.DirFS(s.Dir))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Dir, err)
	}
	return Cases(s.Seed, workloads), nil
}
