package specfile_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster/app"
	"github.com/fleetspec/fleetspec/types/cluster/pod"
)

type Limits struct{ Low, High int }

func (l *Limits) SetDefaults() { l.High = max(l.High, 10) }

func (l Limits) Validate() error {
	if l.Low > l.High {
		return errors.New("low is above high")
	}
	return nil
}

type Promoting struct {
	*Limits
	Title string
}

// Declaring has methods of its own, which run although Limits is nil.
type Declaring struct {
	*Limits
	Title string
}

func (d *Declaring) SetDefaults() { d.Title += "!" }

func (d Declaring) Validate() error {
	if d.Title == "bad!" {
		return errors.New("bad title")
	}
	return nil
}

func TestMethodsPromotedFromANilPointer(t *testing.T) {
	assert.Equal(t, Promoting{Title: "a"}, mustDecode[Promoting](t, "title: a"))
	assert.Equal(t, &Promoting{Title: "a"}, mustDecode[struct{ *Promoting }](t, "title: a").Promoting)
	assert.Equal(t, &Limits{1, 10}, mustDecode[*Promoting](t, "low: 1").Limits)
	assert.ErrorContains(t, getError[Promoting]("low: 11"), "Validate method")
	assert.Nil(t, mustDecode[struct {
		*types.Application
		Title string
	}](t, "title: a").Application)

	assert.Equal(t, Declaring{Title: "a!"}, mustDecode[Declaring](t, "title: a"))
	assert.ErrorContains(t, getError[Declaring]("title: bad"), "Validate method")
}

func TestInlineMap(t *testing.T) {
	type catalog struct {
		Title string                       `yaml:"title"`
		Apps  map[string]types.Application `yaml:",inline" validate:"dive"`
	}
	actual := mustDecode[catalog](t, "web: {name: web}\ntitle: 1.10\napps: {name: db}")
	assert.Equal(t, "1.10", actual.Title)
	assert.Len(t, actual.Apps, 2)
	assert.Equal(t, "kube", actual.Apps["web"].Mode)
	assert.Equal(t, "db", actual.Apps["apps"].Name)

	err := getError[catalog]("a: {name: a, replica: x}\na: {name: a}\nb: {name: B}")
	assert.ErrorContains(t, err, "line 1, column 23: a.replica: expected an integer")
	assert.ErrorContains(t, err, "line 2, column 1: a: repeated key")
	assert.ErrorContains(t, err, "line 3, column 11: Apps.b.name: must")
	assert.ErrorContains(t, getError[catalog](`{"web":{}}`), "unknown field")
}

func TestSpecsAreNormalized(t *testing.T) {
	actual := mustDecode[struct {
		App *app.Spec
		Pod pod.Spec
	}](t, "app: {meta: {id: mysql, name: mysql, version: 1.0.0}}\npod: {volumes: [{name: system, size_limit: 10}]}")
	assert.EqualValues(t, app.DefaultRuntimeImages(), actual.App.RuntimeImages)
	assert.Equal(t, &pod.SystemVolume{Size: 10}, actual.Pod.VolSys)
}
