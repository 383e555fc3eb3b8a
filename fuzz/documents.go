package fuzz

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/fleetspec/fleetspec/diff"
)

// Document returns a JSON object of a few levels, with no nulls outside arrays.
func (g *Generator) Document() []byte { return must(json.Marshal(g.generateObject(4))) }

func (g *Generator) generateObject(levels int) map[string]any {
	object := map[string]any{}
	for range g.rand.Intn(2 + levels) {
		object[g.generateName()] = g.generateValue(levels - 1)
	}
	return object
}

func (g *Generator) generateValue(levels int) any {
	switch kind := g.rand.Intn(3); {
	case levels > 0 && kind == 0:
		return g.generateObject(levels)
	case levels > 0 && kind == 1:
		list := make([]any, g.rand.Intn(4))
		for i := range list {
			if !g.oneIn(8) {
				list[i] = g.generateValue(levels - 1)
			}
		}
		return list
	}
	largeInteger := json.Number(fmt.Sprint(1<<53 + 1 + g.rand.Int63n(1<<60)))
	return chooseOne[any](g, g.generateName(), "Süd <3>\n", g.oneIn(2), float64(g.rand.Intn(1000)), g.rand.NormFloat64(), largeInteger)
}

// Edit returns doc, a JSON object, with small random edits: changed scalars,
// added and removed members, and arrays that are shuffled or lose an element.
func (g *Generator) Edit(doc []byte) ([]byte, error) {
	object, err := diff.Decode(doc)
	if err != nil {
		return nil, err
	}
	return json.Marshal(g.editValue(object))
}

func (g *Generator) editValue(v any) any {
	switch v := v.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if v[key] = g.editValue(v[key]); g.oneIn(30) {
				delete(v, key)
			}
		}
		if g.oneIn(10) {
			v[g.generateName()] = g.generateValue(1)
		}
	case []any:
		for i := range v {
			v[i] = g.editValue(v[i])
		}
		if len(v) > 0 && g.oneIn(5) {
			g.rand.Shuffle(len(v), func(i, j int) { v[i], v[j] = v[j], v[i] })
			return v[g.rand.Intn(2):]
		}
	case float64:
		if g.oneIn(3) {
			return v + float64(g.rand.Intn(21)-10)
		}
	case bool:
		return v != g.oneIn(10)
	case string:
		if g.oneIn(10) {
			return g.generateName()
		}
	}
	return v
}
