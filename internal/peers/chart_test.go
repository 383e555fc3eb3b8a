package peers

import (
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestChartShowsLowestRatiosOfBestPeerAndBaetyl(t *testing.T) {
	_, err := DrawChart([]Row{{Operation: "not charted", Time: 100, Best: Timing{"peer", 900}}})
	require.Error(t, err)

	round := headlines[0]
	svg, err := DrawChart([]Row{
		{Operation: "View", Time: 100, Best: Timing{baetylName, 400}, Baetyl: Timing{baetylName, 400}},
		{Operation: round.operation, Time: 100, Best: Timing{"slow", 900}, Baetyl: Timing{baetylName, 3000}},
		{Operation: round.operation, Time: 100, Best: Timing{"<fast>", 599}, Baetyl: Timing{baetylName, 4000}},
	})
	require.NoError(t, err)
	var drawn struct {
		Texts []string `xml:"text"`
	}
	require.NoError(t, xml.Unmarshal(svg, &drawn))
	assert.Equal(t, []string{
		round.label, "5.9x the best peer, <fast>", "30.0x Baetyl",
		"Build a node's view", "4.0x the best peer, Baetyl",
	}, drawn.Texts[1:])
}
