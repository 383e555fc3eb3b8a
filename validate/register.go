package validate

import (
	"errors"
	"reflect"

	"github.com/go-playground/validator/v10"
)

// Register adds this package's tags and its rules across fields to v, and
// the `rules:` tags of package types. Call it before v checks
// anything. It replaces v's tags of the same names, and changes no setting.
//
// The rules of package types apply whichever tag name v reads, so also in gin's
// validator. v reports in its own way, with one error for each
// failed tag. For a rule across fields, the tag is a [Kind] and the value an [Error].
func Register(v *validator.Validate) error {
	if v == nil {
		return errors.New("validate: the validator is nil")
	}
	for tag, check := range newFieldRules() {
		passes := func(fl validator.FieldLevel) bool { return len(check(fl.Field())) == 0 }
		if err := v.RegisterValidation(tag, passes); err != nil {
			return err
		}
	}
	registerRulesTags(v, false)
	for t, check := range newStructRules() {
		v.RegisterStructValidation(func(sl validator.StructLevel) {
			for _, e := range check(sl.Current()) {
				sl.ReportError(e, e.Path, "", string(e.Kind), "")
			}
		}, reflect.Zero(t).Interface())
	}
	return nil
}
