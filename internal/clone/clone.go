// Package clone makes deep copies that keep their Go types.
package clone

import (
	"maps"
	"reflect"
	"slices"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/internal/typeinfo"
)

// Of returns a copy of v that shares no memory reachable through exported
// fields. Nil and empty stay distinct, and a cycle is copied as a cycle.
func Of[T any](v T) T {
	var c cloner
	c.copyInPlace(reflect.ValueOf(&v).Elem(), typeinfo.Of(reflect.TypeFor[T]()), 0)
	return v
}

// References are tracked only beyond this depth, which few acyclic values reach.
const cycleDetectionDepth = 32

type cloner struct {
	copies map[typeinfo.Reference]reflect.Value
}

func (c *cloner) isTracking(depth int) bool {
	if depth > cycleDetectionDepth && c.copies == nil {
		c.copies = map[typeinfo.Reference]reflect.Value{}
	}
	return c.copies != nil
}

// copyInPlace replaces the references in the settable v with copies.
func (c *cloner) copyInPlace(v reflect.Value, info *typeinfo.Type, depth int) {
	switch kind := v.Kind(); {
	case info.Flat:
	case kind == reflect.Struct:
		for i := range info.ReferenceFields {
			f := &info.ReferenceFields[i]
			c.copyInPlace(v.Field(f.Index), f.Type, depth+1)
		}
	case kind == reflect.Array:
		c.copyElements(v, info, depth)
	case v.IsNil():
	case kind == reflect.Interface:
		if value, copied := c.cloneDynamic(v.Interface(), depth+1); copied {
			v.Set(reflect.ValueOf(value))
		}
	default:
		c.copyReference(v, info, depth)
	}
}

// cloneDynamic copies the value in an interface, unless it is immutable. The types of
// decoded JSON need no reflection.
func (c *cloner) cloneDynamic(v any, depth int) (_ any, copied bool) {
	switch v := v.(type) {
	case nil, string, float64, bool:
		return nil, false
	case map[string]any:
		if !c.isTracking(depth) {
			object := maps.Clone(v)
			for key, member := range v {
				if member, copied := c.cloneDynamic(member, depth+2); copied {
					jsonvalue.Overwrite(object, key, member)
				}
			}
			return object, true
		}
	case []any:
		if !c.isTracking(depth) {
			list := slices.Clip(slices.Clone(v))
			for i, item := range v {
				if item, copied := c.cloneDynamic(item, depth+2); copied {
					list[i] = item
				}
			}
			return list, true
		}
	}
	t := reflect.TypeOf(v)
	info := typeinfo.Of(t)
	if info.Flat {
		return nil, false
	}
	duplicate := reflect.New(t).Elem()
	duplicate.Set(reflect.ValueOf(v))
	c.copyInPlace(duplicate, info, depth)
	return duplicate.Interface(), true
}

func (c *cloner) copyReference(v reflect.Value, info *typeinfo.Type, depth int) {
	t, tracking := v.Type(), c.isTracking(depth)
	var ref typeinfo.Reference
	if tracking {
		ref, _ = typeinfo.ReferenceOf(v)
		if existing, ok := c.copies[ref]; ok {
			v.Set(existing)
			return
		}
	}
	var duplicate reflect.Value
	switch v.Kind() {
	case reflect.Pointer:
		duplicate = reflect.New(t.Elem())
	case reflect.Slice:
		duplicate = reflect.MakeSlice(t, v.Len(), v.Len())
	default:
		duplicate = reflect.MakeMapWithSize(t, v.Len())
	}
	if tracking {
		c.copies[ref] = duplicate
	}
	switch v.Kind() {
	case reflect.Pointer:
		duplicate.Elem().Set(v.Elem())
		c.copyInPlace(duplicate.Elem(), info.Elem, depth+1)
	case reflect.Slice:
		reflect.Copy(duplicate, v)
		c.copyElements(duplicate, info, depth)
	default:
		key, elem := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
		for entry := v.MapRange(); entry.Next(); {
			key.SetIterKey(entry)
			elem.SetIterValue(entry)
			c.copyInPlace(elem, info.Elem, depth+1)
			duplicate.SetMapIndex(key, elem)
		}
	}
	v.Set(duplicate)
}

func (c *cloner) copyElements(v reflect.Value, info *typeinfo.Type, depth int) {
	if !info.Elem.Flat {
		for i := range v.Len() {
			c.copyInPlace(v.Index(i), info.Elem, depth+1)
		}
	}
}
