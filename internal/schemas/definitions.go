package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/invopop/jsonschema"

	"github.com/fleetspec/fleetspec/types"
)

type schema = jsonschema.Schema

const definitionPrefix = "#/$defs/"

// A dialect selects what a set of definitions accepts.
type dialect struct {
	hasRules   bool // apply the rules of package validate
	isYAML     bool // also accept YAML's keys, numeric quantities and empty values
	isProtocol bool // describe the handler: it ignores unknown fields, and sends readable desires and resources
}

var docLink = regexp.MustCompile(`\[([A-Za-z][\w.]*)\]`)

// readComments returns the comments of the types and their fields, by qualified name.
func readComments() (map[string]string, error) {
	var reflector jsonschema.Reflector
	const importPath = "github.com/fleetspec/fleetspec/internal/schemas"
	for _, directory := range []string{"../../types", "../../adapters/httpsync"} {
		if err := reflector.AddGoComments(importPath, directory, jsonschema.WithFullComment()); err != nil {
			return nil, fmt.Errorf("reading the comments of %s: %w", path.Join(importPath, directory), err)
		}
	}
	for name, text := range reflector.CommentMap {
		reflector.CommentMap[name] = docLink.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1")
	}
	return reflector.CommentMap, nil
}

// A builder adds what reflection cannot see: encodings, null, defaults and rules.
type builder struct {
	dialect
	reflector   jsonschema.Reflector
	definitions jsonschema.Definitions
	structs     map[string]reflect.Type // by definition name
	err         error
}

// buildDefinitions returns the schemas of roots and of the structs that they contain.
func buildDefinitions(d dialect, comments map[string]string, roots []reflect.Type) (jsonschema.Definitions, error) {
	b := &builder{dialect: d, definitions: jsonschema.Definitions{}, structs: map[string]reflect.Type{}}
	b.reflector = jsonschema.Reflector{
		Anonymous: true, RequiredFromJSONSchemaTags: true, AllowAdditionalProperties: d.isProtocol,
		CommentMap: comments, Mapper: b.mapType,
	}
	for _, t := range roots {
		if s := b.reflectType(t); s.Ref == "" {
			completeType(s, t, true)
			s.Description = b.getTypeComment(t)
			b.definitions[t.Name()] = s
		}
	}
	for name, t := range b.structs {
		for _, field := range reflect.VisibleFields(t) {
			if err := b.completeField(b.definitions[name], field); err != nil {
				return nil, fmt.Errorf("%s.%s: %w", name, field.Name, err)
			}
		}
		b.applyStructRules(b.definitions[name], t)
	}
	return b.definitions, b.err
}

// reflectType returns the schema of t, and collects the definitions that it refers to.
func (b *builder) reflectType(t reflect.Type) *schema {
	s := b.reflector.ReflectFromType(t)
	maps.Copy(b.definitions, s.Definitions)
	s.Version, s.Definitions = "", nil
	return s
}

func (b *builder) getTypeComment(t reflect.Type) string {
	return b.reflector.CommentMap[t.PkgPath()+"."+t.Name()]
}

// mapType returns the schema of a type with its own encoding, or nil to reflect it.
func (b *builder) mapType(t reflect.Type) *schema {
	if s := b.getEncodingSchema(t); s != nil {
		return s
	}
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
	case kind == reflect.Struct:
		if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()) {
			b.err = fmt.Errorf("%s has a MarshalJSON method: add it to getEncodingSchema", t)
		}
		b.structs[t.Name()] = t
	case t.Name() == "":
	// The name of a generic type is no valid definition name.
	case kind == reflect.Map:
		return b.reflectType(reflect.MapOf(t.Key(), t.Elem()))
	case kind == reflect.Slice:
		return b.reflectType(reflect.SliceOf(t.Elem()))
	}
	return nil
}

// completeField amends the property of field in the schema of its struct.
func (b *builder) completeField(parent *schema, field reflect.StructField) error {
	name := getJSONName(field)
	property, found := parent.Properties.Get(name)
	if field.Anonymous || !found {
		return nil
	}
	if property.Description == "" {
		property.Description = b.getTypeComment(field.Type)
	}
	if property.Ref == "" && property.Properties != nil {
		// Baetyl's nodes hold documents with other values under the keys of the lists.
		for list := range property.Properties.ValuesFromOldest() {
			list.Extras = nil
		}
	}
	isRequired := false
	defaultText, hasDefault := field.Tag.Lookup("default")
	if b.hasRules {
		rejectsZero, err := b.applyRulesTag(property, field)
		if err != nil {
			return err
		}
		isRequired = rejectsZero && !hasDefault
	}
	if isRequired {
		parent.Required = append(parent.Required, name)
	}
	completeType(property, field.Type, !isRequired)
	if b.isYAML && !isRequired {
		allowType(property, "null") // a key without a value
		yamlName, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		for _, alias := range []string{field.Tag.Get("yamlalias"), yamlName} {
			if alias != "" && alias != name {
				parent.Properties.Set(alias, property)
				parent.AllOf = append(parent.AllOf, &schema{Not: &schema{Required: []string{name, alias}}})
			}
		}
	}
	var err error
	if hasDefault {
		property.Default, err = parseDefault(field.Type, defaultText)
	}
	return err
}

func getJSONName(field reflect.StructField) string {
	if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
		return name
	}
	return field.Name
}

func parseDefault(t reflect.Type, text string) (any, error) {
	switch {
	case t == reflect.TypeFor[types.Duration]():
		return time.ParseDuration(text)
	case t.Kind() == reflect.String:
		return text, nil
	}
	return json.RawMessage(text), nil
}
