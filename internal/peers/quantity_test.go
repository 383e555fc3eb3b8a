package peers

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fleetspec/fleetspec/types/quantity"
)

// The numbers are not negative and stay within int64: apimachinery's integers
// are wrong for some negative fractions, and wrap on overflow.
func TestQuantitiesAgreeWithApimachinery(t *testing.T) {
	suffixes := strings.Split(",n,u,m,k,M,G,T,Ki,Mi,Gi,Ti,e3,E2,e-4,e+0,K,MB,ki,mi,e, ", ",")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := fmt.Sprint(random.IntN(5000))
		if random.IntN(2) == 0 {
			text += fmt.Sprintf(".%0*d", random.IntN(12), random.IntN(1_000_000))
		}
		text += suffixes[random.IntN(len(suffixes))]

		theirs, err := resource.ParseQuantity(text)
		require.Equal(t, err == nil, quantity.Valid(text), text)
		if err != nil {
			continue
		}
		value, err := quantity.Value(text)
		require.NoError(t, err, text)
		require.Equal(t, theirs.Value(), value, text)
		milli, err := quantity.Milli(text)
		require.NoError(t, err, text)
		require.Equal(t, theirs.MilliValue(), milli, text)
	}
}
