package quantity_test

import (
	"errors"
	"math/big"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/quantity"
)

var grammar = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+))(?:([numkMGTPE]?)|([KMGTPE])i|[eE]([+-]?\d+))$`)

func computePower(base, exp int64) *big.Rat {
	p := new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(base), big.NewInt(max(exp, -exp)), nil))
	if exp < 0 {
		p.Inv(p)
	}
	return p
}

// parseReference is the reference implementation: s × factor in rational numbers.
func parseReference(s string, factor int64) (int64, error) {
	m := grammar.FindStringSubmatch(s)
	if m == nil {
		return 0, quantity.ErrSyntax
	}
	x, _ := new(big.Rat).SetString(m[1])
	x.Mul(x, big.NewRat(factor, 1))
	switch {
	case m[2] != "":
		x.Mul(x, computePower(1000, int64(strings.Index("num kMGTPE", m[2])-3)))
	case m[3] != "":
		x.Mul(x, computePower(1024, int64(strings.Index(" KMGTPE", m[3]))))
	case m[4] != "":
		// Beyond this limit a number of len(s) digits is 0, underflows or overflows.
		exp, _ := new(big.Int).SetString(m[4], 10)
		if limit := int64(len(s) + 30); exp.CmpAbs(big.NewInt(limit)) > 0 {
			exp.SetInt64(limit * int64(exp.Sign()))
		}
		x.Mul(x, computePower(10, exp.Int64()))
	}
	whole, remainder := new(big.Int).QuoRem(x.Num(), x.Denom(), new(big.Int))
	whole.Add(whole, big.NewInt(int64(remainder.Sign())))
	if !whole.IsInt64() {
		return 0, quantity.ErrRange
	}
	return whole.Int64(), nil
}

func FuzzAgainstReference(f *testing.F) {
	for _, row := range vectors.Read[vector](f, "quantities.jsonl") {
		f.Add(row.Left)
	}
	for _, tt := range edgeCases {
		if len(tt.text) < 100 {
			f.Add(tt.text)
		}
	}
	f.Fuzz(func(t *testing.T, s string) {
		if len(s) > 2000 {
			t.Skip("too long for the reference implementation")
		}
		for factor, parse := range map[int64]func(string) (int64, error){1: quantity.Value, 1000: quantity.Milli} {
			expected, expectedErr := parseReference(s, factor)
			actual, err := parse(s)
			require.Equal(t, expectedErr, err, "%q × %d", s, factor)
			require.Equal(t, expected, actual, "%q × %d", s, factor)
			require.Equal(t, !errors.Is(expectedErr, quantity.ErrSyntax), quantity.Valid(s), "%q", s)
		}
	})
}
