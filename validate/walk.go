package validate

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/go-playground/validator/v10"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/typeinfo"
	"github.com/fleetspec/fleetspec/types"
)

// A walker traverses a value before go-playground does. It detects cycles, on which
// go-playground overflows the stack, and validates the values of fleetspec's types
// in slices and maps that go-playground does not enter.
type walker struct {
	tooDeep bool
	visited map[typeinfo.Reference]bool
}

// maxSearchDepth limits the recursion in the parts of a value that go-playground does not reach.
const maxSearchDepth = 10_000

// position is the traversal state at one value.
type position struct {
	depth        int  // enclosing structs, and collections entered without a dive tag
	indirections int  // consecutive pointers, interfaces and Valuers
	dives        int  // dive tags of the field that are not yet consumed
	covered      bool // go-playground reaches the value
	tagsComplete bool // the field belongs to a fleetspec type, which has every dive tag that it needs
}

// visit returns the errors in v that go-playground does not report, with paths relative to v.
func (w *walker) visit(v reflect.Value, info *typeinfo.Type, at position) Errors {
	indirect := v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface
	w.tooDeep = w.tooDeep || at.indirections > diff.MaxDepth || at.depth > maxSearchDepth
	if w.tooDeep || indirect && v.IsNil() || info.Unbounded && w.markVisited(v) && !at.covered {
		return nil
	}
	at.indirections++
	switch info.Zero.(type) {
	case validator.Valuer:
		if v.CanInterface() {
			return w.visitDynamic(v.Interface().(validator.Valuer).ValidatorValue(), at)
		}
	case types.LazyValue:
		return w.visitDynamic(getLazyContent(v), at)
	}
	switch v.Kind() {
	case reflect.Interface:
		return w.visit(v.Elem(), typeinfo.Of(v.Elem().Type()), at)
	case reflect.Pointer:
		return w.visit(v.Elem(), info.Elem, at)
	case reflect.Struct:
		return w.visitStruct(v, info, at)
	case reflect.Slice, reflect.Array, reflect.Map:
		return w.visitElements(v, info.Elem, at)
	}
	return nil
}

func (w *walker) visitDynamic(v any, at position) Errors {
	if v == nil {
		return nil
	}
	return w.visit(reflect.ValueOf(v), typeinfo.Of(reflect.TypeOf(v)), at)
}

// markVisited records a pointer, slice or map, and reports whether it was recorded before.
func (w *walker) markVisited(v reflect.Value) (repeated bool) {
	if ref, ok := typeinfo.ReferenceOf(v); ok {
		repeated, w.visited[ref] = w.visited[ref], true
	}
	return repeated
}

func (w *walker) visitStruct(v reflect.Value, info *typeinfo.Type, at position) (errs Errors) {
	isFleetspec := isFleetspecType(v.Type())
	if !isFleetspec && v.CanInterface() {
		if source := getEngine().findSourceType(v.Type(), info); source != nil {
			return w.visitStruct(v.Convert(source), typeinfo.Of(source), position{})
		}
	}
	isRoot := isFleetspec && !at.covered
	if isRoot {
		at.depth, at.covered = 0, true
	}
	w.tooDeep = at.covered && at.depth >= diff.MaxDepth
	if info.Unbounded || !isFleetspec {
		for _, f := range info.Fields {
			field, tag := v.Field(f.Index), f.ValidateTag
			if isFleetspec {
				tag = f.RulesTag
			}
			if isExcluded(field, tag) {
				continue
			}
			fieldErrs := w.visit(field, f.Type, position{
				depth: at.depth + 1, dives: strings.Count(tag, "dive"),
				covered: at.covered, tagsComplete: isFleetspec,
			})
			if len(fieldErrs) > 0 {
				errs = append(errs, fieldErrs.withPathPrefix(namespaceToPath(formatFieldStep(v.Type().Field(f.Index))))...)
			}
		}
	}
	if isRoot && !w.tooDeep && v.CanInterface() {
		errs = append(errs, getEngine().check(v.Interface())...)
	}
	return errs
}

func (w *walker) visitElements(v reflect.Value, elem *typeinfo.Type, at position) (errs Errors) {
	at.indirections = 0
	if at.dives > 0 {
		at.dives--
	} else {
		isScalar := elem.Flat && elem.Elem == nil && !elem.HasExportedFields
		isDocument := isFleetspecType(v.Type()) && v.Type().Elem().Kind() == reflect.Interface
		if at.tagsComplete || isScalar || isDocument {
			return nil
		}
		at.depth, at.covered = at.depth+1, false
	}
	for key, element := range v.Seq2() {
		if v.Kind() == reflect.Map && at.covered { // for cycles under a keys tag
			_ = w.visit(key, typeinfo.Of(key.Type()), at)
		}
		if elementErrs := w.visit(element, elem, at); len(elementErrs) > 0 {
			errs = append(errs, elementErrs.withPathPrefix(strings.TrimPrefix(formatSubscript(fmt.Sprint(key)), "."))...)
		}
	}
	return errs
}

// isExcluded reports whether tag disables the validation of the contents of field.
func isExcluded(field reflect.Value, tag string) bool {
	return tag == "-" || strings.Contains(tag, "structonly") || strings.Contains(tag, "nostructlevel") ||
		(strings.HasPrefix(tag, "omitempty") || strings.HasPrefix(tag, "omitzero")) && field.IsZero()
}

var typesPackagePath = reflect.TypeFor[types.Application]().PkgPath()

// isFleetspecType reports whether t is declared in package types or one below it.
func isFleetspecType(t reflect.Type) bool {
	rest, found := strings.CutPrefix(t.PkgPath(), typesPackagePath)
	return found && (rest == "" || rest[0] == '/')
}
