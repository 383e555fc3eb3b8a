package host

import (
	"math"
	"math/rand/v2"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/stats"
	"github.com/fleetspec/fleetspec/types/keyed"
)

func TestHostSync(t *testing.T) {
	h := vectors.Decode[Host](t, `{"meta":{"id":"a"},"operate":{"action":2,"cpu_used":5,"secret_key":"k"},"spec":{"http_port":1}}`)
	assert.False(t, h.Sync(&Host{}))
	from := vectors.Decode[Host](t, `{"meta":{"id":"b"},"operate":{"action":8,"cell_id":"c","secret_key":"x"},
		"status":{"uptime":3},"prs":[{}],"network_map_version":4}`)
	assert.True(t, h.SyncStatus(from))
	assert.Empty(t, h.Operate.CellID)
	assert.True(t, h.Sync(from))
	assert.JSONEq(t, `{"meta":{"id":"a"},"operate":{"action":8,"cell_id":"c","cpu_used":5,"secret_key":"k"},
		"spec":{"http_port":1},"status":{"uptime":3}}`, vectors.Encode(t, h))
	assert.False(t, h.Sync(&Host{}), "a nil Status is not reported")
	assert.True(t, h.Sync(&Host{Operate: &Operate{Action: 8, CellID: "d"}}))
	assert.True(t, h.Sync(&Host{Operate: &Operate{Action: 2, CellID: "d"}}))
}

func TestSyncReportsChangesAndCopies(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	pickText := func(texts ...string) string { return texts[r.IntN(len(texts))] }
	newRandomHost := func() *Host {
		return vectors.Decode[Host](t, `{"meta":`+pickText(`null`, `{"id":"a"}`, `{"id":"b"}`)+
			`,"operate":`+pickText(`null`, `{}`, `{"action":2,"port_used":[1]}`, `{"cell_id":"c"}`)+
			`,"spec":`+pickText(`null`, `{}`, `{"capacity":{"vols":[null,{"name":"v"}]}}`)+
			`,"cloud_provider":`+pickText(`null`, `{"instance_id":"i"}`)+
			`,"status":`+pickText(`null`, `{"volumes":[{"used":1}]}`, `{"stats":{"items":[null,{"items":[{"time":2},{"time":1}]}]}}`)+`}`)
	}
	for range 1000 {
		list, from := &List{Items: []*Host{nil, newRandomHost()}}, newRandomHost()
		before := vectors.Encode(t, list)
		changed := list.Sync(from)
		after := vectors.Encode(t, list)
		require.Equal(t, before != after, changed, "%s\n%s", before, after)
		require.False(t, list.Sync(from))
		zeroDeeply(reflect.ValueOf(from))
		require.Equal(t, after, vectors.Encode(t, list))
	}
}

// zeroDeeply zeroes every value that is reachable from v.
func zeroDeeply(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		zeroDeeply(v.Elem())
	case reflect.Slice:
		for _, item := range v.Seq2() {
			zeroDeeply(item)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			zeroDeeply(field)
		}
	}
	if v.CanSet() {
		v.SetZero()
	}
}

func TestCloneHasIndependentFeed(t *testing.T) {
	h := &Host{Status: &Status{Stats: stats.NewFeed(time.Second)}}
	addSamples := func(h *Host, from int64) {
		for at := from; at < from+100; at++ {
			assert.NoError(t, h.Status.Stats.Set("cpu", time.Unix(at, 0), at))
		}
	}
	addSamples(h, 1)
	c := h.Clone()
	var group sync.WaitGroup
	group.Go(func() { addSamples(h, 1000) })
	group.Go(func() { addSamples(c, 2000) })
	group.Wait()
	assert.EqualValues(t, 1000, h.Status.Stats.Get("cpu").Items[100].Value)
	assert.EqualValues(t, 2000, c.Status.Stats.Get("cpu").Items[100].Value)
}

func TestPorts(t *testing.T) {
	var h Host
	h.SortPorts()
	h.FreeAllPorts()
	assert.False(t, h.FreePort(80))
	require.Error(t, h.ReservePort(0))
	assert.Nil(t, h.Operate)

	for port := uint16(25000); port >= 20000; port-- {
		require.NoError(t, h.ReservePort(port))
	}
	require.ErrorIs(t, h.ReservePort(20000), ErrPortTaken)
	for range 5000 {
		_, err := h.AllocatePort()
		require.NoError(t, err)
	}
	_, err := h.AllocatePort()
	require.ErrorIs(t, err, ErrNoFreePort)
	h.SortPorts()
	for i, port := range h.Operate.PortUsed {
		require.EqualValues(t, 15000+i, port)
	}
	assert.True(t, h.FreePort(17000))
	port, err := h.AllocatePort()
	require.NoError(t, err)
	assert.EqualValues(t, 17000, port)
	h.FreeAllPorts()
	assert.False(t, h.HasPort(port))
}

func TestAmountsSaturate(t *testing.T) {
	var h Host
	h.AddCPU(-3)
	h.AddMem(5)
	assert.Equal(t, Operate{CPUUsed: -3, MemUsed: 5}, *h.Operate)
	h.AddCPU(math.MinInt32)
	h.AddMem(math.MaxInt64)
	assert.Equal(t, Operate{CPUUsed: math.MinInt32, MemUsed: math.MaxInt64}, *h.Operate)
}

func TestMasters(t *testing.T) {
	m := vectors.Decode[Masters](t, `{"version":5,"items":[null]}`)
	first := vectors.Decode[Masters](t, `{"version":1,"leader":"aaaaaaaaaaaa","items":[{"id":"aaaaaaaaaaaa","addr":"x","action":1},{"id":"b","action":1}]}`)
	assert.True(t, m.Sync(first))
	assert.Equal(t, first, m)
	assert.False(t, m.Sync(first))
	assert.False(t, m.Sync(vectors.Decode[Masters](t, `{"version":9,"items":[null]}`)))

	second := vectors.Decode[Masters](t, `{"version":2,"leader":"c","updated":7,"items":[{"id":"c"},null,{"id":"b","addr":"y","action":1},{"id":"b"}]}`)
	assert.True(t, m.Sync(second))
	zeroDeeply(reflect.ValueOf(second))
	assert.JSONEq(t, `{"version":2,"leader":"aaaaaaaaaaaa","updated":7,"items":[{"id":"aaaaaaaaaaaa","addr":"x"},
		{"id":"b","addr":"y","action":1},{"id":"c"}]}`, vectors.Encode(t, m))
	assert.Equal(t, "x", m.LeaderAddr())
	assert.False(t, m.Set(Master{ID: "c"}))
	assert.True(t, m.Set(Master{ID: "c", Addr: "z"}))
}

func TestZone(t *testing.T) {
	z := vectors.Decode[Zone](t, `{"cells":[null,{}],"options":[null]}`)
	for _, c := range []struct {
		cell    string
		changed bool
		phase   uint32
	}{
		{`{"meta":{"id":"c","updated":2},"phase":1}`, true, 1},
		{`{"meta":{"id":"c","updated":2},"phase":2}`, false, 1},
		{`{"meta":{"id":"c","updated":3},"phase":3}`, true, 3},
	} {
		cell := vectors.Decode[Cell](t, c.cell)
		stored, changed := z.SyncCell(cell)
		zeroDeeply(reflect.ValueOf(cell))
		listed, _ := keyed.Get(z.Cells, "c")
		assert.Same(t, listed, stored)
		assert.Equal(t, c.changed, changed)
		assert.Equal(t, c.phase, stored.Phase)
	}

	_, err := z.SetOption("Bad Name", "1")
	require.ErrorContains(t, err, "Bad Name")
	for _, expected := range []bool{true, false} {
		changed, err := z.SetOption("iam/url", "1")
		require.NoError(t, err)
		assert.Equal(t, expected, changed)
	}
	value, _ := z.Option("iam/url")
	assert.Equal(t, "1", value)
	assert.True(t, z.DeleteOption("iam/url"))
	_, found := z.Option("iam/url")
	assert.False(t, found)
}

func TestNilCausesNoPanic(t *testing.T) {
	for _, v := range []any{&Host{}, &List{}, &Zone{}, &Masters{}, &Assignment{}, &NetworkMap{}} {
		pointer := reflect.TypeOf(v)
		for method := range pointer.Methods() {
			if _, byValue := pointer.Elem().MethodByName(method.Name); byValue {
				continue
			}
			var args []reflect.Value
			for in := range method.Type.Ins() {
				args = append(args, reflect.Zero(in))
			}
			for _, args[0] = range []reflect.Value{args[0], reflect.ValueOf(v)} {
				assert.NotPanics(t, func() { method.Func.Call(args) }, "%v.%s", pointer, method.Name)
			}
		}
	}
}
