package validate

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// stepDelimiter encloses each field's step in go-playground's namespaces. Without it a
// dot in a map key or type name would be indistinguishable from one between fields.
const stepDelimiter = "\x00"

// formatFieldStep returns the JSON path step of f between delimiters, as its name for go-playground.
func formatFieldStep(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	embedded := f.Anonymous && (f.Type.Kind() == reflect.Struct ||
		f.Type.Kind() == reflect.Pointer && f.Type.Elem().Kind() == reflect.Struct)
	switch {
	case name == "" && embedded:
		return stepDelimiter + stepDelimiter
	case name == "" || name == "-":
		name = f.Name
	}
	return stepDelimiter + jsonvalue.KeyStep(name) + stepDelimiter
}

// namespaceToPath converts a namespace. After the root type's name, delimited steps
// alternate with what go-playground puts between them: subscripts and a dot.
func namespaceToPath(namespace string) string {
	var path strings.Builder
	for i, part := range strings.Split(namespace, stepDelimiter)[1:] {
		if i%2 == 0 {
			path.WriteString(part)
		} else if subscripts, ok := strings.CutPrefix(strings.TrimSuffix(part, "."), "["); ok {
			for key := range strings.SplitSeq(strings.TrimSuffix(subscripts, "]"), "][") {
				path.WriteString(formatSubscript(key))
			}
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}

func formatSubscript(key string) string {
	if key != "" && digits.containsAll(key) {
		return "[" + key + "]"
	}
	return jsonvalue.KeyStep(key)
}

// prefixWithKey prepends the map key to the Path of each error.
func prefixWithKey(key string, errs Errors) Errors {
	if errs == nil {
		return nil
	}
	return errs.withPathPrefix(strings.TrimPrefix(jsonvalue.KeyStep(key), "."))
}

func joinPath(outer, inner string) string {
	if outer == "" || inner == "" || inner[0] == '[' {
		return outer + inner
	}
	return outer + "." + inner
}

// comparePaths orders by text, but shorter runs of digits first: [9] before [10].
func comparePaths(a, b string) int {
	for a != "" && b != "" {
		n, m := digits.prefixLength(a), digits.prefixLength(b)
		if n > 0 && m > 0 && n != m {
			return cmp.Compare(n, m)
		}
		n = max(min(n, m), 1)
		if c := strings.Compare(a[:n], b[:n]); c != 0 {
			return c
		}
		a, b = a[n:], b[n:]
	}
	return cmp.Compare(len(a), len(b))
}
