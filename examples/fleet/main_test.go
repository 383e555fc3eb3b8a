package main

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestConverges(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(t.Context(), &out, config{nodes: 60, offline: 0.2, loss: 0.2, timeout: time.Minute}))
	assert.Regexp(t, `(?s)Wave 1: 1%.*Wave 4: 100%.* 0 pending, [1-9]\d* offline\nThe \d+ offline nodes are back`, out.String())
	assert.Regexp(t, `60 converged, 0 pending, 0 offline\nAll 60 nodes converged on v2 .* [1-9]\d* were lost`, out.String())
}

func TestFailsUnlessAllConverge(t *testing.T) {
	var out strings.Builder
	err := run(t.Context(), &out, config{nodes: 5, loss: 1, timeout: 300 * time.Millisecond})
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.ErrorContains(t, err, "0 of 5 nodes converged")
	assert.NotContains(t, out.String(), "All 5")
}

func TestBadFlags(t *testing.T) {
	for expected, c := range map[string]config{"-nodes": {}, "-loss (2)": {nodes: 1, loss: 2}, "-timeout (-1s)": {nodes: 1, timeout: -time.Second}} {
		assert.ErrorContains(t, run(t.Context(), io.Discard, c), expected)
	}
}
