package validate_test

import (
	"sync"
	"testing"
	"time"

	"github.com/go-playground/validator/v10"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/diff"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster/host"
	"github.com/fleetspec/fleetspec/validate"
)

func TestNotStruct(t *testing.T) {
	for _, v := range []any{nil, (*types.Node)(nil), 7, "a", []types.Node{}, types.Report{}, time.Time{}, new(&types.Node{})} {
		assert.ErrorIs(t, validate.Struct(v), validate.ErrNotStruct, "%T", v)
	}
}

func TestBadTags(t *testing.T) {
	assert.ErrorIs(t, validate.Struct(struct {
		A string `validate:"noSuchRule"`
	}{}), validate.ErrBadTag)
	assert.ErrorIs(t, validate.Struct(struct {
		A string `validate:"dive"`
	}{}), validate.ErrBadTag)
	assert.EqualError(t, validate.Struct(struct {
		A int    `validate:"resourceName"`
		B string `validate:"portNumber"`
	}{}), "A: must be of type string for the rule in its validate tag\nB: must be of type integer for the rule in its validate tag")
}

type tree struct {
	Left, Right *tree
	List        []*tree          `validate:"dive"`
	Map         map[string]*tree `validate:"dive"`
	Keys        map[*tree]int    `validate:"dive,keys,required,endkeys"`
	Any         any
	Skipped     *tree `validate:"-"`
	NotEntered  []*tree
}

type selfValuer struct{}

func (v selfValuer) ValidatorValue() any { return v }

func TestCycles(t *testing.T) {
	for name, link := range map[string]func(*tree){
		"pointers":  func(n *tree) { n.Left, n.Right = n, n },
		"slice":     func(n *tree) { n.List = []*tree{nil, n} },
		"map":       func(n *tree) { n.Map = map[string]*tree{"a": n} },
		"map key":   func(n *tree) { n.Keys = map[*tree]int{n: 1} },
		"interface": func(n *tree) { n.Any = n },
		"no struct": func(n *tree) { n.Any = &n.Any },
		"lazy":      func(n *tree) { n.Any = types.LazyValue{Value: n} },
		"valuer":    func(n *tree) { n.Any = selfValuer{} },
	} {
		n := &tree{}
		link(n)
		assert.ErrorIs(t, validate.Struct(n), diff.ErrTooDeep, name)
	}

	acyclic := &tree{Left: &tree{}}
	acyclic.Right, acyclic.Skipped, acyclic.NotEntered = acyclic.Left, acyclic, []*tree{acyclic}
	assert.NoError(t, validate.Struct(acyclic))

	cyclic := map[string]any{}
	cyclic["labels"] = cyclic
	resource := types.ResourceValue{ResourceInfo: types.ResourceInfo{Kind: types.KindApp, Name: "a"}, Value: types.LazyValue{Value: cyclic}}
	assert.Equal(t, []string{"value invalid"}, listErrors(t, resource))
}

func TestDepthLimit(t *testing.T) {
	var n *tree
	for range diff.MaxDepth {
		n = &tree{Left: n}
	}
	assert.NoError(t, validate.Struct(n))
	assert.ErrorIs(t, validate.Struct(&tree{Left: n}), diff.ErrTooDeep)

	n = &tree{NotEntered: []*tree{{Left: n}}}
	assert.NoError(t, validate.Struct(n), "the limit applies only where go-playground recurses")
	for range 10_000 {
		n = &tree{NotEntered: []*tree{n}}
	}
	assert.ErrorIs(t, validate.Struct(n), diff.ErrTooDeep)
}

type box[T any] struct {
	*types.Volume
	Dotted T              `json:"a.b"`
	Grid   [][]T          `json:"grid,omitempty" validate:"dive,dive"`
	Map    map[string][]T `json:"-" validate:"dive,dive"`
}

func TestPathsInCallersStructs(t *testing.T) {
	invalid := []types.ObjectReference{{}}
	assert.Equal(t,
		[]string{" required", `Map["x.y"][0].name required`, `["a.b"].name required`, "grid[1][0].name required", "name required"},
		listErrors(t, box[types.ObjectReference]{Volume: &types.Volume{}, Grid: [][]types.ObjectReference{nil, invalid}, Map: map[string][]types.ObjectReference{"x.y": invalid}}))
}

func TestWrappedTypesNeedNoDiveTag(t *testing.T) {
	type item struct {
		*types.Secret
		List     []types.Secret
		Own      string       `validate:"required"`
		Optional types.Secret `validate:"omitempty"`
	}
	type wrapper struct {
		types.Configuration
		Pointer  *types.Secret              `json:"pointer"`
		List     []types.Secret             `json:"list" validate:"min=1"`
		Dived    [][]*types.Secret          `json:"dived" validate:"dive"`
		Complete []types.Secret             `json:"complete" validate:"dive"`
		Map      map[string][1]types.Secret `json:"map"`
		Items    []item                     `json:"items"`
		Any      any                        `json:"any"`
		Hosts    []*host.Host               `json:"hosts"`
		Cycle    []*wrapper
		Document types.Desire
		Node     types.Node
		Shallow  item           `validate:"structonly"`
		Skipped  []types.Secret `validate:"-"`
	}
	invalid := []types.Secret{{}}
	v := &wrapper{
		Pointer: &types.Secret{}, List: []types.Secret{{Name: "a"}, {}}, Dived: [][]*types.Secret{{nil, {}}}, Complete: invalid,
		Map: map[string][1]types.Secret{"a.b": {}}, Items: []item{{Secret: &types.Secret{}}}, Any: map[int]any{7: invalid},
		Hosts: []*host.Host{{}}, Document: types.Desire{"a": invalid}, Skipped: invalid,
		Node: types.Node{Attributes: map[string]any{"a": invalid}}, Shallow: item{List: invalid},
	}
	v.Cycle = []*wrapper{v}
	assert.Equal(t, []string{
		"any[7][0].name required", "complete[0].name required", "dived[0][1].name required", "hosts[0].meta.id required",
		"items[0].name required", "list[1].name required", `map["a.b"][0].name required`, "name required", "pointer.name required",
	}, listErrors(t, v))
}

func TestDefinedTypesKeepTheirRules(t *testing.T) {
	type application types.Application
	v := application{Replica: -1, JobConfig: &types.AppJobConfig{BackoffLimit: -1}, Services: []types.Service{{}}}
	assert.Equal(t, listErrors(t, types.Application(v)), listErrors(t, v))
	assert.Len(t, listErrors(t, struct{ List []application }{[]application{v}}), 5)
}

func TestMessagesForGoPlaygroundTags(t *testing.T) {
	assert.EqualError(t, validate.Struct(struct {
		A string   `validate:"required"`
		B *string  `validate:"resourceName"`
		C string   `validate:"oneof=x y"`
		D []int    `validate:"unique"`
		E []int    `validate:"min=2"`
		F string   `validate:"len=3"`
		G int      `validate:"gt=0"`
		H int      `validate:"gtfield=G"`
		I string   `validate:"ipv4|serviceName"`
		J string   `validate:"startswith=x"`
		K []string `validate:"excluded_with=D"`
	}{D: []int{1, 1}, K: []string{}}), `A: is required
B: is required
C: must be one of: x, y
D: must have no duplicates
E: must have at least 2 items
F: must have exactly 3 characters
G: must be more than 0
H: must be more than the value of G
I: must satisfy one of the rules ipv4|serviceName
J: must satisfy the rule startswith=x
K: must not be set, by the rule excluded_with=D`)
}

func TestBaetylTags(t *testing.T) {
	type (
		name   string
		labels map[string]string
		device struct {
			A name   `validate:"res_name,nonbaetyl"`
			B string `validate:"svc_name"`
			C labels `validate:"label"`
			D []int  `validate:"nonzero"`
			E *int   `validate:"nonnil"`
			F uint16 `validate:"portNumber"`
		}
	)
	assert.Empty(t, listErrors(t, device{"a.b", "a", labels{"a": "b"}, []int{0}, new(0), 80}))
	assert.Equal(t,
		[]string{"A invalid", "B invalid", "C.a invalid", "D required", "E required", "F outOfRange"},
		listErrors(t, device{"baetyl", "a.b", labels{"a": "-"}, []int{}, nil, 0}))
}

func TestRegister(t *testing.T) {
	require.Error(t, validate.Register(nil))

	var failures validator.ValidationErrors
	require.ErrorAs(t, newRegisteredValidator(t).Struct(types.Application{Name: "A", Services: []types.Service{{Name: "s", Image: "i"}, {Name: "s", Image: "i"}}}), &failures)
	require.Len(t, failures, 2)
	assert.Equal(t, "resourceName", failures[0].Tag())
	assert.Equal(t, "Application.services[1].name", failures[1].Namespace())
	assert.Equal(t, string(validate.Duplicate), failures[1].Tag())
	assert.IsType(t, validate.Error{}, failures[1].Value())
}

func TestConcurrentUse(t *testing.T) {
	a := &types.Application{Name: "a", Volumes: []types.Volume{{Name: "v"}}}
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			var first validate.Error
			assert.ErrorAs(t, validate.Struct(a), &first)
			assert.Equal(t, "volumes[0]", first.Path)
		})
	}
	wg.Wait()
}
