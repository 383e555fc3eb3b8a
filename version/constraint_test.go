package version_test

import (
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/version"
)

// formatMatches returns "1" for each version that matches c and "0" for each other one.
func formatMatches(c version.Constraint, versions []string) string {
	matches := []byte(strings.Repeat("0", len(versions)))
	for i, text := range versions {
		if c.Match(must(version.Parse(text))) {
			matches[i] = '1'
		}
	}
	return string(matches)
}

// The first row of constraints.jsonl lists the versions. Each other row groups the generated
// constraints for which node-semver 7.8.6 (https://github.com/npm/node-semver, ISC license) gives
// the same results from satisfies. A row without results holds those that it rejects.
func TestConstraintsAgreeWithNodeSemver(t *testing.T) {
	type row struct {
		Versions, Constraints []string
		Matches               string
	}
	rows := vectors.Read[row](t, "constraints.jsonl")
	for _, r := range rows[1:] {
		for _, text := range r.Constraints {
			c, err := version.ParseConstraint(text)
			if r.Matches == "" {
				assert.Error(t, err, text)
			} else if assert.NoError(t, err) {
				assert.Equal(t, r.Matches, formatMatches(c, rows[0].Versions), text)
			}
		}
	}
}

func TestConstraintExtensions(t *testing.T) {
	versions := []string{"1.1.0", "1.2.0", "1.2.3-rc.1", "1.2.3-rc.2", "1.2.3", "1.3.0", "2.0.0"}
	for _, c := range []struct{ text, canonical, matches string }{
		{">= 1.2,<2", ">=1.2 <2", "0100110"},
		{"=>1.2 =<1.2", "=>1.2 =<1.2", "0100100"},
		{"!=1.2.3", "!=1.2.3", "1100011"},
		{"!=1.2", "!=1.2", "1000011"},
		{"!=*", "!=*", "0000000"},
		{"^1.2.3-rc.1, !=1.2.3-rc.1", "^1.2.3-rc.1 !=1.2.3-rc.1", "0001110"},
		{"1.1 - 1.3, != 1.2.0||\t2\r\n", ">=1.1 <=1.3 !=1.2.0 || 2", "1000111"},
	} {
		constraint := must(version.ParseConstraint(c.text))
		assert.Equal(t, c.canonical, constraint.String())
		assert.Equal(t, c.matches, formatMatches(constraint, versions), c.text)
	}
}

func TestConstraintErrors(t *testing.T) {
	for text, expected := range map[string]string{
		"":                                 "a term is missing",
		"1 ||":                             "a term is missing",
		"1,,2":                             "a term is missing",
		">=":                               "expected a version",
		">=1.2-0":                          "no pre-release or build",
		"1.2.x-rc.1":                       "no pre-release or build",
		"1 - 2 <3":                         `term "-"`,
		"^1.x.3":                           "a number follows a wildcard",
		"==1.2":                            `unknown operator "=="`,
		"^18446744073709551615":            "upper bound does not fit",
		"!=18446744073709551615":           "upper bound does not fit",
		strings.Repeat("1||", 32) + "1":    "more than 32 alternatives",
		strings.Repeat("1 ", 257):          "longer than 512 bytes",
		strings.Repeat("1 - 2,", 80) + "1": "in canonical form",
	} {
		_, err := version.ParseConstraint(text)
		assert.ErrorContains(t, err, expected, text)
	}
}

func FuzzConstraint(f *testing.F) {
	f.Add("~0.0.0 || ^*", "0.0.1")
	f.Add("1.2 - 2.x, != 1.5", "1.5.0")
	f.Add("> 1.2.3-rc.1+b <=v2", "1.2.3-rc.2")
	f.Fuzz(func(t *testing.T, text, versionText string) {
		c, err := version.ParseConstraint(text)
		if err != nil {
			return
		}
		require.Equal(t, c, must(version.ParseConstraint(c.String())))
		if v, err := version.Parse(versionText); err == nil && v.Prerelease() == "" {
			if narrowed, err := version.ParseConstraint(text + ", !=" + v.String()); err == nil && !strings.Contains(text, "||") {
				require.False(t, narrowed.Match(v))
			}
			if widened, err := version.ParseConstraint(text + "||" + v.String()); err == nil {
				require.True(t, widened.Match(v))
			}
		}
	})
}

// FuzzVersion compares parsing and precedence with Masterminds/semver.
func FuzzVersion(f *testing.F) {
	for _, text := range []string{"01.0.0", "1.0", "1.0.0.0", "1.0.0a", "1.0.0-01", "1.0.0+01", "1.0.0-a+b-c.d", "1.0.0+a+b", "1.0.0-é",
		"18446744073709551616.0.0", "1.0.0-" + strings.Repeat("a", 250), "1.0.0-" + strings.Repeat("a", 251)} {
		f.Add(text, "1.0.0")
	}
	prereleases := []string{"", "-0", "-9", "-10", "-1a", "--1", "-a", "-a.0", "-a.b", "-a-b", "-rc.9", "-rc.10"}
	for _, a := range prereleases {
		for _, b := range prereleases {
			f.Add("1.2.3"+a, "1.2.3"+b)
		}
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		left, leftErr := version.Parse(a)
		right, rightErr := version.Parse(b)
		expected, expectedErr := semver.StrictNewVersion(strings.TrimPrefix(a, "v"))
		if leftErr != nil {
			// Masterminds accepts numeric identifiers of any size.
			require.True(t, expectedErr != nil || strings.HasSuffix(leftErr.Error(), "64 bits"), leftErr)
			return
		}
		require.NoError(t, expectedErr)
		require.Equal(t, []string{expected.String(), expected.Prerelease(), expected.Metadata()}, []string{left.String(), left.Prerelease(), left.Build()})
		if rightErr == nil {
			require.Equal(t, expected.Compare(must(semver.StrictNewVersion(right.String()))), left.Compare(right))
		}
	})
}
