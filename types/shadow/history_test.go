package shadow_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// storeDesire writes desire as a Store does, and returns the shadow as a Store reads it.
func storeDesire(t *testing.T, s shadow.Shadow, desire string) shadow.Shadow {
	_, err := s.Apply(func(s *shadow.Shadow) error {
		_, err := s.Desired.Replace([]byte(desire))
		return err
	})
	require.NoError(t, err)
	s, err = shadow.Unmarshal(shadow.Marshal(s))
	require.NoError(t, err)
	return s
}

func TestHistoryAndRevert(t *testing.T) {
	formatDesire := func(n int) string {
		return fmt.Sprintf(`{"apps":[{"name":"a","version":"%d"}],"n":%s}`, n, []string{"null", "1"}[n/3%2])
	}
	s := storeDesire(t, shadow.Shadow{}, formatDesire(1))
	_, err := s.Revert()
	require.ErrorIs(t, err, shadow.ErrNoHistory)
	for n := 2; n <= 20; n++ {
		s = storeDesire(t, s, formatDesire(n))
	}
	past, err := s.History()
	require.NoError(t, err)
	require.Len(t, past, shadow.MaxHistory)
	for i, desire := range past {
		assert.EqualValues(t, 19-i, desire.Revision)
		assert.JSONEq(t, formatDesire(19-i), desire.Document.String())
	}
	assert.JSONEq(t, `[{"op":"replace","path":"/apps/0/version","value":"20"}]`, string(past[0].Changes))

	for _, expected := range []int{19, 20} {
		_, err = s.Apply(func(s *shadow.Shadow) error {
			_, err := s.Revert()
			return err
		})
		require.NoError(t, err)
		assert.JSONEq(t, formatDesire(expected), string(s.Desired.JSON()))
	}
	assert.EqualValues(t, 22, s.Desired.Revision())
}

func TestHistoryIsBoundedInBytes(t *testing.T) {
	for size, expectedCount := range map[int]int{20_000: 3, 500_000: 1, 1_000_000: 0} {
		var s shadow.Shadow
		for _, letter := range "abcde" {
			s = storeDesire(t, s, `{"a":"`+strings.Repeat(string(letter), size)+`"}`)
		}
		past, err := s.History()
		require.NoError(t, err)
		assert.Len(t, past, expectedCount, size)
	}
}
