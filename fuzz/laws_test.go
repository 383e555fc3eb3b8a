package fuzz

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// No input violates a law while package diff is correct, so this calls the checker directly.
func TestLawCheckerKeepsTheFirstViolation(t *testing.T) {
	var l lawChecker
	l.checkEqual("first", map[string]any{"a": 1}, nil)
	l.checkEqual("second", nil, nil)
	assert.ErrorContains(t, l.err, "first differ")
}
