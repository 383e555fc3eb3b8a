// Package version parses and orders versions: [Version] is SemVer 2.0, with
// [Constraint] for ranges, and [Spec] is the version of a cluster app spec.
// All are immutable values that encode as text.
package version

import (
	"cmp"
	"fmt"
	"strings"
	"unique"
)

// Version is a semantic version. The zero value is 0.0.0. Versions that differ
// only in build metadata are unequal under == and equal under Compare.
type Version struct {
	major, minor, patch uint64
	// suffix is "-PRERELEASE+BUILD", where either is optional. As a handle it is one
	// word, so two versions are passed in registers, which sorting depends on.
	suffix unique.Handle[string]
}

func (v Version) getSuffix() string {
	if v.suffix == (unique.Handle[string]{}) {
		return ""
	}
	return v.suffix.Value()
}

func (v Version) withSuffix(suffix string) Version {
	if v.suffix = (unique.Handle[string]{}); suffix != "" {
		v.suffix = unique.Make(suffix)
	}
	return v
}

// Major returns the number that changes when compatibility breaks.
func (v Version) Major() uint64 { return v.major }

// Minor returns the number that changes with new features.
func (v Version) Minor() uint64 { return v.minor }

// Patch returns the number that changes with fixes.
func (v Version) Patch() uint64 { return v.patch }

// Prerelease returns what follows "-", or "" for a release.
func (v Version) Prerelease() string {
	prerelease, _, _ := strings.Cut(v.getSuffix(), "+")
	return strings.TrimPrefix(prerelease, "-")
}

// Build returns what follows "+", which does not affect the order.
func (v Version) Build() string {
	_, build, _ := strings.Cut(v.getSuffix(), "+")
	return build
}

func (v Version) getNumbers() [3]uint64 { return [3]uint64{v.major, v.minor, v.patch} }

// Compare returns -1, 0 or 1 if v is older than, equal to or newer than o.
func (v Version) Compare(o Version) int {
	switch {
	case v.major != o.major:
		return cmp.Compare(v.major, o.major)
	case v.minor != o.minor:
		return cmp.Compare(v.minor, o.minor)
	case v.patch != o.patch:
		return cmp.Compare(v.patch, o.patch)
	case v.suffix == o.suffix:
		return 0
	}
	return comparePrereleases(v.Prerelease(), o.Prerelease())
}

func comparePrereleases(a, b string) int {
	if a == "" || b == "" {
		return cmp.Compare(len(b), len(a)) // a release is newer than its pre-releases
	}
	for a != "" && b != "" {
		var left, right string
		left, a, _ = strings.Cut(a, ".")
		right, b, _ = strings.Cut(b, ".")
		if left != right {
			return compareIdentifiers(left, right)
		}
	}
	return cmp.Compare(len(a), len(b))
}

func compareIdentifiers(a, b string) int {
	switch aIsNumeric, bIsNumeric := isNumeric(a), isNumeric(b); {
	case aIsNumeric && bIsNumeric: // neither has leading zeros
		return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	case aIsNumeric:
		return -1
	case bIsNumeric:
		return 1
	}
	return strings.Compare(a, b)
}

// String returns the version without a leading "v".
func (v Version) String() string {
	return fmt.Sprintf("%d.%d.%d%s", v.major, v.minor, v.patch, v.getSuffix())
}

// MarshalText returns the result of String.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText is Parse.
func (v *Version) UnmarshalText(text []byte) error { return unmarshalText(v, Parse, text) }

func unmarshalText[T any](target *T, parse func(string) (T, error), text []byte) error {
	parsed, err := parse(string(text))
	if err == nil {
		*target = parsed
	}
	return err
}
