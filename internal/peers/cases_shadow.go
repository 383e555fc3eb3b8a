package peers

import (
	"encoding/json"
	"errors"
	"fmt"

	evanphx "github.com/evanphx/json-patch/v5"

	"github.com/fleetspec/fleetspec/types/shadow"
)

func shadowCases() []scaledCase {
	return []scaledCase{
		newMediumCase("Client.Report and handler, in process", noPeer, newClientTiming),
		newMediumCase("Shadow write", "evanphx", func(in input) comparison {
			stored := newShadow(in.report, in.desire).Reported
			return newComparison(
				func() (json.RawMessage, error) {
					state := stored
					_, err := state.Patch(in.update.raw)
					return state.JSON(), err
				},
				func() (json.RawMessage, error) { return evanphx.MergePatch(in.report.raw, in.update.raw) })
		}),
		newMediumCase("Shadow.Differences, converged", noPeer, func(in input) comparison {
			s := newShadow(in.report, deriveSyncedDesire(in, in.report))
			return newTiming(func() ([]string, error) { return s.Differences(), nil })
		}),
		newMediumCase("Shadow.Differences, diverged", noPeer, func(in input) comparison {
			s := newShadow(in.report, in.desire)
			return newTiming(func() ([]string, error) { return s.Differences(), nil })
		}),
		newMediumCase("Desire write with history", noPeer, func(in input) comparison {
			s := newShadow(in.report, in.desire)
			return newTiming(func() (shadow.Parts, error) { return writeNextDesire(&s) })
		}),
		newMediumCase("Shadow.History, 8 revisions", noPeer, func(in input) comparison {
			s := newShadow(in.report, in.desire)
			for range shadow.MaxHistory {
				must(writeNextDesire(&s))
			}
			return newTiming(s.History)
		}),
		newMediumCase("Marshal and unmarshal a shadow", noPeer, func(in input) comparison {
			s := newShadow(in.report, in.desire)
			return newTiming(func() (shadow.Shadow, error) { return shadow.Unmarshal(shadow.Marshal(s)) })
		}),
	}
}

func newShadow(report, desire document) (s shadow.Shadow) {
	_, reportErr := s.Reported.Replace(report.raw)
	_, desireErr := s.Desired.Replace(desire.raw)
	panicOnError(errors.Join(reportErr, desireErr))
	return s
}

// writeNextDesire changes one property, as a Store's Update does.
func writeNextDesire(s *shadow.Shadow) (shadow.Parts, error) {
	return s.Apply(func(s *shadow.Shadow) error {
		_, err := s.Desired.Patch(fmt.Appendf(nil, `{"nodeprops":{"generation":"%d"}}`, s.Desired.Revision()))
		return err
	})
}
