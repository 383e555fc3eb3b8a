package specfile

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/rollout"
)

// plan describes how to decode a type. It is read-only once built.
type plan struct {
	hasMethod   bool // UnmarshalJSON or UnmarshalText decodes it
	isDuration  bool
	hasAppLists bool          // a desire or a report
	elem        *plan         // of an array, map, pointer or slice
	fields      [2]fieldTable // of a struct, by format
	inlineMap   *field        // of a struct; it takes the YAML keys that match no field
}

type fieldTable map[string]*field

// field is a struct field, possibly promoted from an embedded struct.
type field struct {
	name      string // in JSON and in paths
	index     []int
	plan      *plan
	rank      int  // among the fields with one key, the lowest has priority
	quoted    bool // has the JSON option "string"
	embedded  bool // an embedded struct, which YAML libraries write under a key of its own
	isAlias   bool // the key is a secondary spelling
	isContent bool // types.ResourceValue.Value
}

var (
	plans         sync.Map // reflect.Type to *plan
	durationTypes = []reflect.Type{
		reflect.TypeFor[time.Duration](), reflect.TypeFor[types.Duration](), reflect.TypeFor[rollout.Duration](),
	}
)

func getPlan(t reflect.Type) *plan {
	p, ok := plans.Load(t)
	if !ok {
		p, _ = plans.LoadOrStore(t, planner{}.buildPlan(t))
	}
	return p.(*plan)
}

// planner holds the plans under construction, for recursive types.
type planner map[reflect.Type]*plan

func (b planner) buildPlan(t reflect.Type) *plan {
	if p := b[t]; p != nil {
		return p
	}
	p := &plan{
		hasMethod:   codec.HasUnmarshalMethod(t) && !jsonvalue.HasDefaultEncoding(t) || t == reflect.TypeFor[json.Number](),
		isDuration:  slices.Contains(durationTypes, t),
		hasAppLists: t == reflect.TypeFor[types.Desire]() || t == reflect.TypeFor[types.Report](),
	}
	b[t] = p
	switch t.Kind() {
	case reflect.Array, reflect.Map, reflect.Pointer, reflect.Slice:
		p.elem = b.buildPlan(t.Elem())
	case reflect.Struct:
		for _, format := range []format{yamlFormat, jsonFormat} {
			p.fields[format] = fieldTable{}
			b.addFields(p, format, []reflect.Type{t}, nil)
		}
	}
	return p
}

// addFields adds the fields of the last of owners, which is embedded in the others at index.
// JSON uses encoding/json's names. YAML uses them too, and those of the YAML libraries:
// the yaml tag, or else the field's name in lower case. It also uses the yamlalias tag.
func (b planner) addFields(p *plan, format format, owners []reflect.Type, index []int) {
	table, owner := p.fields[format], owners[len(owners)-1]
	for f := range owner.Fields() {
		jsonTag, yamlTag := strings.Split(f.Tag.Get("json"), ","), strings.Split(f.Tag.Get("yaml"), ",")
		inJSON := f.Tag.Get("json") != "-"
		inYAML := f.Tag.Get("yaml") != "-" && (inJSON || f.Tag.Get("yaml") != "")
		target := f.Type
		if target.Kind() == reflect.Pointer {
			target = target.Elem()
		}
		isReachable := f.IsExported() || f.Anonymous && f.Type.Kind() == reflect.Struct
		if !isReachable || format == jsonFormat && !inJSON || format == yamlFormat && !inYAML {
			continue
		}
		entry := field{
			name: f.Name, index: append(slices.Clip(index), f.Index[0]), plan: b.buildPlan(f.Type), rank: 4 * len(index),
			quoted:    slices.Contains(jsonTag[1:], "string"),
			embedded:  target.Kind() == reflect.Struct && (f.Anonymous && jsonTag[0] == "" || slices.Contains(jsonTag[1:], "embed")),
			isContent: owner == reflect.TypeFor[types.ResourceValue]() && f.Name == "Value",
		}
		if inJSON && jsonTag[0] != "" {
			entry.name = jsonTag[0]
		}
		isInline := format == yamlFormat && slices.Contains(yamlTag[1:], "inline")
		if isInline && f.Type.Kind() == reflect.Map {
			if p.inlineMap == nil || entry.rank < p.inlineMap.rank {
				p.inlineMap = new(entry)
			}
			continue
		}
		isInline = isInline && target.Kind() == reflect.Struct
		if (entry.embedded || isInline) && !slices.Contains(owners, target) {
			b.addFields(p, format, append(slices.Clip(owners), target), entry.index)
		}
		if format == yamlFormat && !isInline && f.IsExported() {
			if yamlTag[0] != "" {
				table.add(yamlTag[0], entry, 0, false)
			} else {
				table.add(strings.ToLower(f.Name), entry, 3, jsonTag[0] != "" || entry.embedded)
			}
			if alias := f.Tag.Get("yamlalias"); alias != "" {
				table.add(alias, entry, 2, false)
			}
		}
		switch {
		case entry.embedded || !inJSON:
		case jsonTag[0] != "":
			table.add(entry.name, entry, 1, false)
		default:
			table.add(entry.name, entry, 2, format == yamlFormat)
		}
	}
}

// add gives key to f, unless a field of lower rank has it. As in encoding/json, two
// fields of equal rank hide each other, which leaves an entry without a plan.
func (t fieldTable) add(key string, f field, rank int, isAlias bool) {
	f.rank, f.isAlias = f.rank+rank, isAlias
	switch other := t[key]; {
	case other == nil || f.rank < other.rank:
		t[key] = &f
	case f.rank == other.rank:
		other.plan = nil
	}
}

// overlaps reports whether f and other are one field, or one contains the other.
func (f *field) overlaps(other *field) bool {
	length := min(len(f.index), len(other.index))
	return slices.Equal(f.index[:length], other.index[:length])
}

// resolve returns the field of the struct v, and allocates the embedded pointers that lead to it.
func (f *field) resolve(v reflect.Value) reflect.Value {
	for _, i := range f.index {
		v = allocate(v).Field(i)
	}
	return v
}

// allocate returns the target of v if it is a pointer, and otherwise v.
func allocate(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Pointer && v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return reflect.Indirect(v)
}
