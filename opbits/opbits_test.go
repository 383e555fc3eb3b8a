package opbits_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/opbits"
)

func TestVectors(t *testing.T) {
	type row struct {
		Fn   string
		Args [2]uint64
		Want json.RawMessage
	}
	for _, r := range vectors.Read[row](t, "opbits.jsonl") {
		x, y := r.Args[0], r.Args[1]
		a, b := opbits.Action(x), opbits.Action(y)
		actual, err := json.Marshal(map[string]any{
			"OpActionAllow": a.Has(b), "OpActionAppend": a.With(b), "OpActionRemove": a.Without(b),
			"OpActionDesire": a.Achieved(b), "OpActionStatusClean": a.CleanStatus(b), "OpActionValid": a.Valid(),
			"OpActionControlFilter": a.ControlFilter(), "OpActionStrings": a.Strings(),
			"SysHostActionFilter":   opbits.HostSetup(x).Command(),
			"AttrAllow":             opbits.Attr(x).Has(opbits.Attr(y)),
			"AttrAppend":            opbits.Attr(x).With(opbits.Attr(y)),
			"AttrRemove":            opbits.Attr(x).Without(opbits.Attr(y)),
			"OpPerm.Allow":          opbits.Perm(x).Has(opbits.Perm(y)),
			"ExecutorAction.String": opbits.ExecutorAction(x).State().String(),
		}[r.Fn])
		require.NoError(t, err)
		assert.Equal(t, string(r.Want), string(actual), "%s%v", r.Fn, r.Args)
	}
}

func TestBitsThatInapiOmits(t *testing.T) {
	assert.Equal(t, []string{"restart", "unbound"}, (opbits.Restart | opbits.Unbound).Strings())
	assert.True(t, opbits.Migrated.Valid())
}

func TestParse(t *testing.T) {
	a, err := opbits.ParseAction(" Stop , start,0x1\r\n")
	require.NoError(t, err)
	assert.Equal(t, opbits.Start|opbits.Stop|1, a)
	for _, invalid := range []string{"read,", "reed", "0x100", "0x", "1"} {
		_, err := opbits.ParsePerm(invalid)
		assert.ErrorContains(t, err, "valid bits are read,write,create,delete,list", invalid)
	}
}

func assertRoundTrip[S interface {
	~uint8 | ~uint32 | ~uint64
	fmt.Stringer
}](t *testing.T, parse func(string) (S, error), bits uint64, text string) {
	fromText, _ := parse(text)
	for _, s := range []S{S(bits), fromText} {
		actual, err := parse(s.String())
		require.NoError(t, err)
		require.Equal(t, s, actual)
	}
}

func FuzzText(f *testing.F) {
	for bit := range 65 {
		f.Add(uint64(1)<<bit, "start,0x40")
		f.Add(uint64(1)<<bit-1, "read")
	}
	f.Fuzz(func(t *testing.T, bits uint64, text string) {
		assertRoundTrip(t, opbits.ParseAction, bits, text)
		assertRoundTrip(t, opbits.ParsePerm, bits, text)
		assertRoundTrip(t, opbits.ParseAttr, bits, text)
		assertRoundTrip(t, opbits.ParseVolumeAttr, bits, text)
		assertRoundTrip(t, opbits.ParseExecutorAction, bits, text)
		assertRoundTrip(t, opbits.ParseHostSetup, bits, text)
	})
}

type operableSet[S any] interface {
	~uint8 | ~uint32 | ~uint64
	Has(S) bool
	With(S) S
	Without(S) S
}

func assertOperators[S operableSet[S]](t *testing.T, s S) {
	assert.Equal(t, []any{S(0b111), S(0b001), true, false}, []any{s.With(0b110), s.Without(0b110), s.Has(0b010), s.Has(0b110)})
}

func TestOperators(t *testing.T) {
	assertOperators(t, opbits.Perm(0b011))
	assertOperators(t, opbits.VolumeAttr(0b011))
	assertOperators(t, opbits.ExecutorAction(0b011))
	assertOperators(t, opbits.HostSetup(0b011))
}

func TestNoAllocations(t *testing.T) {
	a := opbits.Start
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		if a = a.With(opbits.Stop).ControlFilter().CleanStatus(a.Achieved(a)); a.Valid() && a.Has(opbits.Hang) {
			a = a.Without(opbits.Hang)
		}
	}))
}

func Example() {
	desired := opbits.Start.With(opbits.Stop).ControlFilter()
	status := opbits.Running | opbits.Warning
	fmt.Println(desired, desired.Achieved(status) != 0, desired.CleanStatus(status))
	// Output: stop false warning
}
