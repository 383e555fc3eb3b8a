package specfile

import (
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"time"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/validate"
)

// timestampLayouts are YAML's. A timestamp without a zone is in UTC.
var timestampLayouts = []string{
	"2006-1-2T15:4:5.999999999Z07:00", "2006-1-2t15:4:5.999999999Z07:00", "2006-1-2 15:4:5.999999999Z07:00",
	"2006-1-2 15:4:5.999999999 Z07:00", "2006-1-2T15:4:5.999999999", "2006-1-2 15:4:5.999999999", "2006-1-2",
}

// decodeWithMethod passes the JSON form of n to the method of v's type.
func (d *decoder) decodeWithMethod(n *node, v reflect.Value, p *plan) {
	target, errorCount := v.Addr().Interface(), len(d.errs.errs)
	var value any
	source := n.source // empty where value has another JSON form
	switch target := target.(type) {
	case *time.Time:
		if n.kind != nullKind {
			*target = d.decodeTime(n)
		}
		return
	case *types.IntOrString:
		if n.kind == mappingKind && d.format == yamlFormat { // Baetyl's spelling
			d.decodeStruct(n, v, p)
			return
		}
		value = d.decodeUntyped(n, true)
		if number, isNumber := value.(json.Number); isNumber && formatInteger(string(number)) != "" { // such as 8080.0
			value, source = json.Number(formatInteger(string(number))), ""
		}
	case *labels.Set:
		var pairs map[string]string
		d.decode(n, reflect.ValueOf(&pairs).Elem(), getPlan(reflect.TypeOf(pairs)))
		value, source = pairs, ""
	default:
		if n.kind == plainKind && readsText(target, v.Kind()) {
			value, source = n.text, ""
		} else {
			value = d.decodeUntyped(n, true)
		}
	}
	if len(d.errs.errs) > errorCount {
		n.failed = true
		return
	}
	var err error
	text := []byte(source)
	if source == "" {
		text, err = jsonvalue.MarshalUnescaped(value)
	}
	if err == nil {
		err = types.Unmarshal(text, target)
	}
	if err != nil {
		e := n.newError(validate.Invalid, err.Error()) // types.Unmarshal quotes no value
		n.failed, e.cause = true, errors.Unwrap(err)
		d.report(e)
	}
}

// readsText reports whether a scalar for target is a string whatever its spelling.
func readsText(target any, kind reflect.Kind) bool {
	_, hasTextMethod := target.(encoding.TextUnmarshaler)
	_, hasJSONMethod := target.(json.Unmarshaler)
	return hasTextMethod && !hasJSONMethod || hasJSONMethod && kind == reflect.String
}

func (d *decoder) decodeTime(n *node) time.Time {
	for _, layout := range timestampLayouts {
		if t, err := time.Parse(layout, n.text); err == nil && n.isScalar() {
			return t
		}
	}
	d.fail(n, validate.Invalid, "expected a time in RFC 3339 format, such as 2006-01-02T15:04:05Z")
	return time.Time{}
}

// decodeResourceContent decodes the member "value" of the types.ResourceValue v as the
// type that its kind names.
func (d *decoder) decodeResourceContent(n *node, v reflect.Value) {
	d.push(step{member: n})
	defer d.pop()
	resource := v.Addr().Interface().(*types.ResourceValue)
	var content any
	switch resource.Kind {
	case types.KindApp, types.KindApplication:
		content = new(types.Application)
	case types.KindConfig, types.KindConfiguration:
		content = new(types.Configuration)
	case types.KindSecret:
		content = new(types.Secret)
	}
	if content == nil || n.kind != mappingKind {
		content = &resource.Value
	} else if len(n.children) == 1 && n.children[0].key == "value" { // Baetyl's YAML nests the content
		n.children[0].embedded = true
		n = &n.children[0]
	}
	target, errorCount := reflect.ValueOf(content).Elem(), len(d.errs.errs)
	d.decode(n, target, getPlan(target.Type()))
	switch {
	case content == any(&resource.Value):
	case d.format == jsonFormat && len(d.errs.errs) == errorCount &&
		types.Unmarshal([]byte(n.source), reflect.New(target.Type()).Interface()) == nil:
		resource.Value.SetJSON([]byte(n.source))
	default:
		text, err := jsonvalue.Marshal(content)
		if err != nil {
			d.fail(n, validate.Invalid, err.Error())
		}
		resource.Value.SetJSON(text)
	}
}
