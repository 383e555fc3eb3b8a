package version

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// comparator accepts the versions on the selected sides of bound.
type comparator struct {
	bound               Version
	older, equal, newer bool
}

func newLowerBound(v Version) comparator { return comparator{bound: v, equal: true, newer: true} }

// newUpperBound accepts what precedes the release v and all of its pre-releases.
func newUpperBound(v Version) comparator {
	v = v.withSuffix("-0")
	return comparator{bound: v, older: true}
}

func matchAll(comparators []comparator, v Version) bool {
	for _, c := range comparators {
		if order := v.Compare(c.bound); order < 0 && !c.older || order == 0 && !c.equal || order > 0 && !c.newer {
			return false
		}
	}
	return true
}

// versionRange is one alternative of a Constraint. The zero value matches every release.
type versionRange struct {
	comparators []comparator
	exclusions  [][]comparator // one for each "!=" term
}

func (r versionRange) isUnbounded() bool { return len(r.comparators)+len(r.exclusions) == 0 }

func (r versionRange) match(v Version) bool {
	allowsPrerelease := func(c comparator) bool { return c.bound.Prerelease() != "" && c.bound.getNumbers() == v.getNumbers() }
	return matchAll(r.comparators, v) &&
		(v.Prerelease() == "" || slices.ContainsFunc(r.comparators, allowsPrerelease)) &&
		!slices.ContainsFunc(r.exclusions, func(excluded []comparator) bool { return matchAll(excluded, v) })
}

// add restricts r to the versions that match t.
func (r *versionRange) add(t term) error {
	operand, err := parsePartial(t.operand)
	if err != nil {
		return err
	}
	comparators, err := operand.expand(t.operator)
	if t.operator == "!=" {
		r.exclusions = append(r.exclusions, comparators)
		return err
	}
	// As in node-semver, ">=0.0.0" is no bound, even for a pre-release of 0.0.0.
	r.comparators = append(r.comparators, slices.DeleteFunc(comparators, func(c comparator) bool {
		return c == newLowerBound(Version{})
	})...)
	return err
}

const fullNumberCount = 3

// partial is a version whose trailing numbers may be wildcards or absent.
type partial struct {
	first       Version // with 0 for each wildcard
	numberCount int
}

var (
	errPartial       = errors.New("expected a version, with no pre-release or build unless it has three numbers")
	errAfterWildcard = errors.New("a number follows a wildcard")
	errNoSuccessor   = errors.New("the upper bound does not fit in 64 bits")
)

func parsePartial(s string) (partial, error) {
	if v, err := Parse(s); err == nil {
		prerelease, _, _ := strings.Cut(v.getSuffix(), "+")
		v = v.withSuffix(prerelease)
		return partial{v, fullNumberCount}, nil
	}
	numbers, numberCount := [fullNumberCount]string{"0", "0", "0"}, 0
	parts := strings.Split(strings.TrimPrefix(s, "v"), ".")
	for i, part := range parts {
		switch {
		case i == len(numbers):
			return partial{}, errPartial
		case part == "x" || part == "X" || part == "*":
		case !isNumeric(part):
			return partial{}, errPartial
		case i > numberCount:
			return partial{}, errAfterWildcard
		default:
			numbers[i] = part
			numberCount++
		}
	}
	first, err := parseVersion(strings.Join(numbers[:], "."))
	return partial{first, numberCount}, err
}

// expand returns the comparators of the term that has operator and p. For "!=" they
// match the excluded versions.
func (p partial) expand(operator string) ([]comparator, error) {
	isFull := p.numberCount == fullNumberCount
	prefixLength := p.numberCount // how many leading numbers the operator holds constant
	switch operator {
	case "", "=", "!=":
		if isFull {
			return []comparator{{bound: p.first, equal: true}}, nil
		}
	case ">=", "=>":
		return []comparator{newLowerBound(p.first)}, nil
	case "<":
		if isFull {
			return []comparator{{bound: p.first, older: true}}, nil
		}
		return []comparator{newUpperBound(p.first)}, nil
	case ">":
		if isFull {
			return []comparator{{bound: p.first, newer: true}}, nil
		}
		if p.numberCount == 0 {
			return []comparator{newUpperBound(Version{})}, nil
		}
		next, err := p.incrementPrefix(prefixLength)
		return []comparator{newLowerBound(next)}, err
	case "<=", "=<":
		if isFull {
			return []comparator{{bound: p.first, older: true, equal: true}}, nil
		}
	case "~", "~>":
		prefixLength = min(prefixLength, 2)
	case "^":
		numbers := p.first.getNumbers()
		if i := slices.IndexFunc(numbers[:], func(n uint64) bool { return n != 0 }); i >= 0 {
			prefixLength = i + 1
		}
	default:
		return nil, fmt.Errorf("unknown operator %.8q", operator)
	}
	if prefixLength == 0 {
		return nil, nil
	}
	next, err := p.incrementPrefix(prefixLength)
	if operator == "<=" || operator == "=<" {
		return []comparator{newUpperBound(next)}, err
	}
	return []comparator{newLowerBound(p.first), newUpperBound(next)}, err
}

// incrementPrefix returns the first release after those that share the first length numbers of p.
func (p partial) incrementPrefix(length int) (Version, error) {
	numbers := p.first.getNumbers()
	if numbers[length-1] == math.MaxUint64 {
		return Version{}, errNoSuccessor
	}
	numbers[length-1]++
	clear(numbers[length:])
	return Version{major: numbers[0], minor: numbers[1], patch: numbers[2]}, nil
}
