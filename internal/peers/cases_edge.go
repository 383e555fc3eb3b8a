package peers

import (
	"encoding/json"
	"errors"
	"time"

	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"

	"github.com/fleetspec/fleetspec/types"
)

// edgeCases are what a Baetyl server does with a node.
func edgeCases(in input) []Case {
	ourNode := &types.Node{Name: "node", Report: in.report.decoded, Desire: in.desire.decoded}
	theirNode := &baetyl.Node{Name: "node", Report: in.report.clone(), Desire: in.desire.decoded}
	message := []byte(`{"kind":"report","meta":{"name":"node"},"content":` + string(in.next.raw) + `}`)
	ourReport, theirReport := types.Report(in.report.clone()), baetyl.Report(in.report.clone())
	return []Case{
		{
			Operation: "View", Target: 6,
			Subject: newSubject(func() (*types.NodeView, error) { return ourNode.View(time.Minute) }),
			Peers:   []Implementation{newImplementation(baetylName, func() (*baetyl.NodeView, error) { return theirNode.View(time.Minute) })},
		},
		{
			Operation: "Handle a message", Target: 3,
			Subject: newSubject(func() (json.RawMessage, error) {
				var msg types.Message
				var report types.Report
				err := errors.Join(types.Unmarshal(message, &msg), msg.Content.Unmarshal(&report), ourReport.Merge(report))
				delta, diffErr := ourNode.Desire.DiffWithNil(ourReport)
				reply, encodeErr := json.Marshal(types.Message{Kind: types.MessageDelta, Content: types.LazyValue{Value: delta}})
				return reply, errors.Join(err, diffErr, encodeErr)
			}),
			Peers: []Implementation{newImplementation(baetylName, func() (json.RawMessage, error) {
				var msg baetyl.Message
				var report baetyl.Report
				err := errors.Join(json.Unmarshal(message, &msg), msg.Content.Unmarshal(&report), theirReport.Merge(report))
				delta, diffErr := theirNode.Desire.DiffWithNil(theirReport)
				reply, encodeErr := json.Marshal(baetyl.Message{Kind: baetyl.MessageDelta, Content: baetyl.LazyValue{Value: delta}})
				return reply, errors.Join(err, diffErr, encodeErr)
			})},
		},
	}
}
