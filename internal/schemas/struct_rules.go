package main

import (
	"reflect"

	"github.com/invopop/jsonschema"

	"github.com/fleetspec/fleetspec/types"
)

// applyStructRules adds the constraints across the fields of the struct type t.
func (b *builder) applyStructRules(s *schema, t reflect.Type) {
	if t == reflect.TypeFor[types.ResourceValue]() && (b.hasRules || b.isProtocol) {
		s.AllOf = []*schema{
			newContentRule[types.Application](types.KindApp, types.KindApplication),
			newContentRule[types.Configuration](types.KindConfig, types.KindConfiguration),
			newContentRule[types.Secret](types.KindSecret),
			newContentRule[types.Node](types.KindNode),
		}
	}
	if !b.hasRules {
		return
	}
	switch t {
	case reflect.TypeFor[types.Application]():
		s.AllOf = append(s.AllOf, newImageRules()...)
		initService := &schema{Properties: jsonschema.NewProperties()}
		for _, name := range []string{"livenessProbe", "readinessProbe", "startupProbe"} {
			initService.Properties.Set(name, &schema{Type: "null"})
		}
		s.Properties.Value("initServices").Items.AllOf = []*schema{initService}
	case reflect.TypeFor[types.Service]():
		single := newObjectSchema("successThreshold", &schema{Maximum: "1"})
		restrictProbe(s.Properties.Value("livenessProbe"), single)
		restrictProbe(s.Properties.Value("startupProbe"), single)
		restrictProbe(s.Properties.Value("readinessProbe"), newObjectSchema("terminationGracePeriodSeconds", &schema{Type: "null"}))
	case reflect.TypeFor[types.Environment]():
		s.Properties.Value("name").Pattern = `^[ -<>-~]*$`
	case reflect.TypeFor[types.HTTPHeader]():
		s.Properties.Value("name").Pattern = `^[A-Za-z0-9-]*$`
	case reflect.TypeFor[types.Probe](), reflect.TypeFor[types.ProbeHandler]():
		s.OneOf = newFieldAlternatives[types.ProbeHandler]()
	case reflect.TypeFor[types.Volume](), reflect.TypeFor[types.VolumeSource]():
		s.OneOf = newFieldAlternatives[types.VolumeSource]()
	}
}

// restrictProbe adds rule to a service's probe, and rejects port names, which a service cannot declare.
func restrictProbe(probe, rule *schema) {
	action := &schema{Properties: newObjectSchema("port", &schema{Pattern: `^[0-9]+$`}).Properties}
	ports := newObjectSchema("httpGet", action)
	ports.Properties.Set("tcpSocket", action)
	probe.AllOf = []*schema{{Properties: ports.Properties}, {Properties: rule.Properties}}
}

// newImageRules requires an image for each service that runs in a pod. The server
// derives the image of a function from its runtime.
func newImageRules() []*schema {
	hasImage := requireProperty("image", &schema{Type: "string", Pattern: `^[^ \t\r\n]+$`})
	hasRuntime := requireProperty("functionConfig", requireProperty("runtime", &schema{Type: "string", MinLength: new(uint64(1))}))
	newRule := func(hasType, service *schema) *schema {
		hasType.Properties.Set("mode", &schema{Enum: []any{types.NodeModeKube, "", nil}})
		services := newObjectSchema("services", &schema{Items: service})
		services.Properties.Set("initServices", &schema{Items: service})
		return &schema{If: hasType, Then: services}
	}
	return []*schema{
		newRule(newObjectSchema("type", &schema{Enum: []any{types.AppTypeContainer, "", nil}}), hasImage),
		newRule(requireProperty("type", newEnumeration(types.AppTypeFunction)), &schema{AnyOf: []*schema{hasImage, hasRuntime}}),
	}
}

// newFieldAlternatives returns, for each pointer field of T, a schema that requires it to be set.
func newFieldAlternatives[T any]() (alternatives []*schema) {
	for field := range reflect.TypeFor[T]().Fields() {
		alternatives = append(alternatives, requireProperty(getJSONName(field), &schema{Type: "object"}))
	}
	return alternatives
}

// newContentRule makes the value of a resource of one of the kinds a T.
func newContentRule[T any](kinds ...types.Kind) *schema {
	return &schema{
		If:   requireProperty("kind", newEnumeration(kinds...)),
		Then: requireProperty("value", &schema{Ref: definitionPrefix + reflect.TypeFor[T]().Name()}),
	}
}

func requireProperty(name string, property *schema) *schema {
	s := newObjectSchema(name, property)
	s.Required = []string{name}
	return s
}

func newEnumeration[T ~string](values ...T) *schema {
	s := &schema{}
	for _, value := range values {
		s.Enum = append(s.Enum, value)
	}
	return s
}
