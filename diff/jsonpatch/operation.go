package jsonpatch

import (
	"encoding/json/jsontext"
	"strings"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// Op is the kind of an operation.
type Op string

// The operations of RFC 6902.
const (
	Add        = Op(diff.Add)
	Remove     = Op(diff.Remove)
	Replace    = Op(diff.Replace)
	Move    Op = "move"
	Copy    Op = "copy"
	Test    Op = "test"
)

func (op Op) takesValue() bool { return op == Add || op == Replace || op == Test }
func (op Op) takesFrom() bool  { return op == Move || op == Copy }
func (op Op) isValid() bool    { return op == Remove || op.takesValue() || op.takesFrom() }

// Operation is one step of a patch. Fields that its Op does not use are ignored,
// and a [Patch] omits them from its JSON.
type Operation struct {
	Op    Op     `json:"op"`
	Path  string `json:"path"`  // an RFC 6901 JSON Pointer; empty is the whole document
	From  string `json:"from"`  // likewise, for Move and Copy
	Value any    `json:"value"` // for Add, Replace and Test; nil is null
}

func (o Operation) isReadOnly() bool { return o.Op == Test || (o.Op == Move && o.From == o.Path) }

// Patch is a list of operations, applied in order.
type Patch []Operation

// check reports the errors that do not depend on a document.
func (o Operation) check() error {
	switch {
	case !o.Op.isValid():
		return newMalformedError(`"op" must be add, remove, replace, move, copy or test`)
	case !jsontext.Pointer(o.Path).IsValid():
		return newMalformedError(`"path" is not a JSON Pointer`)
	case o.Op.takesFrom() && !jsontext.Pointer(o.From).IsValid():
		return newMalformedError(`"from" is not a JSON Pointer`)
	case o.Op == Move && strings.HasPrefix(o.Path, o.From+"/"):
		return newMalformedError("a value cannot move into itself")
	case o.Op == Remove && o.Path == "":
		return newMalformedError("the whole document cannot be removed")
	}
	return nil
}

// clone returns a checked copy of p whose values are plain and its own.
func (p Patch) clone() (Patch, error) {
	if len(p) > diff.MaxOperations {
		return nil, ErrTooManyOperations
	}
	out := make(Patch, len(p))
	for i, o := range p {
		out[i] = Operation{Op: o.Op, Path: o.Path}
		if o.Op.takesFrom() {
			out[i].From = o.From
		}
		err := o.check()
		if err == nil && o.Op.takesValue() {
			out[i].Value, err = jsonvalue.Copy(o.Value, 0)
		}
		if err != nil {
			return nil, o.newError(i, err)
		}
	}
	return out, nil
}
