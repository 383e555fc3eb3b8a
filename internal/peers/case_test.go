package peers

import (
	"encoding/json"
	"errors"
	"flag"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// source gives the tests and benchmarks cmd/bench's -dir, -seed and -scale.
var source Source

func init() { source.RegisterFlags(flag.CommandLine) }

func TestPeerResultsAreEqual(t *testing.T) {
	cases, err := source.Cases()
	require.NoError(t, err)
	names := map[string]bool{}
	for c, err := range cases {
		require.NoError(t, err)
		assert.False(t, names[c.Name()], "repeated case %s", c.Name())
		names[c.Name()] = true
		t.Run(c.Name(), func(t *testing.T) { assert.NoError(t, c.Check()) })
	}
	for _, h := range headlines {
		assert.True(t, names[h.operation+"/"+h.input], "the headline %q names no case", h.label)
	}
}

func TestCheck(t *testing.T) {
	newStub := func(text string, err error) Implementation {
		return newImplementation("peer", func() (json.RawMessage, error) { return []byte(text), err })
	}
	check := func(peer Implementation) error {
		return Case{Subject: newStub(`{"a":1,"b":[2]}`, nil), Peers: []Implementation{peer}}.Check()
	}
	errStub := errors.New("broken")
	assert.NoError(t, check(newStub(`{"b":[2.0], "a":1}`, nil)))
	assert.ErrorContains(t, check(newStub(`{"a":1,"b":[3]}`, nil)), "differ")
	assert.ErrorIs(t, check(newStub("", errStub)), errStub)
}

func TestCheckComparesNumbersExactly(t *testing.T) {
	for _, tt := range []struct {
		subject, peer string
		equal         bool
	}{
		{`{"id":[9007199254740993]}`, `{"id":[9007199254740992]}`, false},
		{`18446744073709551615`, `18446744073709551614`, false},
		{`9007199254740993`, `9007199254740993.0`, true},
		{`[1e3,0.50]`, `[1000,5e-1]`, true},
		{`1`, `"1"`, false},
	} {
		newStub := func(text string) Implementation {
			return newSubject(func() (json.RawMessage, error) { return []byte(text), nil })
		}
		err := Case{Subject: newStub(tt.subject), Peers: []Implementation{newStub(tt.peer)}}.Check()
		assert.Equal(t, tt.equal, err == nil, "%s and %s: %v", tt.subject, tt.peer, err)
	}
}

func TestSonicIsNative(t *testing.T) {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("sonic has no native code for", runtime.GOARCH)
	}
	assert.True(t, SonicIsNative(), "upgrade sonic to a version that supports %s", runtime.Version())
}

func BenchmarkCases(b *testing.B) {
	cases, err := source.Cases()
	require.NoError(b, err)
	for c, err := range cases {
		require.NoError(b, err)
		for _, implementation := range c.Implementations() {
			b.Run(c.Name()+"/"+implementation.Name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := implementation.Run(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
