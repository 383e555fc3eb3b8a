package cluster_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/cluster"
)

var wireTypes = map[string]reflect.Type{
	"ConfigFieldSpec":          reflect.TypeFor[cluster.FieldSpec](),
	"ConfigFieldSpec_KeyValue": reflect.TypeFor[cluster.FieldChoice](),
	"ConfigFieldSpec_Validate": reflect.TypeFor[cluster.FieldRule](),
	"ConfigFieldValue":         reflect.TypeFor[cluster.FieldValue](),
	"ConfigInstance":           reflect.TypeFor[cluster.Config](),
	"ConfigSpec":               reflect.TypeFor[cluster.ConfigSpec](),
	"ErrorMeta":                reflect.TypeFor[cluster.Error](),
	"FsFile":                   reflect.TypeFor[cluster.File](),
	"FsFileList":               reflect.TypeFor[cluster.FileList](),
	"GeneralObject":            reflect.TypeFor[cluster.Object](),
	"GeneralObjectList":        reflect.TypeFor[cluster.ObjectList](),
	"Label":                    reflect.TypeFor[cluster.Label](),
	"ObjectMeta":               reflect.TypeFor[cluster.ObjectMeta](),
	"ObjectReference":          reflect.TypeFor[cluster.ObjectReference](),
	"PbOpLogEntry":             reflect.TypeFor[cluster.LogEntry](),
	"PbOpLogSets":              reflect.TypeFor[cluster.Log](),
	"ResOperate":               reflect.TypeFor[cluster.ResourceOperate](),
	"Resource":                 reflect.TypeFor[cluster.Resource](),
	"ResourceBound":            reflect.TypeFor[cluster.ResourceBound](),
	"ResourceList":             reflect.TypeFor[cluster.ResourceList](),
	"ServiceReply":             reflect.TypeFor[cluster.ServiceReply](),
	"TypeMeta":                 reflect.TypeFor[cluster.MessageMeta](),
	"WebServiceReply":          reflect.TypeFor[cluster.WebServiceReply](),
}

func TestWireVectors(t *testing.T) {
	type row struct {
		Type        string
		Input, JSON json.RawMessage
	}
	for _, file := range []string{"wire.jsonl", "zero.jsonl", "upgrade.jsonl"} {
		for _, r := range vectors.Read[row](t, file) {
			v := reflect.New(wireTypes[r.Type]).Interface()
			switch file {
			case "wire.jsonl":
				require.NoError(t, json.Unmarshal(r.JSON, v))
			case "upgrade.jsonl":
				require.NoError(t, json.Unmarshal(r.Input, v))
			}
			actual, err := json.Marshal(v)
			require.NoError(t, err)
			assert.Equal(t, string(r.JSON), string(actual), "%s in %s", r.Type, file)
		}
	}
}
