//go:build unix

package main

import (
	"log"
	"math"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	if err := runServerIfChild(); err != nil {
		log.Fatal(err)
	}
	os.Exit(m.Run())
}

func TestEverySetupCompletesEveryScenario(t *testing.T) {
	for _, s := range listScenarios(options{useTLS: true, cpuInterval: 250 * time.Millisecond, cpuWindow: 2 * time.Second}) {
		if s.name == "idle" || s.name == "memory-10000" { // longer runs of other scenarios
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			s.config.nodeCount, s.concurrent = 10, true
			results, err := runScenario(s, setups)
			require.NoError(t, err)
			for column, setup := range setups {
				if value := results[0][column]; s.name == "push" && setup.Polls {
					assert.True(t, math.IsNaN(value), setup.Name)
				} else {
					assert.Positive(t, value, setup.Name)
				}
			}
		})
	}
}
