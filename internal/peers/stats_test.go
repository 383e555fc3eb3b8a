package peers

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sysinner/incore/inapi"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"

	"github.com/fleetspec/fleetspec/stats"
)

// A protobufFeed is a feed that the protobuf library encodes by its struct tags.
type protobufFeed stats.Feed

func (f *protobufFeed) Reset()         { *f = protobufFeed{} }
func (f *protobufFeed) String() string { return f.Kind }
func (*protobufFeed) ProtoMessage()    {}

func TestInapiIgnoresAddedStatsFields(t *testing.T) {
	agent, server := stats.NewFeed(sampleCycle), stats.NewFeed(time.Minute)
	for k := range 20 {
		require.NoError(t, agent.Add("amount", sampleTime(k/2), 5))
		require.NoError(t, agent.Set("gauge", sampleTime(k/2), int64(k)))
	}
	require.NoError(t, server.Merge(agent))
	for _, feed := range []*stats.Feed{agent, server} {
		var fromJSON, fromProtobuf inapi.PbStatsSampleFeed
		data, err := json.Marshal(feed)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &fromJSON))
		data, err = proto.Marshal(protoadapt.MessageV2Of((*protobufFeed)(feed)))
		require.NoError(t, err)
		require.NoError(t, proto.Unmarshal(data, protoadapt.MessageV2Of(&fromProtobuf)))
		for _, name := range []string{"amount", "gauge"} {
			assert.Equal(t, subjectFeed{feed}.listPoints(name), inapiFeed{&fromJSON}.listPoints(name))
			assert.Equal(t, subjectFeed{feed}.listPoints(name), inapiFeed{&fromProtobuf}.listPoints(name))
		}
	}
}
