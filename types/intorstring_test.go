package types_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/types"
)

func TestIntValue(t *testing.T) {
	for value, expected := range map[types.IntOrString]int{
		types.FromInt32(80): 80, types.FromString("8080"): 8080, types.FromString("http"): 0, {IntVal: 1, StrVal: "2"}: 1,
	} {
		assert.Equal(t, expected, value.IntValue())
	}
}
