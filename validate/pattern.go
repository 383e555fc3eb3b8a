package validate

import (
	"crypto"
	"maps"
	"slices"
	"strings"

	exprs "github.com/fleetspec/fleetspec/internal/pattern"
)

// A Pattern is a named string format. Its name is also its `validate:` tag.
// A name that is not one of [Patterns] matches nothing.
type Pattern string

// The patterns of the edge API.
const (
	ResourceName Pattern = "resourceName" // of a node, application, volume, configuration or secret: DNS labels joined by dots, at most 63 characters
	ServiceName  Pattern = "serviceName"  // one DNS label (RFC 1123)
	LabelKey     Pattern = "labelKey"     // as in Kubernetes
	LabelValue   Pattern = "labelValue"   // as in Kubernetes; may be empty
	PortName     Pattern = "portName"     // as in Kubernetes (RFC 6335)
	LocalPath    Pattern = "localPath"    // a path that stays in its directory, on Unix and Windows; may be empty
	FileName     Pattern = "fileName"     // a LocalPath that ends in a name
	MD5          Pattern = "md5sum"       // a checksum in hex or base64
	SHA1         Pattern = "sha1sum"      // likewise
	SHA256       Pattern = "sha256sum"    // likewise
)

// Patterns returns every pattern, ordered by name.
func Patterns() []Pattern { return slices.Sorted(maps.Keys(patternSpecs)) }

// Match reports whether all of s matches p.
func (p Pattern) Match(s string) bool {
	f, ok := patternSpecs[p]
	return ok && f.match(s)
}

// Check returns nil if s matches, and otherwise [Errors] that describe the format.
func (p Pattern) Check(s string) error { return p.check(s).asError() }

func (p Pattern) check(s string) Errors {
	f, ok := patternSpecs[p]
	if !ok {
		return newErrors(Invalid, "cannot be checked: no pattern is named "+string(p))
	}
	return f.check(s)
}

type patternSpec struct {
	match    func(string) bool
	expected string // follows "must"
}

func (f patternSpec) check(s string) Errors {
	switch {
	case f.match(s):
		return nil
	case s == "":
		return newErrors(Required, "is required, and must "+f.expected)
	}
	return newErrors(Invalid, "must "+f.expected)
}

const alphanumericEnds = "starting and ending with a letter or digit"

var patternSpecs = addClusterPatterns(map[Pattern]patternSpec{
	ResourceName: {isResourceName, `be 1 to 63 lower-case letters, digits, "-" and ".", with each part between dots ` + alphanumericEnds},
	ServiceName:  {isServiceName, `be 1 to 63 lower-case letters, digits and "-", ` + alphanumericEnds},
	LabelKey:     {exprs.IsLabelKey, `be 1 to 63 letters, digits, "-", "_" and ".", ` + alphanumericEnds + `, after an optional lower-case DNS name and "/"`},
	LabelValue:   {exprs.IsLabelValue, `be at most 63 letters, digits, "-", "_" and ".", ` + alphanumericEnds},
	PortName:     {isPortName, `be 1 to 15 lower-case letters, digits and single "-", with at least one letter, ` + alphanumericEnds},
	LocalPath:    {isLocalPath, `be a relative path with no ".." part`},
	FileName:     {isFileName, `be a file name, or a relative path to a file with no ".." part`},
	MD5:          {newChecksumMatcher(crypto.MD5), "be an MD5 checksum: 32 hex digits, or 24 characters of base64"},
	SHA1:         {newChecksumMatcher(crypto.SHA1), "be a SHA-1 checksum: 40 hex digits, or 28 characters of base64"},
	SHA256:       {newChecksumMatcher(crypto.SHA256), "be a SHA-256 checksum: 64 hex digits, or 44 characters of base64"},

	// For structs that were written for Baetyl's validator.
	"fingerprint":    {compileMatcher(`[[:alnum:]][[:alnum:].-]{0,61}[[:alnum:]]`), `be 2 to 63 letters, digits, "-" and ".", ` + alphanumericEnds},
	"memory":         {compileMatcher(`[1-9]\d*[kmgtp]?`), "be a positive whole number, with k, m, g, t, p or nothing after it"},
	"duration":       {compileMatcher(`[1-9]\d*[smh]`), "be a positive whole number with s, m or h after it"},
	"dev_model":      {compileMatcher(`[\w-]{1,32}`), `be 1 to 32 letters, digits, "-" and "_"`},
	"namespace":      {exprs.IsDNSLabel, `be lower-case letters, digits and "-", ` + alphanumericEnds},
	"config_key":     {compileMatcher(`[\w.-]+`), `be letters, digits, "-", "_" and "."`},
	"enum_type":      newOptionalEnum("int16 int32 int64 string"),
	"data_type":      newOptionalEnum("int16 int32 int64 string float32 float64 bool time date"),
	"data_plus_type": newOptionalEnum("int16 int32 int64 string float32 float64 bool time date array enum object"),
	"nonbaetyl":      {func(s string) bool { return !strings.Contains(strings.ToLower(s), "baetyl") }, `not contain "baetyl", which is reserved for the platform`},
})

func compileMatcher(expr string) func(string) bool { return exprs.New(expr).Match }

func newOptionalEnum(values string) patternSpec {
	list := strings.Fields(values)
	return patternSpec{
		match:    func(s string) bool { return s == "" || slices.Contains(list, s) },
		expected: "be empty or one of: " + strings.Join(list, ", "),
	}
}
