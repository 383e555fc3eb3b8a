package rollout_test

import (
	"encoding/json"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/rollout"
)

// savedRun is a state that release 0.1.0 saved, the steps that it took next, and
// its state after them. The files in testdata/format1 must never be edited.
type savedRun[Input any] struct {
	Name         string
	State, Final json.RawMessage
	Steps        []struct {
		Now    time.Time
		Input  Input
		Output json.RawMessage
	}
}

func resumeSavedRuns[State, Input, Output any](t *testing.T, file string, step func(State, time.Time, Input) (State, Output, error)) {
	runs := vectors.Read[savedRun[Input]](t, file)
	require.NotEmpty(t, runs)
	for _, run := range runs {
		t.Run(run.Name, func(t *testing.T) {
			var state State
			require.NoError(t, json.Unmarshal(run.State, &state))
			assert.Equal(t, string(run.State), marshalString(t, state))
			var differences []string
			for _, saved := range run.Steps {
				next, output, err := step(state, saved.Now, saved.Input)
				require.NoError(t, err)
				differences = append(differences, listDifferences(t, saved.Output, output)...)
				state = next
			}
			differences = append(differences, listDifferences(t, run.Final, state)...)
			assert.Equal(t, expectedDifferences[file+" "+run.Name], differences)
		})
	}
}

// addedMembers matches the paths of the members that release 0.1.0 did not write.
var addedMembers = regexp.MustCompile(`/(history|report_sequence|report_generation|cleanup_configs|active|standby|blocked_by)$`)

// expectedDifferences holds the results in which release 0.1.0 was wrong or vague.
var expectedDifferences = map[string][]string{
	"format1/controller.jsonl aborted": { // the first step after the abort
		`~ /Public/shop.example.com/1/traffic_fraction: 0.375 -> 0.5`,
		`- /Public/shop.example.com/2: {"app_name":"shop","listener":{"addr":"v3:80","name":"web"},"location":"west","traffic_fraction":0.125,"version_id":"v3"}`,
	},
	"format1/controller.jsonl promoted-stalled": {"~ /Changed/0/reason: " + stallReasonChange, "~ /rollouts/1/reason: " + stallReasonChange},
}

const stallReasonChange = `"no progress for 7m0s" -> "no progress for 7m0s in west: the version is not deployed; in east: the version is not deployed"`

func listDifferences[T any](t *testing.T, saved json.RawMessage, value T) (differences []string) {
	expected, err := diff.Decode(saved)
	require.NoError(t, err)
	actual, err := diff.Decode([]byte(marshalString(t, value)))
	require.NoError(t, err)
	changes, err := diff.Changes(expected, actual)
	require.NoError(t, err)
	for _, c := range changes {
		if c.Op != diff.Add || !addedMembers.MatchString(c.Path) {
			differences = append(differences, c.String())
		}
	}
	return differences
}

// zeroMembers matches the zero-valued members that release 0.1.0 omitted.
var zeroMembers = regexp.MustCompile(`,"(share":\{\}|\w+_at":"0001-01-01T00:00:00Z")`)

func marshalString[T any](t *testing.T, value T) string {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return zeroMembers.ReplaceAllString(string(data), "")
}

func TestFormat1ControllerResumes(t *testing.T) {
	resumeSavedRuns(t, "format1/controller.jsonl", func(c rollout.Controller, now time.Time, in rollout.ControllerInput) (rollout.Controller, rollout.ControllerOutput, error) {
		next, output := c.Step(now, in)
		return next, output, nil
	})
}

func TestFormat1DistributorResumes(t *testing.T) {
	resumeSavedRuns(t, "format1/distributor.jsonl", rollout.Distributor.Step)
}
