package kvkey

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/version"
)

const podID = "5e1f0c9a7b3d2468"

func countParameters(fn any) int { return reflect.TypeOf(fn).NumIn() }

// callFunction passes fn as many of args as it takes. Numbers are float64, as in JSON.
func callFunction(fn any, args []any) (any, error) {
	f := reflect.ValueOf(fn)
	var in []reflect.Value
	for i, arg := range args[:countParameters(fn)] {
		if f.Type().In(i) == reflect.TypeFor[time.Time]() {
			arg = time.Unix(int64(arg.(float64)), 0)
		}
		in = append(in, reflect.ValueOf(arg).Convert(f.Type().In(i)))
	}
	out := f.Call(in)
	err, _ := out[len(out)-1].Interface().(error)
	return out[0].Interface(), err
}

func TestVectors(t *testing.T) {
	others := map[string]any{
		"NsKeyPathLastName": Base, "NsKeyPathFilter": Path, "NsZonePodOpRepKey": Replica,
		"NsZonePodOpRepKeyValid": ValidReplica, "PodRepInstanceName": ReplicaName,
		"OpLogNsZoneMasterPodScheduleRep": cluster.StepScheduleReplica,
	}
	for _, row := range vectors.Read[struct {
		Fn       string
		Args     []any
		Expected any `json:"want"`
	}](t, "keys.jsonl") {
		fn := others[row.Fn]
		if l, ok := layouts[row.Fn]; ok {
			fn = l.key
			if _, err := callFunction(fn, row.Args); err != nil { // the row is a scan prefix
				fn = l.prefix
				if directory, ok := strings.CutSuffix(row.Args[0].(string), "/"); ok {
					fn, row.Args = ResourcePrefix, []any{directory}
				} else if row.Fn == "NsGlobalBoxImage" {
					fn = ImageSearchPrefix
				}
			}
		}
		actual, err := callFunction(fn, row.Args)
		require.NoError(t, err, row)
		assert.Equal(t, row.Expected, actual, row)
	}
}

func TestInvalidArguments(t *testing.T) {
	for _, c := range []struct {
		fn       any
		args     []any
		expected string
	}{
		{AppSpec, []any{"../pi/x"}, `spec id "../pi/x": must not contain`},
		{AppSpec, []any{"web."}, "must not end in '.'"},
		{AppSpec, []any{""}, "must not be empty"},
		{AppSpec, []any{"a\xff"}, "UTF-8"},
		{AppSpec, []any{"a\n"}, "control"},
		{DestroyedCell, []any{"a:b", "c"}, "zone id"},
		{DestroyedCell, []any{"a", "b:c"}, "cell id"},
		{Replica, []any{podID, 70000.0}, "at most 65535"},
		{ReplicaName, []any{"", 0.0}, "pod id"},
		{AppSpecVersion, []any{"web", "invalid"}, "spec version"},
		{LocalPodStatus, []any{"z", "short"}, "8 bytes"},
		{LocalHostStats, []any{"z", "h", float64(1 << 32)}, "time"},
		{Resource, []any{"domain/../../pi/x"}, "resource name"},
		{ImageSearchPrefix, []any{"a:"}, "image search"},
		{Path, []any{"a/../b"}, "path"},
		{Path, []any{".a"}, "path"},
		{Path, []any{"/"}, "path"},
	} {
		actual, err := callFunction(c.fn, c.args)
		require.ErrorIs(t, err, ErrInvalid, c.args)
		assert.ErrorContains(t, err, c.expected)
		assert.Empty(t, actual)
	}
}

func TestTimeBounds(t *testing.T) {
	for seconds, suffix := range map[int64]string{1: "00000001", 1<<32 - 1: "ffffffff"} {
		key, err := LocalHostStats("z", "h", time.Unix(seconds, 0))
		require.NoError(t, err)
		assert.Equal(t, "inz:sys:host:stats:z:h:"+suffix, key)
	}
}

func TestValidReplica(t *testing.T) {
	assert.True(t, ValidReplica(podID+".000a"))
	assert.True(t, ValidReplica(podID+"01234567.0000"))
	assert.False(t, ValidReplica(podID+"X0001"))
}

// A store records the owner of each key and prefix, and the prefix that each key
// belongs under.
type store struct{ owner, scanPrefix map[string]string }

func (s store) setOwner(t *testing.T, text, owner string) {
	if other, exists := s.owner[text]; exists && other != owner {
		t.Fatalf("%q belongs to both %s and %s", text, other, owner)
	}
	s.owner[text] = owner
}

// addObject records an object, unless its arguments are rejected.
func (s store) addObject(t *testing.T, name string, args []any) bool {
	l := layouts[name]
	key, err := callFunction(l.key, args)
	if err != nil {
		require.ErrorIs(t, err, ErrInvalid)
		return false
	}
	switch first := args[0].(string); {
	case name == "NsKvGlobalAppSpecVersion": // one version has many representations
		args[1], _ = version.ParseSpec(args[1].(string))
	case name == "NsGlobalResInstance" && strings.Contains(first, "/"):
		l.prefix = func() (string, error) { return ResourcePrefix(path.Dir(first)) }
		name += " in " + path.Dir(first)
	}
	s.setOwner(t, key.(string), fmt.Sprintf("%s%#v", name, args[:countParameters(l.key)]))
	s.scanPrefix[key.(string)] = ""
	if l.prefix != nil {
		prefix, err := callFunction(l.prefix, args)
		require.NoError(t, err)
		s.setOwner(t, prefix.(string), fmt.Sprintf("scan of %s%#v", name, args[:countParameters(l.prefix)]))
		s.scanPrefix[key.(string)] = prefix.(string)
	}
	return true
}

// checkScans asserts that each key is found by its own scan and by no other.
func (s store) checkScans(t *testing.T) {
	for key, scanPrefix := range s.scanPrefix {
		require.True(t, strings.HasPrefix(key, scanPrefix), "%q is outside %q", key, scanPrefix)
		for end := range len(key) {
			if owner := s.owner[key[:end]]; strings.HasPrefix(owner, "scan") && key[:end] != scanPrefix {
				t.Fatalf("%s finds %s", owner, s.owner[key])
			}
		}
	}
}

func generateArguments(fn any, text func() string, number func() float64) (args []any) {
	for in := range reflect.TypeOf(fn).Ins() {
		if in.Kind() == reflect.String {
			args = append(args, text())
		} else {
			args = append(args, number())
		}
	}
	return args
}

// The ids are made of the layouts' own words and separators, because those
// could collide with another layout.
func TestKeysDoNotCollide(t *testing.T) {
	words := strings.Fields(`a ab sys pod msg zone cell host hostkey rm info stats status queue zm node leader
		pi ps pst z ing inz 1 1.2 1.2.0 0.0.1 0001 00000001 . .. ` + podID + " " + podID + ".0001")
	separators := []string{"", "", ":", "/", "/", ".", "/../"}
	r := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		s := words[r.IntN(len(words))]
		for r.IntN(3) == 0 {
			s += separators[r.IntN(len(separators))] + words[r.IntN(len(words))][:r.IntN(2)] + words[r.IntN(len(words))]
		}
		return [...]string{s, s, s, s, s, s, s, s + "/", s + ":", ""}[r.IntN(10)]
	}
	number := func() float64 { return [...]float64{0, 1, 16, 65535, 65536, 70000}[r.IntN(6)] }
	s := store{map[string]string{}, map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(layouts)) {
		accepted := 0
		for range 3000 {
			if s.addObject(t, name, generateArguments(layouts[name].key, text, number)) {
				accepted++
			}
		}
		require.Greater(t, accepted, 50, name)
	}
	s.checkScans(t)
}

func FuzzLayouts(f *testing.F) {
	f.Add("sys", "host/rm", podID, uint32(1))
	f.Add("a:b", "../pi/x", "1.2", uint32(70000))
	f.Fuzz(func(t *testing.T, a, b, c string, n uint32) {
		s := store{map[string]string{}, map[string]string{}}
		for name, l := range layouts {
			for i := range 3 {
				text := func() string { i++; return [...]string{a, b, c}[i%3] }
				s.addObject(t, name, generateArguments(l.key, text, func() float64 { return float64(n) }))
			}
		}
		s.checkScans(t)
		if key, err := Path(a); err == nil {
			require.NotContains(t, key+"/", "/../")
		}
	})
}
