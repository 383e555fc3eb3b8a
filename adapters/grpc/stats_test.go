package fleetgrpc_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fleetgrpc "github.com/fleetspec/fleetspec/adapters/grpc"
	"github.com/fleetspec/fleetspec/stats"
)

func TestStatsFieldsBeyondInapiRoundTrip(t *testing.T) {
	agent, server := stats.NewFeed(10*time.Second), stats.NewFeed(time.Minute)
	for k := range int64(20) {
		require.NoError(t, agent.Add("amount", time.Unix(5*k, 0), 5))
		require.NoError(t, agent.Set("gauge", time.Unix(5*k, 0), k))
	}
	require.NoError(t, server.Merge(agent))
	for _, feed := range []*stats.Feed{agent, server} {
		decoded := must(fleetgrpc.Unmarshal[stats.Feed](must(fleetgrpc.Marshal(feed))))
		assert.JSONEq(t, string(must(json.Marshal(feed))), string(must(json.Marshal(decoded))))
	}
}
