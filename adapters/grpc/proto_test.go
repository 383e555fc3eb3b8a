package fleetgrpc_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/linker"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	fleetgrpc "github.com/fleetspec/fleetspec/adapters/grpc"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/host"
)

func compileFiles(t testing.TB) linker.Files {
	compiler := protocompile.Compiler{Resolver: &protocompile.SourceResolver{ImportPaths: []string{"proto"}}}
	files, err := compiler.Compile(t.Context(), "inapi/services.proto",
		"inapi/app.proto", "inapi/cluster.proto", "inapi/host.proto", "inapi/pod.proto", "inapi/stats.proto")
	require.NoError(t, err)
	return files
}

func goName(d protoreflect.Descriptor) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(d.FullName()), "inapi."), ".", "_")
}

// listMessages returns every message of the files by its key in messages.
func listMessages(t testing.TB) map[string]protoreflect.MessageDescriptor {
	all := map[string]protoreflect.MessageDescriptor{}
	var add func(protoreflect.MessageDescriptors)
	add = func(list protoreflect.MessageDescriptors) {
		for i := range list.Len() {
			if m := list.Get(i); !m.IsMapEntry() {
				all[goName(m)] = m
				add(m.Messages())
			}
		}
	}
	for _, file := range compileFiles(t) {
		add(file.Messages())
	}
	return all
}

// deriveField returns the Go type and the tag that a field of the files requires.
func deriveField(f protoreflect.FieldDescriptor) (typ, tag string) {
	wire, label := "varint", "opt"
	switch typ = f.Kind().String(); {
	case f.IsMap():
		key, _ := deriveField(f.MapKey())
		value, _ := deriveField(f.MapValue())
		typ, wire, label = "map["+key+"]"+value, "bytes", "rep"
	case typ == "message":
		typ, wire = fmt.Sprintf("%T", messages[goName(f.Message())].newPointer()), "bytes"
	case typ == "string":
		wire = "bytes"
	case typ == "bytes":
		typ, wire = "[]uint8", "bytes"
	case typ == "enum":
		typ = "int32"
	case typ == "float":
		typ, wire = "float32", "fixed32"
	case typ == "double":
		typ, wire = "float64", "fixed64"
	}
	if f.IsList() {
		typ, label = "[]"+typ, "rep"
	}
	if f.IsPacked() {
		label += ",packed"
	}
	return typ, fmt.Sprintf("%s,%d,%s,name=%s,proto3", wire, f.Number(), label, f.Name())
}

// formatUnderlying formats a type without the names of scalars and lists.
func formatUnderlying(t reflect.Type) string {
	if t == reflect.TypeFor[cluster.Time]() {
		return "uint64" // the same varint as its int64
	}
	switch t.Kind() {
	case reflect.Slice:
		return "[]" + formatUnderlying(t.Elem())
	case reflect.Map:
		return "map[" + formatUnderlying(t.Key()) + "]" + formatUnderlying(t.Elem())
	case reflect.Pointer:
		return t.String()
	}
	return t.Kind().String()
}

func TestFilesAgreeWithStructs(t *testing.T) {
	all := listMessages(t)
	require.Len(t, all, len(messages))
	for name, m := range all {
		require.Contains(t, messages, name)
		expected, actual := map[string]string{}, map[string]string{}
		for i := range m.Fields().Len() {
			typ, tag := deriveField(m.Fields().Get(i))
			expected[tag] = typ
		}
		for f := range reflect.TypeOf(messages[name].newPointer()).Elem().Fields() {
			if f.IsExported() {
				actual[f.Tag.Get("protobuf")] = formatUnderlying(f.Type)
			}
		}
		assert.Equal(t, expected, actual, name)
	}
}

func TestFilesReadWireRows(t *testing.T) {
	all := listMessages(t)
	for _, r := range readProtoRows(t) {
		m := dynamicpb.NewMessage(all[r.Type])
		require.NoError(t, proto.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(r.bytes(), m), r.Name)
		assert.Equal(t, r.bytes(), must(proto.MarshalOptions{Deterministic: true}.Marshal(m)), r.Name)
	}
}

// The client here uses the files, gRPC's defaults and an independently built token.
func TestDynamicClient(t *testing.T) {
	join := must(fleetgrpc.Unmarshal[host.JoinRequest](findFullRow(t, "ResHostNew").bytes()))
	config := must(fleetgrpc.Unmarshal[host.ConfigRequest](findFullRow(t, "ZoneHostConfigRequest").bytes()))
	state := must(fleetgrpc.Unmarshal[host.Host](findFullRow(t, "ResHost").bytes()))
	callers := map[string]string{"HostJoin": hostA, "HostConfig": config.ID, "HostStatusSync": state.Meta.ID}

	guard := newGuard()
	guard.Keys = newKeyLookup(map[string]string{config.ID: keyA, state.Meta.ID: keyA})
	guard.JoinKey = newJoinKeyLookup(string(join.SecretKey))
	server := startServer(t, guard)
	server.joined = state
	server.config = must(fleetgrpc.Unmarshal[host.ConfigReply](findFullRow(t, "ZoneHostConfigReply").bytes()))
	server.assignment = must(fleetgrpc.Unmarshal[host.Assignment](findFullRow(t, "ResHostBound").bytes()))
	conn := must(grpc.NewClient(server.addr, grpc.WithTransportCredentials(credentials.NewTLS(server.clientTLS))))
	defer conn.Close()

	full := func(d protoreflect.MessageDescriptor) proto.Message {
		m := dynamicpb.NewMessage(d)
		require.NoError(t, proto.Unmarshal(findFullRow(t, goName(d)).bytes(), m))
		return m
	}
	services := compileFiles(t)[0].Services()
	for i := range services.Len() {
		service := services.Get(i)
		for j := range service.Methods().Len() {
			method := service.Methods().Get(j)
			name := string(method.Name())
			ctx := newSignedContext(t, "sha256", callers[name], formatTimestamp(0), keyA)
			reply := dynamicpb.NewMessage(method.Output())
			require.NoError(t, conn.Invoke(ctx, "/"+string(service.FullName())+"/"+name, full(method.Input()), reply))
			assert.True(t, proto.Equal(full(method.Output()), reply), name)
		}
	}
	assert.Equal(t, []any{join, config, state}, server.requests())
}
