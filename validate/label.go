package validate

import "github.com/fleetspec/fleetspec/internal/pattern"

// Label checks one label by the rules of Kubernetes. The error is [Errors], with
// the key as the path.
func Label(key, value string) error { return prefixWithKey(key, checkLabel(key, value)).asError() }

func checkLabel(key, value string) (errs Errors) {
	if !pattern.IsLabelKey(key) {
		errs = newErrors(Invalid, "the key must "+patternSpecs[LabelKey].expected)
	}
	if !pattern.IsLabelValue(value) {
		errs = append(errs, newErrors(Invalid, "the value must "+patternSpecs[LabelValue].expected)...)
	}
	return errs
}
