package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBothScenarios(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(&out))
	healthy, failing, _ := strings.Cut(out.String(), "\n\n")
	assert.Regexp(t, `(?s)north \[#{12}\] 100%.*v2 is active.*only v2 is left`, healthy)
	assert.Regexp(t, `(?s)v2 is aborted: bad health in east.*only v1 is left`, failing)
	assert.NotContains(t, failing, "north [#")
}
