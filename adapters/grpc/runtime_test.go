package fleetgrpc_test

import (
	"bytes"
	"encoding/hex"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"
)

// reencodeWithRuntime decodes and encodes data with the protobuf runtime and the .proto files.
func reencodeWithRuntime(descriptor protoreflect.MessageDescriptor, data []byte) ([]byte, error) {
	m := dynamicpb.NewMessage(descriptor)
	if err := (proto.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(data, m); err != nil {
		return nil, err
	}
	return proto.MarshalOptions{Deterministic: true}.Marshal(m)
}

// compareWithRuntime requires that both codecs refuse data, or that both re-encode it to the same bytes.
func compareWithRuntime(t *testing.T, descriptor protoreflect.MessageDescriptor, data []byte) (isValid bool) {
	name := goName(descriptor)
	decoded, err := messages[name].unmarshal(data)
	defer func() {
		// The runtime's reflective decoder panics if a map entry repeats its key with another wire type.
		if r := recover(); r != nil && r != "type mismatch: cannot convert nil to map key" {
			panic(r)
		}
	}()
	expected, expectedErr := reencodeWithRuntime(descriptor, data)
	require.Equal(t, expectedErr == nil, err == nil, "%s %x: runtime: %v, codec: %v", name, data, expectedErr, err)
	if err != nil {
		return false
	}
	actual := must(messages[name].marshal(decoded))
	if !bytes.Equal(expected, actual) && strings.HasPrefix(name, "MailPodStatus") {
		// dynamicpb holds a float as a float64, which changes the bits of a signaling NaN.
		actual = must(reencodeWithRuntime(descriptor, actual))
	}
	require.Equal(t, hex.EncodeToString(expected), hex.EncodeToString(actual), "%s %x", name, data)
	return true
}

func appendRandomValue(b []byte, r *rand.Rand, number protowire.Number, wireType protowire.Type) []byte {
	switch b = protowire.AppendTag(b, number, wireType); wireType {
	case protowire.VarintType:
		return protowire.AppendVarint(b, r.Uint64()>>r.IntN(65))
	case protowire.Fixed32Type:
		return protowire.AppendFixed32(b, r.Uint32()<<r.IntN(33))
	case protowire.Fixed64Type:
		return protowire.AppendFixed64(b, r.Uint64()<<r.IntN(65))
	case protowire.StartGroupType:
		return protowire.AppendTag(appendRandomValue(b, r, 1, wireTypes[r.IntN(len(wireTypes))]), number, protowire.EndGroupType)
	}
	return protowire.AppendString(b, strings.Repeat([]string{"a", "é", "\x00", "世"}[r.IntN(4)], r.IntN(1<<r.IntN(10))))
}

var wireTypes = []protowire.Type{protowire.VarintType, protowire.Fixed32Type, protowire.Fixed64Type, protowire.StartGroupType, protowire.BytesType}

// generateEncoding returns fields in any order: repeated, packed and unpacked, unknown, and with wrong wire types.
func generateEncoding(r *rand.Rand, descriptor protoreflect.MessageDescriptor) (b []byte) {
	for range r.IntN(2 * descriptor.Fields().Len()) {
		f := descriptor.Fields().Get(r.IntN(descriptor.Fields().Len()))
		switch choice := r.IntN(12); {
		case choice == 0:
			b = appendRandomValue(b, r, protowire.Number(100+r.IntN(1<<20)), wireTypes[r.IntN(len(wireTypes))])
		case choice == 1 && !descriptor.IsMapEntry():
			b = appendRandomValue(b, r, f.Number(), wireTypes[r.IntN(len(wireTypes)-1)])
		case f.Message() != nil:
			b = protowire.AppendBytes(protowire.AppendTag(b, f.Number(), protowire.BytesType), generateEncoding(r, f.Message()))
		case f.IsPacked() && choice < 7:
			packed := protowire.AppendVarint(protowire.AppendVarint(nil, r.Uint64()), r.Uint64N(300))
			b = protowire.AppendBytes(protowire.AppendTag(b, f.Number(), protowire.BytesType), packed)
		default:
			b = appendRandomValue(b, r, f.Number(), getWireType(f))
		}
	}
	return b
}

func getWireType(f protoreflect.FieldDescriptor) protowire.Type {
	switch f.Kind() {
	case protoreflect.StringKind, protoreflect.BytesKind, protoreflect.MessageKind:
		return protowire.BytesType
	case protoreflect.FloatKind:
		return protowire.Fixed32Type
	case protoreflect.DoubleKind:
		return protowire.Fixed64Type
	}
	return protowire.VarintType
}

func TestCodecAgreesWithRuntime(t *testing.T) {
	descriptors, r, invalidCount := listMessages(t), rand.New(rand.NewPCG(1, 2)), 0
	for _, name := range slices.Sorted(maps.Keys(descriptors)) {
		for range 60 {
			data := generateEncoding(r, descriptors[name])
			require.True(t, compareWithRuntime(t, descriptors[name], data))
			if len(data) > 0 {
				data[r.IntN(len(data))] = byte(r.Uint32())
				if !compareWithRuntime(t, descriptors[name], data) {
					invalidCount++
				}
			}
		}
	}
	assert.Greater(t, invalidCount, 500)
}

func TestGroupDepthAgreesWithRuntime(t *testing.T) {
	descriptor := listMessages(t)["ResHost"]
	for depth, expected := range map[int]bool{10_001: true, 10_002: false, 1_000_000: false} {
		data := []byte(strings.Repeat("\x0b", depth) + strings.Repeat("\x0c", depth))
		assert.Equal(t, expected, compareWithRuntime(t, descriptor, data), depth)
	}
}

func TestWrongWireTypeCreatesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for name, descriptor := range listMessages(t) {
		for i := range descriptor.Fields().Len() {
			f := descriptor.Fields().Get(i)
			for _, wireType := range wireTypes {
				if wireType != getWireType(f) && (!f.IsPacked() || wireType != protowire.BytesType) {
					decoded := must(messages[name].unmarshal(appendRandomValue(nil, r, f.Number(), wireType)))
					assert.Zero(t, reflect.ValueOf(decoded).Elem().Interface(), "%s with wire type %d", f.FullName(), wireType)
				}
			}
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	descriptors, r := listMessages(f), rand.New(rand.NewPCG(1, 2))
	names := slices.Sorted(maps.Keys(descriptors))
	for i, name := range names {
		f.Add(uint8(i), generateEncoding(r, descriptors[name]))
	}
	for _, row := range readProtoRows(f) {
		f.Add(uint8(slices.Index(names, row.Type)), row.bytes())
	}
	f.Add(uint8(slices.Index(names, "PbPodRepStatus")), []byte{0x30, 0x00})
	f.Add(uint8(slices.Index(names, "ZoneNetworkMap")), []byte{0x22, 4, 0x08, 1, 0x0a, 0})
	f.Fuzz(func(t *testing.T, index uint8, data []byte) {
		compareWithRuntime(t, descriptors[names[int(index)%len(names)]], data)
	})
}
