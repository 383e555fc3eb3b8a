package fleetgrpc_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fleetgrpc "github.com/fleetspec/fleetspec/adapters/grpc"
	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

// A messageType is the codec for one type, with the type erased.
type messageType struct {
	newPointer func() any
	marshal    func(any) ([]byte, error)
	unmarshal  func([]byte) (any, error)
}

func newPointer[T any]() any { return new(T) }

func messageOf[T fleetgrpc.Message]() messageType {
	return messageType{
		newPointer[T],
		func(v any) ([]byte, error) { return fleetgrpc.Marshal(v.(*T)) },
		func(data []byte) (any, error) { return fleetgrpc.Unmarshal[T](data) },
	}
}

type row struct {
	Name, Type  string
	Input, JSON json.RawMessage
	ProtoHex    string
}

// must is for set-up steps that cannot fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (r row) bytes() []byte { return must(hex.DecodeString(r.ProtoHex)) }

func readProtoRows(t testing.TB) []row {
	return slices.DeleteFunc(vectors.Read[row](t, "wire.jsonl"), func(r row) bool { return r.ProtoHex == "" })
}

func findFullRow(t testing.TB, typ string) row {
	rows := readProtoRows(t)
	return rows[slices.IndexFunc(rows, func(r row) bool { return r.Name == typ+"/full" })]
}

func TestWireRows(t *testing.T) {
	rows := readProtoRows(t)
	require.Len(t, rows, 79)
	for _, r := range rows {
		t.Run(r.Name, func(t *testing.T) {
			typ := messages[r.Type]
			v := typ.newPointer()
			require.NoError(t, json.Unmarshal(r.JSON, v))
			assert.Equal(t, r.ProtoHex, hex.EncodeToString(must(typ.marshal(v))))
			decoded := must(typ.unmarshal(r.bytes()))
			assert.Equal(t, string(r.JSON), string(must(json.Marshal(decoded))))
		})
	}
}

func TestNilIsWrittenAsEmpty(t *testing.T) {
	assert.Empty(t, must(fleetgrpc.Marshal[host.Host](nil)))

	const text = `{"prs":[null,{"ports":[null],"stats":{"items":[null,{"items":[null]}]}}]}`
	var h host.Host
	require.NoError(t, json.Unmarshal([]byte(text), &h))
	back := must(fleetgrpc.Unmarshal[host.Host](must(fleetgrpc.Marshal(&h))))
	assert.JSONEq(t, `{"prs":[{},{"ports":[{}],"stats":{"items":[{},{"items":[{}]}]}}]}`, string(must(json.Marshal(back))))
	assert.Nil(t, h.Prs[0], "the argument is untouched")

	box := &pod.BoxStatus{BlkioDeviceLimits: map[string]*pod.BlockLimit{"sda": nil}}
	box = must(fleetgrpc.Unmarshal[pod.BoxStatus](must(fleetgrpc.Marshal(box))))
	assert.Equal(t, map[string]*pod.BlockLimit{"sda": {}}, box.BlkioDeviceLimits)
}

func TestUnpackedAndUnknownFields(t *testing.T) {
	// Field 7 unpacked, twice, around the unknown field 100.
	actual := must(fleetgrpc.Unmarshal[host.Operate]([]byte{0x38, 1, 0xa0, 0x06, 9, 0x38, 2}))
	assert.Equal(t, &host.Operate{PortUsed: []uint32{1, 2}}, actual)
}

func TestInvalidMessages(t *testing.T) {
	for name, data := range map[string]string{"truncated": "\x32\x09hidden", "not UTF-8": "\x32\x07hidden\xff"} {
		actual, err := fleetgrpc.Unmarshal[host.JoinRequest]([]byte(data))
		require.ErrorContains(t, err, "decode *host.JoinRequest", name)
		assert.NotContains(t, err.Error(), "hidden")
		assert.Nil(t, actual)
	}
	_, err := fleetgrpc.Marshal(&host.JoinRequest{Name: "\xff"})
	assert.ErrorContains(t, err, "field host.JoinRequest.name: invalid UTF-8")
}

func TestDecodedListsDoNotShareCapacity(t *testing.T) {
	replica := &pod.ReplicaStatus{Ports: []*pod.BoxPort{{Name: "http"}}}
	h := must(fleetgrpc.Unmarshal[host.Host](must(fleetgrpc.Marshal(&host.Host{Prs: []*pod.ReplicaStatus{replica, replica}}))))
	h.Prs[0].Ports = append(h.Prs[0].Ports, &pod.BoxPort{Name: "ssh"})
	assert.Equal(t, replica, h.Prs[1])
}

func ExampleMarshal() {
	data, _ := fleetgrpc.Marshal(&cluster.Label{Name: "a", Value: "b"})
	label, _ := fleetgrpc.Unmarshal[cluster.Label](data)
	fmt.Printf("%x %s\n", data, label.Value)
	// Output: 0a0161120162 b
}

func BenchmarkCodec(b *testing.B) {
	for _, replicas := range []int{2, 100, 1000} {
		h := must(fleetgrpc.Unmarshal[host.Host](findFullRow(b, "ResHost").bytes()))
		h.Prs = slices.Repeat(h.Prs[:1], replicas)
		data := must(fleetgrpc.Marshal(h))
		run := func(name string, op func()) {
			b.Run(fmt.Sprintf("%s/replicas=%d", name, replicas), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					op()
				}
			})
		}
		run("Marshal", func() { must(fleetgrpc.Marshal(h)) })
		run("Unmarshal", func() { must(fleetgrpc.Unmarshal[host.Host](data)) })
	}
}
