package app_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/internal/testutil/vectors"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/app"
)

func TestVersions(t *testing.T) {
	for text, expected := range map[app.Version]app.Version{"": "", "0.0": "", "0": "", "22": "0.0.22", "01.2": "1.2", "1.2.0": "1.2.0", "1.2.3.4.5": "1.2.3"} {
		spec := *vectors.Decode[app.Spec](t, fmt.Sprintf(`{"meta":{"version":%q},"last_version":%[1]q,"depends":[null,{"version":%[1]q}]}`, text))
		assert.Equal(t, []app.Version{expected, expected, expected}, []app.Version{spec.Meta.Version, spec.LastVersion, spec.Depends[1].Version}, text)
	}
	for _, text := range []app.Version{"1.x", "-1", ".", "0.", "1.2.3.", "1.2.3.rc", "4294967297.0.0"} {
		assert.Error(t, (&app.Spec{LastVersion: text}).Normalize(), text)
	}
}

func TestDecodingErrorsHavePaths(t *testing.T) {
	for text, path := range map[string]string{
		`{"meta":{"version":"x"}}`:                 "meta.version",
		`{"last_version":"x"}`:                     "last_version",
		`{"dep_remotes":[{},{"version":"x"}]}`:     "dep_remotes[1].version",
		`{"service_ports":[{"box_port":70000}]}`:   "service_ports[0].box_port",
		`{"executors":[{"updated":"2024-01-01"}]}`: "executors[0].updated",
	} {
		require.Error(t, json.Unmarshal([]byte(text), new(app.Spec)))
		require.ErrorContains(t, types.Unmarshal([]byte(text), new(app.Spec)), path)
	}
}

func TestSpecNormalize(t *testing.T) {
	spec := app.Spec{Meta: app.SpecMeta{Version: "4"}, LastVersion: "5", Depends: []*app.Dependency{{Version: "x"}}, DepRemotes: []*app.Dependency{nil, {Version: "7"}}}
	before := vectors.Encode(t, spec)
	require.ErrorContains(t, spec.Normalize(), "depends[0].version")
	assert.Equal(t, before, vectors.Encode(t, spec))

	spec.Depends[0].Version = "6"
	require.NoError(t, spec.Normalize())
	assert.Equal(t, []app.Version{"0.0.4", "0.0.5", "0.0.6", "0.0.7"},
		[]app.Version{spec.Meta.Version, spec.LastVersion, spec.Depends[0].Version, spec.DepRemotes[1].Version})
	assert.Equal(t, app.DefaultRuntimeImages(), spec.RuntimeImages)
}

func TestSpecMetaHasTheFieldsOfMeta(t *testing.T) {
	listFields := func(typ reflect.Type) (fields []string) {
		for field := range typ.Fields() {
			fields = append(fields, fmt.Sprint(field.Name, field.Type.Kind(), field.Tag))
		}
		return fields
	}
	assert.Equal(t, listFields(reflect.TypeFor[cluster.Meta]()), listFields(reflect.TypeFor[app.SpecMeta]()))
}

func TestDependencyCheck(t *testing.T) {
	require.NoError(t, (&app.Dependency{ID: "dbx"}).Check())
	assert.Error(t, (&app.Dependency{ID: "../x"}).Check())
}

func TestCleanTypeTags(t *testing.T) {
	spec := app.Spec{TypeTags: []string{" NET ", "games", "devops", "net"}}
	spec.CleanTypeTags()
	assert.Equal(t, []string{"net", "devops"}, spec.TypeTags)
}

func TestRepoNormalize(t *testing.T) {
	repo := app.Repo{Dir: "../../a//b/", URL: "https://example.test:8443/a.git"}
	require.NoError(t, repo.Normalize())
	assert.Equal(t, "a/b", repo.Dir)

	repo = app.Repo{Dir: "/a", URL: "https://me:hunter2@example.test/a.git"}
	err := repo.Normalize()
	require.ErrorContains(t, err, "url")
	assert.NotContains(t, err.Error(), "hunter2")
	assert.Equal(t, "/a", repo.Dir)
	assert.ErrorContains(t, (&app.Repo{Dir: ".."}).Normalize(), "dir")
}

func TestConfiguratorNormalize(t *testing.T) {
	for name, expected := range map[string]string{"app/db": "cfg/app/db", "/cfg//db/": "cfg/db", "mysql": "", "cfg/DB": ""} {
		c := *vectors.Decode[app.Configurator](t, fmt.Sprintf(`{"name":%q}`, name))
		if err := c.Normalize(); assert.Equal(t, expected == "", err != nil, name) && err == nil {
			assert.EqualValues(t, expected, c.Name)
		}
	}
}

func FuzzSpec(f *testing.F) {
	f.Add(`{"meta":{"version":"1.2.3.4"},"last_version":"22","depends":[null,{"version":"0.0"}],"executors":[{"plan":{}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var spec app.Spec
		if json.Unmarshal([]byte(text), &spec) != nil {
			return
		}
		once := vectors.Encode(t, spec)
		assert.Equal(t, once, vectors.Encode(t, *vectors.Decode[app.Spec](t, once)))
	})
}
