package version_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/version"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return v
}

func mustParseSpec(s string) version.Spec { return must(version.ParseSpec(s)) }

func TestSemVerVectors(t *testing.T) {
	type row struct {
		Name, Left, Right string
		Want              int
		WantError         bool
	}
	for _, r := range vectors.Read[row](t, "semver.jsonl") {
		left, err := version.Parse(r.Left)
		require.Equal(t, r.WantError, err != nil, r.Name)
		if err == nil {
			assert.Equal(t, r.Want, left.Compare(must(version.Parse("v"+r.Right))), r.Name)
		}
	}
	for _, invalid := range []string{"", "vv1.0.0", "1.0.0+", "1.0.0-a..b", "1..0", " 1.0.0", "1.0.0-18446744073709551616"} {
		_, err := version.Parse(invalid)
		assert.Error(t, err, invalid)
	}
}

func TestVersionPartsAndPrecedence(t *testing.T) {
	v := must(version.Parse("1.2.3-rc.4+b5"))
	assert.Equal(t, []uint64{1, 2, 3}, []uint64{v.Major(), v.Minor(), v.Patch()})
	assert.Equal(t, []string{"rc.4", "b5"}, []string{v.Prerelease(), v.Build()})
	newest, _ := must(version.ParseConstraint(">=1.2.3-0")).Newest([]version.Version{v, must(version.Parse("1.2.3-rc.4+b6"))})
	assert.Equal(t, v, newest, "the first of equal precedence")
}

func TestSpecVectors(t *testing.T) {
	type row struct {
		Op, Input, A, B, WantFull string
		Major, Minor, Patch       bool
		Want                      json.RawMessage
	}
	for _, r := range vectors.Read[row](t, "spec.jsonl") {
		s, err := version.ParseSpec(r.Input)
		switch {
		case r.Op == "compare":
			assert.Equal(t, string(r.Want), fmt.Sprint(mustParseSpec(r.A).Compare(mustParseSpec(r.B))), "%s, %s", r.A, r.B)
		case r.Op == "parse":
			actual := map[string]any{"valid": err == nil, "key": s.Key()}
			if id, _ := s.IndexID(); err == nil {
				actual = map[string]any{
					"valid": s.Valid(), "major": s.Major(), "minor": s.Minor(), "patch": s.Patch(), "full": s.Full(), "majorMinor": s.MajorMinor(),
					"prefix": s.String(), "hex": s.Key(), "key": s.Key(), "fullHex": s.FullKey(), "indexId": fmt.Sprint(id),
				}
			}
			assert.JSONEq(t, string(r.Want), string(must(json.Marshal(actual))), r.Input)
		case r.Major:
			assert.Equal(t, r.WantFull, must(s.NextMajor()).Full())
		case r.Minor:
			assert.Equal(t, r.WantFull, must(s.NextMinor()).Full())
		case r.Patch:
			assert.Equal(t, r.WantFull, must(s.NextPatch()).Full())
		default:
			assert.Equal(t, r.WantFull, s.Full())
		}
	}
}

func TestSpecEdges(t *testing.T) {
	for _, pair := range [][2]string{{"923.0.0", "1.0.0"}, {"2024.1.1", "900.0.0"}, {"0.1.0", "0.0.99999999"}} {
		assert.Equal(t, 1, mustParseSpec(pair[0]).Compare(mustParseSpec(pair[1])))
	}
	for _, invalid := range []string{"v1.2.3", "1.2.3-rc1", "1.x", "-1", "+1", "1.-1.0", "4294967297.0.0", " 1.2", "1.100000000.5", "1.2.3.4", "1."} {
		_, err := version.ParseSpec(invalid)
		assert.ErrorContains(t, err, invalid)
	}
	assert.Equal(t, mustParseSpec("1.2.1"), must(mustParseSpec("1.2").NextPatch()))
	assert.Equal(t, "1.0.2", mustParseSpec("01.0.02").String())
	assert.Equal(t, mustParseSpec("2.0.0"), must(mustParseSpec("1.99999999.99999999").NextPatch()))
	assert.True(t, must(mustParseSpec("1.99999999").NextMinor()).IsSeries())
	assert.Equal(t, "1.3", must(mustParseSpec("1.2").NextMinor()).String())
	assert.False(t, version.Spec{}.Valid())
	_, err := mustParseSpec("99999999.99999999.99999999").NextPatch()
	assert.Error(t, err)
	_, fits := mustParseSpec("923.0.0").IndexID()
	assert.False(t, fits)
}

type versions struct {
	Version    version.Version
	Spec       version.Spec
	Constraint version.Constraint
}

func FuzzText(f *testing.F) {
	f.Add("v1.2.3-rc.1+b7", "1.2.3")
	f.Add("1.2", "01.2.0")
	f.Add(">=1.2, <2 || 3.x", "0.0.0")
	f.Fuzz(func(t *testing.T, a, b string) {
		var in, out versions
		in.Version, _ = version.Parse(a)
		in.Spec, _ = version.ParseSpec(a)
		in.Constraint, _ = version.ParseConstraint(a)
		require.NoError(t, json.Unmarshal(must(json.Marshal(in)), &out))
		require.Equal(t, in.Version, out.Version)
		require.Equal(t, in.Spec, out.Spec)

		v, _ := version.Parse(b)
		require.Equal(t, in.Constraint.Match(v), out.Constraint.Match(v))
		require.Equal(t, v.Compare(in.Version), -in.Version.Compare(v))
		if s, _ := version.ParseSpec(b); s.Compare(in.Spec) != 0 {
			require.Equal(t, s.Compare(in.Spec), strings.Compare(s.Key(), in.Spec.Key()))
		}
	})
}

func ExampleConstraint_Newest() {
	var available []version.Version
	if err := json.Unmarshal([]byte(`["1.9.0","v1.10.2","1.11.0-rc.1","2.0.0"]`), &available); err != nil {
		log.Fatal(err)
	}
	compatible, err := version.ParseConstraint("^1.4")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(compatible.Newest(available))
	// Output: 1.10.2 true
}

func ExampleSpec() {
	s, err := version.ParseSpec("22")
	fmt.Println(s, s.Key(), err)
	// Output: 0.0.22 00000000.00000000.00000016 <nil>
}
