package version

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Constraint is a set of versions, such as "^1.4", "~2.1.0" or ">=1.2, <2 || 3.x",
// with the meaning that node-semver gives it. A pre-release matches only an alternative
// that names a pre-release with the same three numbers. The zero value matches nothing.
type Constraint struct {
	text   string
	ranges *[]versionRange // a pointer keeps Constraint comparable
}

const (
	maxConstraintLength = 512
	maxAlternatives     = 32
)

var (
	errConstraintLength = fmt.Errorf("it is longer than %d bytes", maxConstraintLength)
	errAlternativeCount = fmt.Errorf("it has more than %d alternatives", maxAlternatives)
	errEmptyTerm        = errors.New(`a term is missing: write "*" for any release`)
)

// ParseConstraint reads a constraint of at most 512 bytes and 32 alternatives:
//
//	constraint  = alternative { "||" alternative }
//	alternative = group { "," group }
//	group       = partial " - " partial | term { " " term }
//	term        = [ "=" | "!=" | "<" | "<=" | "=<" | ">" | ">=" | "=>" | "~" | "~>" | "^" ] partial
//	partial     = version | [ "v" ] part [ "." part [ "." part ] ]
//	part        = number | "x" | "X" | "*"
//
// A version is what [Parse] reads. No number may follow a wildcard.
func ParseConstraint(s string) (Constraint, error) {
	c, err := parseConstraint(s)
	if err != nil {
		return Constraint{}, fmt.Errorf("%.64q is not a constraint such as ^1.4 or >=1.2, <2: %w", s, err)
	}
	return c, nil
}

func parseConstraint(s string) (Constraint, error) {
	if len(s) > maxConstraintLength {
		return Constraint{}, errConstraintLength
	}
	alternatives := strings.Split(s, "||")
	if len(alternatives) > maxAlternatives {
		return Constraint{}, errAlternativeCount
	}
	ranges := make([]versionRange, len(alternatives))
	for i, alternative := range alternatives {
		var texts []string
		for group := range strings.SplitSeq(alternative, ",") {
			terms := splitTerms(group)
			if len(terms) == 0 {
				return Constraint{}, errEmptyTerm
			}
			for _, t := range terms {
				text := t.operator + t.operand
				if err := ranges[i].add(t); err != nil {
					return Constraint{}, fmt.Errorf("term %.64q: %w", text, err)
				}
				texts = append(texts, text)
			}
		}
		alternatives[i] = strings.Join(texts, " ")
	}
	// As in node-semver, an unbounded alternative replaces the others, with their pre-releases.
	if slices.ContainsFunc(ranges, versionRange.isUnbounded) {
		ranges = []versionRange{{}}
	}
	text := strings.Join(alternatives, " || ")
	if len(text) > maxConstraintLength { // the result of String must parse
		return Constraint{}, fmt.Errorf("in canonical form %w", errConstraintLength)
	}
	return Constraint{text, &ranges}, nil
}

type term struct{ operator, operand string }

// splitTerms splits a hyphen range or a list of terms. White space may follow an operator.
func splitTerms(group string) (terms []term) {
	words := strings.Fields(group)
	if len(words) == 3 && words[1] == "-" {
		return []term{{">=", words[0]}, {"<=", words[2]}}
	}
	for i := 0; i < len(words); i++ {
		operand := strings.TrimLeft(words[i], "<>=!~^")
		operator := strings.TrimSuffix(words[i], operand)
		if operand == "" && i+1 < len(words) {
			i++
			operand = words[i]
		}
		terms = append(terms, term{operator, operand})
	}
	return terms
}

// Match reports whether v is in the set.
func (c Constraint) Match(v Version) bool {
	return c.ranges != nil && slices.ContainsFunc(*c.ranges, func(r versionRange) bool { return r.match(v) })
}

// Newest returns the newest of the versions that match: the first, if several have equal
// precedence.
func (c Constraint) Newest(versions []Version) (newest Version, ok bool) {
	for _, v := range versions {
		if (!ok || v.Compare(newest) > 0) && c.Match(v) {
			newest, ok = v, true
		}
	}
	return newest, ok
}

// String returns the constraint in canonical form, or "" for the zero value.
func (c Constraint) String() string { return c.text }

// MarshalText returns the result of String.
func (c Constraint) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText is ParseConstraint, except that "" is the zero value.
func (c *Constraint) UnmarshalText(text []byte) error {
	return unmarshalText(c, allowEmpty(ParseConstraint), text)
}

func allowEmpty[T any](parse func(string) (T, error)) func(string) (T, error) {
	return func(s string) (zero T, err error) {
		if s == "" {
			return zero, nil
		}
		return parse(s)
	}
}
