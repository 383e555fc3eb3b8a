package labels

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fleetspec/fleetspec/internal/pattern"
)

// SyntaxError reports a malformed selector. It does not quote the text.
type SyntaxError struct {
	Offset   int    // of the token in error, in bytes
	Expected string // what would be valid there
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("invalid selector at offset %d: expected %s", e.Offset, e.Expected)
}

const (
	expectedKey   = `a label key: 1 to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end, after an optional lower-case DNS name and "/"`
	expectedValue = `a label value: at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end`
)

// ParseSelector parses s. An empty or blank selector matches everything. The error
// is a [*SyntaxError].
func ParseSelector(s string) (Selector, error) {
	p, selector := parser{text: s}, Selector{text: s}
	if p.advance(); p.token == "" {
		return selector, nil
	}
	for {
		r, err := p.parseRequirement()
		if err != nil {
			return Selector{}, err
		}
		if selector.requirements = append(selector.requirements, r); p.token == "" {
			return selector, nil
		}
		if !p.accept(",") {
			return Selector{}, p.newError(`"," or the end`)
		}
	}
}

type parser struct {
	text   string
	token  string // empty at the end
	offset int    // of token
}

const (
	whitespace = " \t\r\n"
	symbols    = "=!(),<>"
)

func (p *parser) advance() {
	rest := strings.TrimLeft(p.text[p.offset+len(p.token):], whitespace)
	length := strings.IndexAny(rest, whitespace+symbols)
	switch {
	case length < 0:
		length = len(rest)
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "!="):
		length = 2
	case length == 0:
		length = 1
	}
	p.offset, p.token = len(p.text)-len(rest), rest[:length]
}

func (p *parser) accept(token string) bool {
	found := p.token == token
	if found {
		p.advance()
	}
	return found
}

func (p *parser) newError(expected string) error { return &SyntaxError{p.offset, expected} }

func (p *parser) parseRequirement() (r Requirement, err error) {
	negated := p.accept("!")
	if r.key = p.token; !pattern.IsLabelKey(r.key) {
		return r, p.newError(expectedKey)
	}
	switch p.advance(); {
	case negated:
		r.operator = DoesNotExist
	case p.token == "" || p.token == ",":
		r.operator = Exists
	case p.accept("="), p.accept("=="):
		r.operator, err = In, p.parseValue(&r.values)
	case p.accept("!="):
		r.operator, err = NotIn, p.parseValue(&r.values)
	case p.accept("in"):
		r.operator, err = In, p.parseValueList(&r.values)
	case p.accept("notin"):
		r.operator, err = NotIn, p.parseValueList(&r.values)
	case p.accept(">"):
		r.operator, err = GreaterThan, p.parseLimit(&r.limit)
	case p.accept("<"):
		r.operator, err = LessThan, p.parseLimit(&r.limit)
	default:
		err = p.newError("an operator: =, ==, !=, in, notin, > or <")
	}
	return r, err
}

// parseValue appends a value, which is empty before a delimiter.
func (p *parser) parseValue(values *[]string) error {
	switch {
	case p.token == "" || p.token == "," || p.token == ")":
		*values = append(*values, "")
	case pattern.IsLabelValue(p.token):
		*values = append(*values, p.token)
		p.advance()
	default:
		return p.newError(expectedValue)
	}
	return nil
}

func (p *parser) parseValueList(values *[]string) error {
	if !p.accept("(") {
		return p.newError(`"("`)
	}
	for more := true; more; more = p.accept(",") {
		if err := p.parseValue(values); err != nil {
			return err
		}
	}
	if !p.accept(")") {
		return p.newError(`"," or ")"`)
	}
	slices.Sort(*values)
	*values = slices.Compact(*values)
	return nil
}

func (p *parser) parseLimit(limit *int64) (err error) {
	if *limit, err = strconv.ParseInt(p.token, 10, 64); err != nil || !pattern.IsLabelValue(p.token) {
		return p.newError("an integer without a sign, below 2^63")
	}
	p.advance()
	return nil
}
