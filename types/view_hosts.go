package types

import (
	"maps"
	"reflect"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// normalizeHostLayout returns the report with "node" and "nodestats" keyed by host name.
// Agents without cluster support put one host's fields there directly, which
// singleHost reports for "node". The conversion reports invalid values.
func normalizeHostLayout(report Report) (_ Report, singleHost bool) {
	node, stats := getObject(report, KeyNode), getObject(report, KeyNodeStats)
	singleHost = detectLayout[NodeInfo](node) == oneHost
	statsLayout := detectLayout[NodeStats](stats)
	singleStats := statsLayout == oneHost || (singleHost && stats != nil && statsLayout == noHost)
	if !singleHost && !singleStats {
		return report, false
	}
	report = maps.Clone(report)
	var host string
	if singleHost {
		host, _ = Get[string](node, "hostname")
		report[KeyNode] = map[string]any{host: node}
	} else if len(node) == 1 {
		for host = range node { // the only one
			break
		}
	}
	if singleStats {
		report[KeyNodeStats] = map[string]any{host: stats}
	}
	return report, singleHost
}

func getObject(doc map[string]any, key string) map[string]any {
	v, _ := jsonvalue.Shallow(doc[key], 0)
	object, _ := v.(map[string]any)
	return object
}

type layout int

const (
	noHost layout = iota
	oneHost
	byHost
)

// detectLayout distinguishes a T from a map of them. A host may be named like a field, as
// in "labels" or "usage", and a T may have unknown fields, so the values decide.
func detectLayout[T any](object map[string]any) layout {
	t := reflect.TypeFor[T]()
	fields, found := jsonvalue.StructOf(t), noHost
	for key, member := range object {
		value, _ := jsonvalue.Shallow(member, 0)
		inner, isObject := value.(map[string]any)
		kind := reflect.Invalid
		if n := fields.Lookup(key); n >= 0 {
			kind = t.FieldByIndex(fields.Fields[n].Index).Type.Kind()
		}
		switch {
		case value == nil:
		case !isObject && kind != reflect.Invalid:
			return oneHost
		case !isObject || kind == reflect.Interface:
			found = max(found, oneHost)
		case kind != reflect.Map || describesHost(key, inner, fields):
			found = byHost
		case len(inner) > 0:
			return oneHost
		default:
			found = max(found, oneHost)
		}
	}
	return found
}

// describesHost distinguishes a host named like a field from that field's
// content, a map of strings.
func describesHost(name string, object map[string]any, fields *jsonvalue.Struct) bool {
	for key := range object {
		if fields.Lookup(key) >= 0 && getObject(object, key) != nil {
			return true
		}
	}
	return object["hostname"] == name
}
