package types

import (
	"reflect"

	"github.com/fleetspec/fleetspec/internal/defaults"
)

// SetDefaults gives each zero field, at any depth, the value of its default tag.
func (a *Application) SetDefaults() { setDefaults(a) }

// SetDefaults gives each zero field, at any depth, the value of its default tag.
func (s *Service) SetDefaults() { setDefaults(s) }

// SetDefaults gives each zero field, at any depth, the value of its default tag.
func (c *Configuration) SetDefaults() { setDefaults(c) }

// SetDefaults gives each zero field, at any depth, the value of its default tag.
func (r *ActiveRequest) SetDefaults() { setDefaults(r) }

// SetDefaults gives each zero field, at any depth, the value of its default tag.
func (p *NodeProperty) SetDefaults() { setDefaults(p) }

// SetDefaults gives each zero field, at any depth, the value of its default tag.
func (r *STSRequest) SetDefaults() { setDefaults(r) }

func setDefaults[T any](p *T) { defaults.Apply(reflect.ValueOf(p)) }
