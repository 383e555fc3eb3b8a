package quantity_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/quantity"
)

type vector struct {
	Name, Left   string
	Expected     struct{ Value, Milli string } `json:"want"`
	ExpectsError bool                          `json:"wantError"`
}

func TestVectors(t *testing.T) {
	for _, row := range vectors.Read[vector](t, "quantities.jsonl") {
		t.Run(row.Name, func(t *testing.T) {
			value, valueErr := quantity.Value(row.Left)
			milli, milliErr := quantity.Milli(row.Left)
			if row.ExpectsError {
				assert.Error(t, valueErr)
				assert.Error(t, milliErr)
				return
			}
			require.NoError(t, valueErr)
			require.NoError(t, milliErr)
			assert.Equal(t, row.Expected.Value, strconv.FormatInt(value, 10))
			assert.Equal(t, row.Expected.Milli, strconv.FormatInt(milli, 10))
		})
	}
}

var zeros = strings.Repeat("0", 1<<20)

var edgeCases = []struct {
	text     string
	expected int64
	err      error
}{
	// Inputs that Baetyl parses incorrectly.
	{"100E", 0, quantity.ErrRange},
	{"Ki", 0, quantity.ErrSyntax},
	{".", 0, quantity.ErrSyntax},
	{"-10.5Gi", -11274289152, nil},
	{"1e-100000000", 1, nil},

	{"9223372036854775807", math.MaxInt64, nil},
	{"9223372036854775806.1", math.MaxInt64, nil},
	{"9223372036854775807.1", 0, quantity.ErrRange},
	{"-9223372036854775808", math.MinInt64, nil},
	{"-9223372036854775808.1", 0, quantity.ErrRange},
	{"18446744073709551617", 0, quantity.ErrRange},
	{"8Ei", 0, quantity.ErrRange},
	{"-8Ei", math.MinInt64, nil},
	{"16Ei", 0, quantity.ErrRange},
	{"7.999999999999999999Ei", math.MaxInt64, nil},
	{"0.0009765625Ki", 1, nil},
	{"0.00097656250000000000000001Ki", 2, nil},
	{"1000000n", 1, nil},                        // exactly one thousandth
	{"9999999999999999", 9999999999999999, nil}, // overflows in thousandths
	{"-0", 0, nil},
	{"0m", 0, nil},
	{"0e99999999999999999999999", 0, nil},
	{"1e99999999999999999999999", 0, quantity.ErrRange},
	{"-1e-99999999999999999999999", -1, nil},
	{zeros + "7", 7, nil},
	{"7." + zeros + "1", 8, nil},
	{"7" + zeros + "e-1048576", 7, nil},
	{"." + zeros + "7e1048577", 7, nil},
	{"1e", 0, quantity.ErrSyntax},
	{"1e+", 0, quantity.ErrSyntax},
	{"1e1.5", 0, quantity.ErrSyntax},
	{"1e3k", 0, quantity.ErrSyntax},
	{"1ki", 0, quantity.ErrSyntax},
	{"1.2.3", 0, quantity.ErrSyntax},
	{"+-1", 0, quantity.ErrSyntax},
	{"1\n", 0, quantity.ErrSyntax},
}

func TestEdgeCases(t *testing.T) {
	for _, tt := range edgeCases {
		actual, err := quantity.Value(tt.text)
		assert.Equal(t, tt.err, err, "%.40s", tt.text)
		assert.Equal(t, tt.expected, actual, "%.40s", tt.text)
	}
}

func TestNoAllocs(t *testing.T) {
	for _, text := range []string{"336037951n", "1.5Gi", "12e-3", "0.1234567890123456789012345Ti", "100E", "invalid"} {
		assert.Zero(t, testing.AllocsPerRun(10, func() {
			_, _ = quantity.Value(text)
			_, _ = quantity.Milli(text)
			quantity.Valid(text)
		}), text)
	}
}
