package validate

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/go-playground/validator/v10"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/internal/typeinfo"
	"github.com/fleetspec/fleetspec/types"
)

var (
	// ErrNotStruct is the error for nil, and for anything but a struct or a pointer to one.
	ErrNotStruct = errors.New("validate: expected a struct or a non-nil pointer to one")
	// ErrBadTag is the error for a `validate:` tag that is unknown, malformed or
	// on a field of the wrong type.
	ErrBadTag = errors.New("validate: a tag cannot be applied")
)

// Struct checks a struct, or a pointer to one, by its `validate:` tags and the
// rules across fields. Values of fleetspec's types are checked wherever v holds
// them, also in slices and maps without a dive tag. It only reads v, and applies no defaults.
//
// It returns [Errors] for invalid data. If v cannot be checked at all,
// the error is [ErrNotStruct], [ErrBadTag] or, for a cycle or structs nested past
// [diff.MaxDepth], [diff.ErrTooDeep].
func Struct(v any) (err error) {
	value := reflect.Indirect(reflect.ValueOf(v))
	if value.Kind() != reflect.Struct || value.CanConvert(reflect.TypeFor[time.Time]()) {
		return fmt.Errorf("%w, not %T", ErrNotStruct, v)
	}
	defer func() {
		// go-playground panics on an invalid tag.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w in %T: %v", ErrBadTag, v, cause)
		}
	}()
	w := walker{visited: map[typeinfo.Reference]bool{}}
	errs := w.visit(reflect.ValueOf(v), typeinfo.Of(reflect.TypeOf(v)), position{covered: true})
	if w.tooDeep {
		return fmt.Errorf("validate: %T: %w", v, diff.ErrTooDeep)
	}
	return appendTextErrors(append(errs, getEngine().check(v)...), value).asError()
}

// An engine is a go-playground validator whose failures convert to [Errors].
type engine struct {
	validator  *validator.Validate
	rules      map[string]rule
	registered []reflect.Type // the structs of package types
}

var (
	sharedOnce   sync.Once
	sharedEngine engine
)

// getEngine is not a sync.OnceValue because rules call it: that would be an initialization cycle.
func getEngine() *engine {
	sharedOnce.Do(func() {
		v := validator.New()
		if err := Register(v); err != nil {
			panic(err) // only a reserved tag name fails
		}
		v.RegisterTagNameFunc(formatFieldStep)
		v.RegisterCustomTypeFunc(getLazyContent, types.LazyValue{})
		sharedEngine = engine{v, newFieldRules(), registerRulesTags(v, true)}
	})
	return &sharedEngine
}

// getLazyContent replaces a LazyValue with its content, so that it adds no step to a JSON path.
func getLazyContent(lazy reflect.Value) any { return lazy.Interface().(types.LazyValue).Value }

// check validates the struct v, which must contain no cycle.
func (e *engine) check(v any) (errs Errors) {
	failures, _ := errors.AsType[validator.ValidationErrors](e.validator.Struct(v))
	for _, failure := range failures {
		errs = append(errs, e.convertFailure(failure)...)
	}
	return errs
}

func (e *engine) convertFailure(failure validator.FieldError) Errors {
	namespace, value := failure.Namespace(), failure.Value()
	if found, ok := value.(Error); ok {
		return Errors{found}.withPathPrefix(namespaceToPath(strings.TrimSuffix(namespace, found.Path)))
	}
	var errs Errors
	field := reflect.ValueOf(value)
	if check, isCustom := e.rules[failure.ActualTag()]; isCustom && reflect.Indirect(field).IsValid() {
		// go-playground keeps only a rule's boolean result, so run it again for the details.
		errs = check(field)
	}
	if len(errs) == 0 {
		errs = describeFailure(failure)
	}
	return errs.withPathPrefix(namespaceToPath(namespace))
}
