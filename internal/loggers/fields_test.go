package loggers

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/fuzz"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

type secretField struct {
	owner reflect.Type
	field reflect.StructField
}

func (f secretField) String() string { return f.owner.String() + "." + f.field.Name }

// findSecretFields returns the exported fields whose types define their own fmt output.
func findSecretFields() (fields []secretField) {
	for _, owner := range fuzz.Types() {
		if owner.Kind() != reflect.Struct {
			continue
		}
		for field := range owner.Fields() {
			if field.IsExported() && field.Type.Implements(reflect.TypeFor[fmt.Formatter]()) {
				fields = append(fields, secretField{owner, field})
			}
		}
	}
	return fields
}

// setPassword stores the password in every part of v that a secret type masks.
func setPassword(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("https://user:" + password + "@host/file?signature=" + password)
	case reflect.Interface:
		v.Set(reflect.ValueOf(password))
	case reflect.Struct:
		if state, ok := reflect.TypeAssert[*shadow.State](v.Addr()); ok {
			_, _ = state.Merge([]byte(`{"key":"` + password + `"}`)) // the caller checks that the password is in the JSON
			return
		}
		setPassword(v.FieldByName("Value"))
	case reflect.Map:
		element := reflect.New(v.Type().Elem()).Elem()
		setPassword(element)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf(types.PrefixConfigObject+"file"), element)
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			v.SetBytes([]byte(password))
			return
		}
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		setPassword(v.Index(0))
	}
}

// Login is a program's own struct with a secret.
type Login struct{ LoginPassword types.SecretString }

func newStruct(values []reflect.Value, fields ...reflect.StructField) any {
	for i := range fields {
		fields[i].Type = values[i].Type()
	}
	result := reflect.New(reflect.StructOf(fields)).Elem()
	for i, value := range values {
		result.Field(i).Set(value)
	}
	return result.Interface()
}

// newContainers returns the addressable struct v inside each kind of container.
func newContainers(v reflect.Value) map[string]any {
	embedded := reflect.StructField{Name: v.Type().Name(), Anonymous: true}
	// reflect.StructOf cannot promote methods reliably, so the fields are embedded
	// without them. TestOwnersHaveNoPromotableOutputMethods covers the methods.
	fields := v.Convert(reflect.StructOf(slices.Collect(v.Type().Fields())))
	return map[string]any{
		"alone":    v.Interface(),
		"pointer":  v.Addr().Interface(),
		"slice":    reflect.Append(reflect.Zero(reflect.SliceOf(v.Type())), v).Interface(),
		"map":      map[string]any{"key": v.Interface()},
		"document": types.Desire{"key": []any{v.Interface()}},
		"message":  types.Message{Content: types.LazyValue{Value: v.Interface()}},
		"field":    struct{ Inner any }{v.Interface()},
		"embedded": newStruct([]reflect.Value{fields, reflect.ValueOf("visible")}, embedded, reflect.StructField{Name: "OuterField"}),
		"two embedded": newStruct([]reflect.Value{fields, reflect.ValueOf(Login{password})},
			embedded, reflect.StructField{Name: "Login", Anonymous: true}),
	}
}

func assertMasked(t *testing.T, text, label string) {
	t.Helper()
	assert.False(t, containsPassword(text), "%s: %s", label, text)
	assert.Regexp(t, `\[REDACTED\]|revision 1 \(\d+ bytes\)`, text, label)
}

func TestSecretFieldsAreMaskedInEveryOutput(t *testing.T) {
	for _, secret := range findSecretFields() {
		t.Run(secret.String(), func(t *testing.T) {
			owner := reflect.New(secret.owner).Elem()
			field := owner.FieldByIndex(secret.field.Index)
			setPassword(field)
			containers := newContainers(owner)
			containers["extracted"] = field.Interface()
			for containerName, container := range containers {
				for _, outputs := range []map[string]output{jsonOutputs, textOutputs} {
					for outputName, output := range outputs {
						assertMasked(t, output.render(container), containerName+", "+outputName)
					}
				}
				text := newPrinter("%s %q %t %c %e %U").render(container)
				assert.False(t, containsPassword(text), "%s: %s", containerName, text)

				encoded, err := json.Marshal(container)
				require.NoError(t, err)
				assert.True(t, containsPassword(string(encoded)), "%s: %s", containerName, encoded)
				assert.NotContains(t, string(encoded), "[REDACTED]", containerName)
			}

			pointers := map[string][]any{"key": {owner.Addr().Interface()}}
			for name, output := range jsonOutputs {
				assertMasked(t, output.render(pointers), name)
			}
			for name, output := range textOutputs { // fmt prints the address of a nested pointer
				assert.False(t, containsPassword(output.render(pointers)), name)
			}
		})
	}
}

func TestNilPointersAreLoggedAsNil(t *testing.T) {
	for _, secret := range findSecretFields() {
		pointers := []reflect.Type{reflect.PointerTo(secret.owner)}
		if secret.field.Type.Kind() == reflect.Struct {
			pointers = append(pointers, reflect.PointerTo(secret.field.Type))
		}
		for _, pointer := range pointers {
			value := reflect.Zero(pointer).Interface()
			for name, output := range jsonOutputs {
				assert.Regexp(t, `"v": ?\[?null`, output.render(value), "%v, %s", pointer, name)
			}
			assert.Contains(t, textOutputs["slog text"].render(value), " v=<nil>\n", pointer)
			assert.Equal(t, "<nil>", fmt.Sprint(value), pointer)
		}
	}
}

func TestOwnersHaveNoPromotableOutputMethods(t *testing.T) {
	for _, secret := range findSecretFields() {
		for method := range reflect.PointerTo(secret.owner).Methods() {
			assert.NotRegexp(t, "^(Format|String|GoString|LogValue|Marshal.*|Unmarshal.*)$", method.Name, secret.owner.String())
		}
	}
}

func TestEmbeddingKeepsTheOuterFields(t *testing.T) {
	value := struct {
		types.Certificate
		types.STSResponse
		Address string
	}{types.Certificate{Key: password, CA: "visible-ca"}, types.STSResponse{SK: password, Bucket: "visible-bucket"}, "visible-address"}
	for _, outputs := range []map[string]output{jsonOutputs, textOutputs} {
		for name, output := range outputs {
			text := output.render(value)
			assertMasked(t, text, name)
			assert.Regexp(t, "visible-ca.*visible-bucket.*visible-address", text, name)
		}
	}
}

// This also fails when a documented field loses its secret type.
func TestDocumentationListsEverySecretField(t *testing.T) {
	page, err := os.ReadFile("../../docs/secrets.md")
	require.NoError(t, err)
	var documented, declared []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+\\.\\w+)` \\|(.*)").FindAllStringSubmatch(string(page), -1) {
		for _, field := range regexp.MustCompile("`([A-Z]\\w*)`").FindAllStringSubmatch(row[2], -1) {
			documented = append(documented, row[1]+"."+field[1])
		}
	}
	for _, secret := range findSecretFields() {
		declared = append(declared, secret.String())
	}
	assert.ElementsMatch(t, documented, declared)
}
