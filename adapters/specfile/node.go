package specfile

import "github.com/fleetspec/fleetspec/validate"

type format uint8

const (
	yamlFormat format = iota
	jsonFormat
)

type nodeKind uint8

const (
	nullKind    nodeKind = iota
	plainKind            // an unquoted scalar, whose type depends on its target
	stringKind           // a quoted, block or !!str scalar
	binaryKind           // a !!binary scalar
	listKind             // a YAML sequence or JSON array
	mappingKind          // a YAML mapping or JSON object
	invalidKind          // unsupported YAML; the text is the error message
)

type position struct{ line, column int32 }

func (p position) newError(kind validate.Kind, message string) Error {
	return Error{Line: int(p.line), Column: int(p.column), Kind: kind, Message: message}
}

// node is a value of either format, with aliases and merge keys expanded.
type node struct {
	position
	keyPosition position // of a mapping's member
	key         string   // as written, until the decoder replaces it with the field's JSON name
	text        string   // of a scalar
	source      string   // in JSON, the value as written
	children    []node
	kind        nodeKind

	// The decoder sets these, to locate and filter validation errors.
	failed   bool // has a decoding error
	embedded bool // its key adds no step to a path
}

func (n *node) isScalar() bool { return n.kind == plainKind || n.kind == stringKind }

// describe names the type of n.
func (n *node) describe() string {
	switch {
	case n.kind == listKind:
		return "a list"
	case n.kind == mappingKind:
		return "a mapping"
	case n.kind == binaryKind:
		return "binary data"
	case n.kind == stringKind:
		return "a quoted string"
	case isBoolean(n.text):
		return "a boolean"
	}
	if number, err := normalizeNumber(n.text); number != "" || err != nil {
		return "a number"
	}
	return "a string"
}
