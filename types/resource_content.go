package types

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// ErrWrongKind is wrapped by the error for a resource of another kind than the
// requested one.
var ErrWrongKind = errors.New("wrong kind of resource")

var errNull = errors.New("expected an object, found null")

// DecodeApp returns a copy of the application in v, with no defaults applied.
func (v *ResourceValue) DecodeApp() (*Application, error) {
	return decodeResource[Application](v, KindApplication, KindApp)
}

// DecodeConfig returns a copy of the configuration in v.
func (v *ResourceValue) DecodeConfig() (*Configuration, error) {
	return decodeResource[Configuration](v, KindConfiguration, KindConfig)
}

// DecodeSecret returns a copy of the secret in v.
func (v *ResourceValue) DecodeSecret() (*Secret, error) {
	return decodeResource[Secret](v, KindSecret)
}

// App is DecodeApp with nil for any error.
func (v *ResourceValue) App() *Application { return orNil(v.DecodeApp()) }

// Config is DecodeConfig with nil for any error.
func (v *ResourceValue) Config() *Configuration { return orNil(v.DecodeConfig()) }

// Secret is DecodeSecret with nil for any error.
func (v *ResourceValue) Secret() *Secret { return orNil(v.DecodeSecret()) }

func orNil[T any](resource *T, _ error) *T { return resource }

func decodeResource[T any](v *ResourceValue, kinds ...Kind) (*T, error) {
	if v == nil {
		return nil, errNull
	}
	if !slices.Contains(kinds, v.Kind) {
		return nil, fmt.Errorf("%w: %q is of kind %q, not %q", ErrWrongKind, v.Name, v.Kind, kinds[0])
	}
	resource, err := As[*T](v.Value)
	if err == nil && resource == nil {
		err = errNull
	} else if err == nil && reflect.ValueOf(resource).Elem().IsZero() {
		// Baetyl's YAML has the content nested one level deeper.
		wrapper, _ := As[struct{ Value *T }](v.Value)
		if resource = wrapper.Value; resource == nil {
			err = errors.New("the object has none of the expected fields")
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s %q: %w", v.Kind, v.Name, jsonvalue.AtKey("value", err))
	}
	return resource, nil
}
