package validate_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/validate"
)

func repeatA(n int) string { return strings.Repeat("a", n) }

var samples = map[validate.Pattern]struct{ valid, invalid []string }{
	validate.ResourceName: {[]string{"a", "0.b-c", repeatA(63)}, []string{"", "A", "a..b", "a-.b", "-a", "a_b", "a\n", repeatA(64)}},
	validate.ServiceName:  {[]string{"a", "a--1", repeatA(63)}, []string{"", "a.b", "a-", "é", repeatA(64)}},
	validate.LabelKey:     {[]string{"A_b.c", "x.y/Z", repeatA(253) + "/k"}, []string{"", "/a", "a/b/c", repeatA(254) + "/k", repeatA(64)}},
	validate.LabelValue:   {[]string{"", "A_b.c"}, []string{"_a", "a b", repeatA(64)}},
	validate.PortName:     {[]string{"http", "h2-c", repeatA(15)}, []string{"", "80", "a--b", "HTTP", repeatA(16)}},
	validate.LocalPath:    {[]string{"", ".", "a/b/", "..a", "a..b"}, []string{"..", "a/../b", `a\..\b`, "/a", `\a`, "C:a", "a\x00"}},
	validate.FileName:     {[]string{"conf.yml", ".env", "lib/模型 1.bin"}, []string{"", ".", "a/", "a/.", "../a"}},
	validate.MD5:          {[]string{repeatA(32), strings.Repeat("F", 32), repeatA(22) + "=="}, []string{"", repeatA(31), repeatA(31) + "g", repeatA(24), repeatA(21) + "\n=="}},
	validate.SHA1:         {[]string{repeatA(40), repeatA(27) + "="}, []string{repeatA(32), repeatA(26) + "=="}},
	validate.SHA256:       {[]string{repeatA(64), repeatA(41) + "+/="}, []string{repeatA(40), repeatA(43)}},
	"fingerprint":         {[]string{"SN-1.a"}, []string{"a", "a_b", repeatA(64)}},
	"memory":              {[]string{"1", "512m"}, []string{"0", "1Mi"}},
	"duration":            {[]string{"30s"}, []string{"30", "0s", "1h\n"}},
	"dev_model":           {[]string{"PLC_7-a"}, []string{"", repeatA(33)}},
	"namespace":           {[]string{"plant-7"}, []string{"a.b", "a-"}},
	"config_key":          {[]string{"conf_1.yml"}, []string{"", "a/b"}},
	"enum_type":           {[]string{"", "int16"}, []string{"bool"}},
	"data_type":           {[]string{"", "bool"}, []string{"enum"}},
	"data_plus_type":      {[]string{"", "enum"}, []string{"int8"}},
	"nonbaetyl":           {[]string{"", "camera"}, []string{"my-Baetyl"}},
}

func TestPatterns(t *testing.T) {
	tested := slices.AppendSeq(slices.Collect(maps.Keys(samples)), maps.Values(inapiPatterns))
	slices.Sort(tested)
	require.Equal(t, slices.Compact(tested), validate.Patterns())
	for p := range samples {
		for _, s := range samples[p].valid {
			assert.True(t, p.Match(s), "%s %q", p, s)
			assert.NoError(t, p.Check(s), "%s %q", p, s)
		}
		for _, s := range samples[p].invalid {
			assert.False(t, p.Match(s), "%s %q", p, s)
			assert.ErrorContains(t, p.Check(s), "must ", "%s %q", p, s)
		}
	}
	assert.False(t, validate.Pattern("unknown").Match("a"))
	assert.ErrorContains(t, validate.Pattern("unknown").Check("a"), "no pattern")
}

func TestLabelVectors(t *testing.T) {
	for _, row := range vectors.Read[struct {
		Name, Left, Right string
		Expected          bool `json:"want"`
	}](t, "labels.jsonl") {
		assert.Equal(t, row.Expected, validate.Label(row.Left, row.Right) == nil, row.Name)
	}
}

func TestValidNamesDoNotAllocate(t *testing.T) {
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		_ = validate.Label("fleet.example/zone", "hall-3")
		_ = validate.ResourceName.Check("line.inspection")
	}))
}

func FuzzPatternsAgainstRegexp(f *testing.F) {
	const dns, token = `[a-z0-9]([a-z0-9-]*[a-z0-9])?`, `[[:alnum:]]([\w.-]{0,61}[[:alnum:]])?`
	referenceExpressions := map[validate.Pattern][]string{ // all must match
		validate.ResourceName: {dns + `(\.` + dns + `)*`, `.{1,63}`},
		validate.ServiceName:  {dns, `.{1,63}`},
		validate.LabelKey:     {`(` + dns + `(\.` + dns + `)*/)?` + token, `(.{1,253}/)?[^/]*`},
		validate.LabelValue:   {`(` + token + `)?`},
		validate.PortName:     {`[a-z0-9]+(-[a-z0-9]+)*`, `.*[a-z].*`, `.{1,15}`},
		validate.MD5:          {`[[:xdigit:]]{32}|[[:alnum:]+/]{22}==`},
		validate.SHA256:       {`[[:xdigit:]]{64}|[[:alnum:]+/]{43}=`},
	}
	compiled := map[validate.Pattern][]*regexp.Regexp{}
	for p, exprs := range referenceExpressions {
		for _, expr := range exprs {
			compiled[p] = append(compiled[p], regexp.MustCompile(`^(`+expr+`)$`))
		}
		for _, s := range append(samples[p].valid, samples[p].invalid...) {
			f.Add(s)
		}
	}
	f.Fuzz(func(t *testing.T, s string) {
		for p, exprs := range compiled {
			expected := true
			for _, expr := range exprs {
				expected = expected && expr.MatchString(s)
			}
			require.Equal(t, expected, p.Match(s), "%s %q", p, s)
		}
	})
}
