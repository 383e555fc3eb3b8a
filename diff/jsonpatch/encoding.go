package jsonpatch

import (
	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// Decode reads and checks the text of a patch. Unknown members of an operation
// are ignored, a repeated member is [ErrMalformed], and null is an empty patch.
func Decode(data []byte) (Patch, error) {
	operations, err := parseOperations(data)
	if err != nil {
		return nil, err
	}
	patch := make(Patch, len(operations))
	for i, o := range operations {
		if patch[i] = o.Operation; o.Op.takesValue() {
			if patch[i].Value, err = jsonvalue.Decode(o.valueText, jsonvalue.PlainNumbers); err != nil {
				return nil, o.newError(i, err)
			}
		}
	}
	return patch, nil
}

// textOperation is an operation whose value is JSON text.
type textOperation struct {
	Operation
	valueText []byte
}

// parseOperations checks a patch, and reads no further than diff.MaxOperations allows.
func parseOperations(data []byte) ([]textOperation, error) {
	s := jsonscan.Scanner{Data: data}
	start := s.Start()
	if s.At(start) != '[' {
		text, err := jsonscan.Check(data)
		if err == nil && string(text) != "null" {
			err = newMalformedError("expected an array of operations")
		}
		return nil, err
	}
	items := make([][]byte, 0, 16)
	end := scanChildren(&s, start, func(_, item []byte) bool {
		items = append(items, item)
		return len(items) <= diff.MaxOperations
	})
	if len(items) > diff.MaxOperations {
		return nil, ErrTooManyOperations
	}
	if err := s.Finish(end); err != nil {
		return nil, err
	}
	operations := make([]textOperation, len(items))
	for i, item := range items {
		if err := operations[i].parse(item); err != nil {
			return nil, operations[i].newError(i, err)
		}
	}
	return operations, nil
}

// parse sets o from valid text. After an error, o has the fields that were read.
func (o *textOperation) parse(text []byte) error {
	if text[0] != '{' {
		return newMalformedError("expected an object")
	}
	members, memberCount := map[string][]byte{}, 0
	scanChildren(&jsonscan.Scanner{Data: text}, 0, func(quotedKey, value []byte) bool {
		members[unquoteString(quotedKey)] = value
		memberCount++
		return true
	})
	getString := func(name string) (string, bool) {
		if value := members[name]; value != nil && value[0] == '"' {
			return unquoteString(value), true
		}
		return "", false
	}
	op, _ := getString("op")
	o.Op = Op(op)
	var ok bool
	if o.Path, ok = getString("path"); !ok {
		return newMalformedError(`"path" must be a string`)
	}
	if o.Op.takesFrom() {
		if o.From, ok = getString("from"); !ok {
			return newMalformedError(`"from" must be a string`)
		}
	}
	if len(members) < memberCount {
		return newMalformedError("a member is repeated")
	}
	if o.Op.takesValue() {
		if o.valueText, ok = members["value"]; !ok {
			return newMalformedError(`"value" is missing`)
		}
	}
	return o.check()
}

// UnmarshalJSON is [Decode].
func (p *Patch) UnmarshalJSON(data []byte) error {
	patch, err := Decode(data)
	if err == nil {
		*p = patch
	}
	return err
}

// MarshalJSON checks the patch and writes it. A nil patch is [].
func (p Patch) MarshalJSON() ([]byte, error) {
	p, err := p.clone()
	if err != nil {
		return nil, err
	}
	return jsonvalue.Marshal(p.wire())
}

// wireOperation has pointers because an empty from and a null value must be written.
type wireOperation struct {
	Op    Op      `json:"op"`
	From  *string `json:"from,omitempty"`
	Path  string  `json:"path"`
	Value *any    `json:"value,omitempty"`
}

func (o Operation) wire() wireOperation {
	w := wireOperation{Op: o.Op, Path: o.Path}
	if o.Op.takesFrom() {
		w.From = &o.From
	}
	if o.Op.takesValue() {
		w.Value = &o.Value
	}
	return w
}

func (p Patch) wire() []wireOperation {
	out := make([]wireOperation, len(p))
	for i, o := range p {
		out[i] = o.wire()
	}
	return out
}
