package cluster

import (
	"path"
	"strings"

	"github.com/fleetspec/fleetspec/internal/pattern"
)

// Name is a path-like name, such as "cfg/mysql".
type Name string

// Clean returns the shortest equivalent of n, with no slash at either end.
func (n Name) Clean() Name {
	if n == "" {
		return n
	}
	return Name(strings.Trim(path.Clean(string(n)), "/"))
}

// Valid reports whether the clean name has a slash, and is lower-case letters
// and digits joined by single "-", ".", "_", "~" or "/".
func (n Name) Valid() bool {
	clean := string(n.Clean())
	return strings.Contains(clean, "/") && pattern.Name.Match(clean)
}
