package opbits

// Perm holds a role's permissions on an object.
type Perm uint8

// The single permissions.
const (
	PermRead   Perm = 1 << 0
	PermWrite  Perm = 1 << 1
	PermCreate Perm = 1 << 2
	PermDelete Perm = 1 << 3
	PermList   Perm = 1 << 4
)

var permNames = bitNames[Perm]{
	{PermRead, "read"}, {PermWrite, "write"}, {PermCreate, "create"}, {PermDelete, "delete"},
	{PermList, "list"},
}

// The usual combinations.
const (
	PermPut    = PermWrite | PermCreate
	PermMirror = PermRead | PermList
	PermAll    = PermPut | PermMirror | PermDelete
)

// ParsePerm parses the format of String.
func ParsePerm(text string) (Perm, error) { return permNames.parse(text) }

// String returns the names of the bits, joined by commas.
func (p Perm) String() string { return permNames.format(p) }

// Has reports whether every bit of op is set. It is true if op is 0.
func (p Perm) Has(op Perm) bool { return hasAll(p, op) }

// With returns p with the bits of op set.
func (p Perm) With(op Perm) Perm { return p | op }

// Without returns p with the bits of op cleared.
func (p Perm) Without(op Perm) Perm { return p &^ op }
