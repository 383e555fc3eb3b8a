package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fleetspec/fleetspec/internal/pattern"
)

// CommaList is a set of members in one string, such as "ok,synced".
type CommaList string

// Values returns the members, in order.
func (l CommaList) Values() []string {
	return strings.FieldsFunc(string(l), func(r rune) bool { return r == ',' })
}

// Has reports whether member is in the list.
func (l CommaList) Has(member string) bool { return slices.Contains(l.Values(), member) }

// With returns the list with member appended, unless it is already present.
func (l CommaList) With(member string) (CommaList, error) {
	switch {
	case !pattern.ListMember.Match(member):
		return l, fmt.Errorf("list member %.64q must match %s", member, pattern.ListMember.Expr)
	case l.Has(member):
		return l, nil
	}
	return CommaList(strings.Join(append(l.Values(), member), ",")), nil
}

// Without returns the list without member.
func (l CommaList) Without(member string) CommaList {
	return CommaList(strings.Join(slices.DeleteFunc(l.Values(), func(m string) bool { return m == member }), ","))
}
