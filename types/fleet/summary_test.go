package fleet_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/shadow"
)

var now = time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC)

func newStore(t *testing.T) shadow.Store {
	const v1, v2 = `{"apps":[{"name":"a","version":"1"}],"cores":4}`, `{"apps":[{"name":"a","version":"2"}],"cores":8.0}`
	store := new(shadow.MemoryStore)
	for _, node := range []struct {
		key, zone, report string
		age               time.Duration
		ack               shadow.Ack
		reportError       string
	}{
		{"applied", "east", v2, time.Second, shadow.Ack{Revision: 1}, ""},
		{"diverged", "east", v1, time.Second, shadow.Ack{Revision: 1}, ""},
		{"failed", "west", v1, time.Hour, shadow.Ack{Revision: 1, Failure: "disk full"}, ""},
		{"new", "west", `{}`, 0, shadow.Ack{}, ""},
		{"odd", "west", `{"apps":[null,{"name":1},{"name":"\u0062"},{"name":"b"}],"sysapps":7}`, time.Second, shadow.Ack{}, ""},
		{"silent", "west", v2, time.Second, shadow.Ack{Revision: 1}, "too large"},
	} {
		_, err := store.Update(t.Context(), node.key, func(s *shadow.Shadow) (err error) {
			_, desireErr := s.Desired.Replace([]byte(`{"apps":[{"name":"a","version":"2"}]}`))
			_, reportErr := s.Reported.Replace([]byte(node.report))
			if node.age > 0 {
				s.Touch(now.Add(-node.age))
			}
			s.Ack, s.ReportError = node.ack, node.reportError
			s.Labels, err = labels.ParseSet("zone=" + node.zone)
			return errors.Join(desireErr, reportErr, err)
		})
		require.NoError(t, err)
	}
	return store
}

func TestSummarize(t *testing.T) {
	summary, err := fleet.Summarize(newStore(t).List(t.Context(), ""), now, 0)
	require.NoError(t, err)
	assert.Equal(t, []int{6, 2}, []int{summary.NodeCount, summary.OfflineCount})
	assert.EqualValues(t, map[shadow.Status]int{shadow.Applied: 2, shadow.Diverged: 1, shadow.Failed: 1, shadow.Unacknowledged: 2}, summary.Statuses)
	assert.Equal(t, []fleet.VersionCount{{Name: "a", Version: "1", NodeCount: 2}, {Name: "a", Version: "2", NodeCount: 2}, {Name: "b", NodeCount: 1}}, summary.Versions)
	var problems [][]string
	for _, node := range summary.Problems {
		problems = append(problems, append([]string{node.Key, node.Reason}, node.Differences...))
	}
	assert.Equal(t, [][]string{
		{"diverged", "applied, but the report differs from the desire", "/apps/name=a/version"},
		{"failed", "offline for 1h0m0s; apply failed: disk full", "/apps/name=a/version"},
		{"new", "never in contact", "/apps"},
		{"silent", "report missing: too large"},
	}, problems)
}

func TestFilters(t *testing.T) {
	all := newStore(t).List(t.Context(), "")
	east, err := labels.ParseSelector("zone=east")
	require.NoError(t, err)
	listKeys := func(entries fleet.Entries) (keys []string) {
		for entry, err := range entries {
			require.NoError(t, err)
			keys = append(keys, entry.Key)
		}
		return keys
	}
	assert.Equal(t, []string{"applied", "diverged"}, listKeys(fleet.WithLabels(all, east)))
	assert.Equal(t, []string{"applied", "silent"}, listKeys(fleet.WithReported(all, "/cores", 8)))
	assert.Equal(t, []string{"diverged"}, listKeys(fleet.WithReported(fleet.WithLabels(all, east), "/apps/0/version", "1")))

	_, err = fleet.Summarize(fleet.WithReported(all, "cores", 8), now, 0)
	assert.ErrorContains(t, err, "not a JSON Pointer")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = fleet.Summarize(fleet.WithLabels(newStore(t).List(ctx, ""), east), now, 0)
	assert.ErrorIs(t, err, context.Canceled)
}
