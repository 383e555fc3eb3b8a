package peers

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestFormatTable(t *testing.T) {
	peer, baetyl := Timing{"peer", 1000}, Timing{baetylName, 9000}
	lines := strings.Split(FormatTable([]Row{
		{Operation: "A", Input: "met", Time: 200, Best: peer, Baetyl: baetyl, Target: 5, Allocs: 10, MaxAllocs: 10},
		{Operation: "B", Input: "10", Size: 10, Time: 1234, Allocs: 99},
		{Operation: "A", Input: "slow", Time: 3448, Best: peer, Target: 0.3},
		{Operation: "A", Input: "Baetyl", Time: 201, Best: peer, Baetyl: baetyl, BaetylTarget: 45},
		{Operation: "B", Input: "100", Size: 100, Time: 14_808, Allocs: 11, MaxAllocs: 10},
	}), "\n")
	assert.Equal(t, []string{
		"| A | met | 200 ns | peer | 1 µs | 5.0x (target 5x) | 45.0x |  | 10 (limit 10) |",
		"| A | slow | 3.45 µs | peer | 1 µs | 0.29x (target 0.3x) **MISS** |  |  | 0 |",
		"| A | Baetyl | 201 ns | peer | 1 µs | 4.9x | 44.7x (target 45x) **MISS** |  | 0 |",
		"| B | 10 | 1.23 µs |  |  |  |  |  | 99 |",
		"| B | 100 | 14.8 µs |  |  |  |  | 12.0x | 11 (limit 10) **MISS** |",
		"", "3 of 5 rows miss a target.", "",
	}, lines[2:])
}

func TestFormatSummary(t *testing.T) {
	assert.Empty(t, FormatSummary([]Row{{Operation: "no headline"}}))
	h := headlines[0]
	lines := strings.Split(FormatSummary([]Row{
		{Operation: h.operation, Input: "other", Time: 100, Best: Timing{"other peer", 50}},
		{Operation: h.operation, Input: h.input, Time: 100, Best: Timing{"peer", 300}, Baetyl: Timing{baetylName, 900}},
	}), "\n")
	assert.Equal(t, []string{"| " + h.label + " | " + h.input + " | 100 ns | peer | 3.0x | 0.50x to 3.0x | 9.0x |  |", ""}, lines[2:])
}

func TestMeasureFindsBestPeerAndBaetyl(t *testing.T) {
	run := func() (int, error) { return 0, nil }
	row, err := Case{Subject: newSubject(run), Peers: []Implementation{newImplementation(baetylName, run), newImplementation("peer", run)}}.Measure(1, time.Microsecond)
	assert.NoError(t, err)
	assert.Equal(t, baetylName, row.Baetyl.Name)
	assert.NotEmpty(t, row.Best.Name)
	assert.LessOrEqual(t, row.Best.Time, row.Baetyl.Time)
}

func TestMedian(t *testing.T) {
	assert.Equal(t, time.Duration(4), computeMedian([]time.Duration{90, 2, 4}))
	assert.Equal(t, time.Duration(5), computeMedian([]time.Duration{90, 6, 2, 4}))
}
