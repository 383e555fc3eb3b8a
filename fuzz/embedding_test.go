package fuzz_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/fuzz"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// wholeValueMethods replace the encoding, decoding or formatting of a struct that they are promoted to.
var wholeValueMethods = []string{
	"MarshalJSON", "MarshalJSONTo", "UnmarshalJSON", "UnmarshalJSONFrom", "MarshalText", "AppendText", "UnmarshalText",
	"MarshalYAML", "UnmarshalYAML", "MarshalTOML", "UnmarshalTOML", "Format", "String", "GoString", "LogValue",
}

// scalarStructs represent one value, as time.Time does, and belong in a named field.
var scalarStructs = []string{"gpu.Metric", "types.IntOrString", "types.LazyValue", "types.VariableValue"}

// allowedMethods are promoted on purpose.
var allowedMethods = []string{
	"diff.Change.String",                       // the documented one-line format of a change
	"types.EmptyDirVolumeSource.MarshalJSONTo", // keeps "emptyDir":{} under json/v2, which returns an error for a struct that embeds the type
	"types.Probe.UnmarshalYAML",                // reads two spellings, and returns an error for the keys of an embedding struct
	"types.OtaInfo.UnmarshalYAML",              // as for Probe
	"types.Service.UnmarshalYAML",              // as for Probe
}

func TestNoStructPromotesAWholeValueMethod(t *testing.T) {
	for _, typ := range fuzz.Types() {
		if typ.Kind() != reflect.Struct || slices.Contains(scalarStructs, typ.String()) ||
			!slices.ContainsFunc(reflect.VisibleFields(typ), reflect.StructField.IsExported) {
			continue
		}
		for method := range reflect.PointerTo(typ).Methods() {
			if slices.Contains(wholeValueMethods, method.Name) && !slices.Contains(allowedMethods, typ.String()+"."+method.Name) {
				t.Errorf("%v.%s hides the other fields of a struct that embeds it", typ, method.Name)
			}
		}
	}
}

// Extra is the field that an embedding struct adds.
type Extra struct{ ExtraField string }

func TestEmbeddingKeepsOuterFields(t *testing.T) {
	checkEmbedding[struct {
		types.Certificate
		Extra
	}](t)
	checkEmbedding[struct {
		*types.Secret
		Extra
	}](t)
	checkEmbedding[struct {
		types.Node
		Extra
	}](t)
	checkEmbedding[struct {
		types.Application
		Extra
	}](t)
	checkEmbedding[struct {
		app.Spec
		Extra
	}](t)
	checkEmbedding[struct {
		pod.Spec
		Extra
	}](t)
	checkEmbedding[struct {
		host.Host
		Extra
	}](t)
	checkEmbedding[struct {
		rollout.Config
		Extra
	}](t)
	checkEmbedding[struct {
		shadow.Shadow
		Extra
	}](t)
}

func checkEmbedding[T any](t *testing.T) {
	t.Run(reflect.TypeFor[T]().Field(0).Type.String(), func(t *testing.T) {
		const marker = "outer-field-value"
		v := fuzz.Value[*T](fuzz.New(1, fuzz.Valid))
		reflect.ValueOf(v).Elem().FieldByName("ExtraField").SetString(marker)

		for _, c := range append(codecCases, codecCase{name: "encoding/json", codec: encodingJSON}) {
			data, err := c.codec.Marshal(v)
			require.NoError(t, err, c.name)
			var decoded T
			require.NoError(t, c.codec.Unmarshal(data, &decoded), c.name)
			assert.Equal(t, marker, reflect.ValueOf(decoded).FieldByName("ExtraField").String(), c.name)
		}
		for _, verb := range []string{"%v", "%+v", "%#v"} {
			assert.Contains(t, fmt.Sprintf(verb, v), marker, verb)
		}
		var text, jsonText bytes.Buffer
		slog.New(slog.NewMultiHandler(slog.NewTextHandler(&text, nil), slog.NewJSONHandler(&jsonText, nil))).Info("", "value", v)
		assert.Contains(t, text.String(), marker)
		assert.Contains(t, jsonText.String(), marker)
	})
}
