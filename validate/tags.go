package validate

import (
	"reflect"
	"slices"

	"github.com/go-playground/validator/v10"

	"github.com/fleetspec/fleetspec/internal/typeinfo"
	"github.com/fleetspec/fleetspec/types"
)

// Package types uses a `rules:` tag in place of `validate:`, with the same syntax.
// Other validators ignore it; they would panic on these rule names in a `validate:`
// tag, as Baetyl's utils.UnmarshalYAML does.

// registerRulesTags makes v apply the `rules:` tags of package types, and returns the
// struct types that it registered. With skipOthers, v also skips the fields that
// lead to no rule, each of which go-playground would copy.
func registerRulesTags(v *validator.Validate, skipOthers bool) (registered []reflect.Type) {
	var register func(t reflect.Type) (hasRules bool)
	register = func(t reflect.Type) (hasRules bool) {
		switch kind := t.Kind(); {
		case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map:
			return register(t.Elem())
		case kind != reflect.Struct || !isFleetspecType(t):
			return kind == reflect.Interface
		}
		info, tags := typeinfo.Of(t), map[string]string{}
		for _, f := range info.Fields {
			field := t.Field(f.Index)
			leadsToRule := register(field.Type) || f.RulesTag != ""
			hasRules = hasRules || leadsToRule
			if f.RulesTag != "" {
				tags[field.Name] = f.RulesTag
			} else if skipOthers && !leadsToRule {
				tags[field.Name] = "-"
			}
		}
		if len(tags) > 0 {
			v.RegisterStructValidationMapRules(tags, info.Zero)
			registered = append(registered, t)
		}
		return hasRules || newStructRules()[t] != nil
	}
	for _, root := range []any{
		types.Application{}, types.Configuration{}, types.ConfigurationObject{}, types.Secret{}, types.Node{},
		types.NodeView{}, types.DesireRequest{}, types.DesireResponse{}, types.RPCMqttMessage{},
	} {
		register(reflect.TypeOf(root))
	}
	return registered
}

// findSourceType returns the type of package types that t is defined from, as in
// `type App types.Application`, or nil. go-playground knows the tags of the source type only.
func (e *engine) findSourceType(t reflect.Type, info *typeinfo.Type) reflect.Type {
	if !slices.ContainsFunc(info.Fields, func(f typeinfo.Field) bool { return f.RulesTag != "" }) {
		return nil
	}
	sameRules := func(a, b typeinfo.Field) bool { return a.RulesTag == b.RulesTag }
	for _, source := range e.registered {
		if t.ConvertibleTo(source) && slices.EqualFunc(info.Fields, typeinfo.Of(source).Fields, sameRules) {
			return source
		}
	}
	return nil
}
