package version

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

var errNumberOverflow = errors.New("a number does not fit in 64 bits")

// Parse reads a SemVer 2.0 version of at most 256 bytes, whose numbers fit in
// 64 bits. A leading "v" is allowed.
func Parse(s string) (Version, error) {
	v, err := parseVersion(strings.TrimPrefix(s, "v"))
	if err != nil {
		return Version{}, fmt.Errorf("%.64q is not a version such as 1.4.0 or 2.0.0-rc.1: %w", s, err)
	}
	return v, nil
}

// parseVersion copies the library's result into a smaller value, which sorts faster.
func parseVersion(s string) (Version, error) {
	v, err := semver.StrictNewVersion(s)
	if err != nil {
		return Version{}, err
	}
	suffixLength := 0
	for _, part := range [...]string{v.Prerelease(), v.Metadata()} {
		if part != "" {
			suffixLength += 1 + len(part)
		}
	}
	return Version{major: v.Major(), minor: v.Minor(), patch: v.Patch()}.withSuffix(s[len(s)-suffixLength:]), checkPrereleaseNumbers(v.Prerelease())
}

// checkPrereleaseNumbers refuses numbers that other implementations would order as text.
func checkPrereleaseNumbers(prerelease string) error {
	const maxUint64Digits = 20
	if len(prerelease) < maxUint64Digits {
		return nil
	}
	for identifier := range strings.SplitSeq(prerelease, ".") {
		if _, err := strconv.ParseUint(identifier, 10, 64); err != nil && isNumeric(identifier) {
			return errNumberOverflow
		}
	}
	return nil
}

func isNumeric(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}
