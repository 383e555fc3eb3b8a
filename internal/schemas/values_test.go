package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/fuzz"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/validate"
)

var compiler = func() *validator.Compiler {
	c := validator.NewCompiler()
	c.AssertFormat()
	return c
}()

// compileSchema also checks the file against the 2020-12 metaschema. An empty typeName selects its root.
func compileSchema(t *testing.T, file, typeName string) *validator.Schema {
	t.Helper()
	location := filepath.Join(outputDirectory, file)
	if typeName != "" {
		location += definitionPrefix + typeName
	}
	s, err := compiler.Compile(location)
	require.NoError(t, err)
	return s
}

func validateJSON(s *validator.Schema, text []byte) error {
	value, err := validator.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return err
	}
	return s.Validate(value)
}

func validateValue(s *validator.Schema, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return validateJSON(s, text)
}

func TestValidValuesPass(t *testing.T) {
	for _, edgeType := range listEdgeTypes() {
		t.Run(edgeType.Name(), func(t *testing.T) {
			edge, wire := compileSchema(t, edgeFile, edgeType.Name()), compileSchema(t, wireFile, edgeType.Name())
			assert.NoError(t, validateValue(wire, reflect.New(edgeType).Interface()), "the zero value")
			fuzz.Run(t, fuzz.Valid, 50, func(g *fuzz.Generator) error {
				value := g.Pointer(edgeType)
				return errors.Join(validateValue(edge, value), validateValue(wire, value))
			})
		})
	}
	for _, editorType := range editorTypes {
		s := compileSchema(t, getEditorFile(editorType), "")
		fuzz.Run(t, fuzz.Valid, 50, func(g *fuzz.Generator) error { return validateValue(s, g.Pointer(editorType)) })
	}
}

// The vectors hold arbitrary text, so the schema with rules must accept those that package validate accepts.
func TestWireVectorsPass(t *testing.T) {
	typesByName := map[string]reflect.Type{}
	for _, edgeType := range listEdgeTypes() {
		typesByName[edgeType.Name()] = edgeType
	}
	validCount := 0
	for line := range strings.Lines(readFile(t, "../../types/testdata/wire.jsonl")) {
		var vector struct {
			Name, Type string
			JSON       json.RawMessage
		}
		require.NoError(t, json.Unmarshal([]byte(line), &vector))
		assert.NoError(t, validateJSON(compileSchema(t, wireFile, vector.Type), vector.JSON), vector.Name)
		value := reflect.New(typesByName[vector.Type]).Interface()
		require.NoError(t, types.Unmarshal(vector.JSON, value), vector.Name)
		if validate.Struct(value) == nil {
			validCount++
			assert.NoError(t, validateJSON(compileSchema(t, edgeFile, vector.Type), vector.JSON), vector.Name)
		}
	}
	assert.Greater(t, validCount, 50)
}

func TestViewVectorsPass(t *testing.T) {
	for line := range strings.Lines(readFile(t, "../../types/testdata/view.jsonl")) {
		var vector struct {
			Name     string
			Node     json.RawMessage
			Expected json.RawMessage `json:"want"`
		}
		require.NoError(t, json.Unmarshal([]byte(line), &vector))
		assert.NoError(t, validateJSON(compileSchema(t, wireFile, "Node"), vector.Node), vector.Name)
		if vector.Expected != nil {
			assert.NoError(t, validateJSON(compileSchema(t, wireFile, "NodeView"), vector.Expected), vector.Name)
		}
	}
}

// Zeroing one field of a valid value tests required, omitempty and null for every field.
func TestZeroFieldsPassWhenValid(t *testing.T) {
	for _, edgeType := range listEdgeTypes() {
		if edgeType.Kind() != reflect.Struct {
			continue
		}
		s := compileSchema(t, edgeFile, edgeType.Name())
		for field := range edgeType.Fields() {
			fuzz.Run(t, fuzz.Valid, 3, func(g *fuzz.Generator) error {
				value := g.Pointer(edgeType)
				if field.IsExported() {
					reflect.ValueOf(value).Elem().FieldByIndex(field.Index).SetZero()
				}
				if err := validateValue(s, value); err != nil && validate.Struct(value) == nil {
					return fmt.Errorf("%s with a zero %s: %w", edgeType, field.Name, err)
				}
				return nil
			})
		}
	}
}

func TestOwnEncodings(t *testing.T) {
	for _, c := range []struct{ typeName, valid, invalid string }{
		{"IntOrString", `"http"`, `{"IntVal":80}`},
		{"IntOrString", `80`, `5000000000`},
		{"STSRequest", `{"expiredTime":43200000000000}`, `{"expiredTime":"12h"}`},
		{"Secret", `{"data":{"a":"aGk=","b":null,"c":""}}`, `{"data":{"a":[104,105]}}`},
		{"Secret", `{"createTime":"0001-01-01T00:00:00Z"}`, `{"createTime":"yesterday"}`},
		{"DesireRequest", `{"infos":null}`, `{"infos":{}}`},
		{"Message", `{"meta":null,"content":[1]}`, `{"meta":[]}`},
		{"Desire", `{"apps":"any","other":1}`, `[]`},
		{"Resources", `{"limits":{"cpu":"1"}}`, `{"limits":{"cpu":1}}`},
	} {
		s := compileSchema(t, wireFile, c.typeName)
		assert.NoError(t, validateJSON(s, []byte(c.valid)), c.valid)
		assert.Error(t, validateJSON(s, []byte(c.invalid)), c.invalid)
	}
}

func TestDocumentLists(t *testing.T) {
	desire, node := compileSchema(t, edgeFile, "Desire"), compileSchema(t, edgeFile, "Node")
	assert.NoError(t, validateJSON(desire, []byte(`{"apps":null,"sysapps":[{"name":"a","extra":1}],"other":1}`)))
	assert.Error(t, validateJSON(desire, []byte(`{"apps":[{"name":"a","version":1.10}]}`)))
	assert.Error(t, validateJSON(desire, []byte(`{"apps":"a"}`)))
	assert.NoError(t, validateJSON(node, []byte(`{"desire":{"apps":"a"}}`)))
}

func TestResourceContentFollowsItsKind(t *testing.T) {
	s := compileSchema(t, edgeFile, "ResourceValue")
	const content = `"name":"a","value":{"name":"a","data":{"key":"plain text"}}}`
	assert.NoError(t, validateJSON(s, []byte(`{"kind":"config",`+content)))
	assert.Error(t, validateJSON(s, []byte(`{"kind":"secret",`+content)))
	assert.Error(t, validateJSON(s, []byte(`{"kind":"app",`+content)))
}
