package app

import (
	"errors"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/internal/pattern"
)

// DefaultRuntimeImages returns the images for a spec that names none.
func DefaultRuntimeImages() []string {
	return []string{"sysinner/innerstack-g3:el8", "sysinner/innerstack-g2:el7", "sysinner/innerstack-b1:v1.0"}
}

// Normalize sets empty RuntimeImages to [DefaultRuntimeImages], and normalizes
// each [Version] as decoding does. A malformed version is an error that leaves s
// unchanged.
func (s *Spec) Normalize() error {
	if s == nil {
		return nil
	}
	var errs []error
	normalized := map[*Version]Version{}
	add := func(field *Version, addPath func(error) error) {
		var err error
		if normalized[field], err = field.normalize(); err != nil {
			errs = append(errs, addPath(err))
		}
	}
	addDependencies := func(key string, list []*Dependency) {
		for i, d := range list {
			if d != nil {
				add(&d.Version, func(err error) error {
					return jsonvalue.AtKey(key, jsonvalue.AtIndex(i, jsonvalue.AtKey("version", err)))
				})
			}
		}
	}
	add(&s.Meta.Version, func(err error) error { return jsonvalue.AtKey("meta", jsonvalue.AtKey("version", err)) })
	add(&s.LastVersion, func(err error) error { return jsonvalue.AtKey("last_version", err) })
	addDependencies("depends", s.Depends)
	addDependencies("dep_remotes", s.DepRemotes)
	if errs != nil {
		return errors.Join(errs...)
	}
	for field, value := range normalized {
		*field = value
	}
	if len(s.RuntimeImages) == 0 {
		s.RuntimeImages = DefaultRuntimeImages()
	}
	return nil
}

// Check returns an error unless d names a well-formed spec id.
func (d *Dependency) Check() error {
	if d == nil || !pattern.AppSpecID.Match(d.ID) {
		return newPatternError("id", pattern.AppSpecID)
	}
	return nil
}

// newPatternError quotes no value, because a rejected URL may contain a password.
func newPatternError(key string, expected pattern.Pattern) error {
	return jsonvalue.AtKey(key, errors.New("must match "+expected.Expr))
}
