package validate

import (
	"reflect"
	"strings"

	"github.com/go-playground/validator/v10"
)

const requiredMessage = "is required"

// comparisonPhrases maps go-playground's comparison tags to message text.
var comparisonPhrases = map[string]string{
	"min": "at least", "gte": "at least", "gt": "more than",
	"max": "at most", "lte": "at most", "lt": "less than", "len": "exactly",
}

// describeFailure converts the failure of a built-in go-playground tag. The message may
// include the tag's parameter, which comes from the program and not from the data.
func describeFailure(failure validator.FieldError) Errors {
	tag, param, kind := failure.Tag(), failure.Param(), failure.Kind()
	comparison, withField := strings.CutSuffix(tag, "field")
	bound, isBound := comparisonPhrases[comparison]
	switch {
	case strings.Contains(tag, "|"):
		return newErrors(Invalid, "must satisfy one of the rules "+tag)
	case strings.HasPrefix(tag, "excluded_"):
		return newErrors(Conflict, "must not be set, by the rule "+tag+"="+param)
	case strings.HasPrefix(tag, "required"), kind == reflect.Pointer, kind == reflect.Interface, kind == reflect.Invalid:
		// Every tag fails on nil, the only pointer that go-playground does not follow.
		return newErrors(Required, requiredMessage)
	case tag == "oneof":
		return newErrors(Invalid, "must be one of: "+strings.Join(strings.Fields(param), ", "))
	case tag == "ip":
		return newErrors(Invalid, "must be an IP address")
	case tag == "unique":
		return newErrors(Duplicate, "must have no duplicates")
	case isBound && withField:
		return newErrors(OutOfRange, "must be "+bound+" the value of "+param)
	case isBound && kind == reflect.String:
		return newErrors(OutOfRange, "must have "+bound+" "+param+" characters")
	case isBound && (kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map):
		return newErrors(OutOfRange, "must have "+bound+" "+param+" items")
	case isBound && param != "":
		return newErrors(OutOfRange, "must be "+bound+" "+param)
	case param != "":
		tag += "=" + param
	}
	return newErrors(Invalid, "must satisfy the rule "+tag)
}
