// Package specfile loads YAML and JSON files strictly into fleetspec's types, and into
// structs that contain them. It decodes, applies defaults and validates, and returns
// every problem at once as [Errors], each with its line, column and path.
//
// All functions are safe for concurrent use. docs/specfile.md lists the rules.
package specfile

import (
	"io"
	"os"
	"reflect"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// The limits of one input. Exceeding one is an error of kind [LimitExceeded].
const (
	// MaxSize is the maximum length in bytes.
	MaxSize = 16 << 20
	// MaxDepth is the maximum nesting depth of mappings and lists, with aliases expanded.
	MaxDepth = jsonscan.MaxDepth
	// MaxExpansion is the maximum number of bytes that aliases add. Each key and
	// value counts as its text plus 32 bytes.
	MaxExpansion = 16 << 20
)

// Decode returns the one YAML or JSON document in data, decoded strictly, with defaults
// applied, and validated. No document and a second document are errors. After an error
// the result is the zero T. The error is [Errors], unless T has an invalid `validate:` tag.
func Decode[T any](data []byte) (T, error) { return getFirst(decodeInput[T]("", data, true)) }

// DecodeAll is [Decode] for any number of documents: YAML's, separated by "---", or
// consecutive JSON values. It skips empty documents. After an error the result is nil.
func DecodeAll[T any](data []byte) ([]T, error) { return decodeInput[T]("", data, false) }

// Load is [Decode] for the file at path, which its errors name.
func Load[T any](path string) (T, error) { return getFirst(loadFile[T](path, true)) }

// LoadAll is [DecodeAll] for the file at path, which its errors name.
func LoadAll[T any](path string) ([]T, error) { return loadFile[T](path, false) }

func getFirst[T any](values []T, err error) (first T, _ error) {
	if err != nil {
		return first, err
	}
	return values[0], nil
}

func loadFile[T any](path string, single bool) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if err != nil {
		return nil, err
	}
	return decodeInput[T](path, data, single)
}

func decodeInput[T any](file string, data []byte, single bool) ([]T, error) {
	documents, format, parseErr := parse(data)
	d := decoder{format: format, errs: errorList{file: file}}
	switch {
	case single && len(documents) > 1:
		d.errs.add(documents[1].newError(Syntax, "expected one document, found a second"))
		documents = documents[:1]
	case single && len(documents) == 0 && parseErr == nil:
		d.errs.add(position{1, 1}.newError(Syntax, "expected a document, found empty input"))
	}
	if parseErr != nil {
		d.errs.add(*parseErr)
	}
	values := make([]T, len(documents))
	for i := range documents {
		if err := d.decodeDocument(&documents[i], reflect.ValueOf(&values[i]).Elem()); err != nil {
			return nil, err
		}
	}
	if err := d.errs.asError(); err != nil {
		return nil, err
	}
	return values, nil
}

// decodeDocument records the problems of root. It returns an error only if v's type cannot be validated.
func (d *decoder) decodeDocument(root *node, v reflect.Value) error {
	if root.kind == nullKind {
		d.fail(root, WrongType, "expected a document, found null")
		return nil
	}
	d.decode(root, v, getPlan(v.Type()))
	if root.failed {
		return nil
	}
	applyDefaults(v)
	return d.validateDocument(root, v)
}
