package httpsync_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
)

// Client.Run wrote testdata/state-format1.json, which must never be edited.
func TestStateFileFormat1Opens(t *testing.T) {
	reply, ack, err := httpsync.ReadStateFile("testdata/state-format1.json")
	require.NoError(t, err)
	assert.Equal(t, []types.AppInfo{{Name: "web", Version: "3"}}, reply.Desire.AppInfos(false))
	assert.Equal(t, "<süd>", reply.Desire["note"])
	assert.EqualValues(t, 1, reply.Revision)
	assert.Equal(t, reply.Ack(errors.New("disk <full>")), ack)

	f := newFixture(t, `{"apps":[{"name":"web","version":"3"}], "note":"<süd>"}`)
	requireReport(t, newInProcessClient(t, f), types.Report{}, ack)
	assert.Equal(t, ack.Ack, f.getShadow().Ack, "the saved digest still identifies the desire")
}
