package validate_test

import (
	"encoding/hex"
	"encoding/json"
	"testing"

	"github.com/go-playground/validator/v10"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/validate"
)

const windows1252 = "caf\xe9"

type binaryID string

func (id binaryID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, []byte(id)), nil }

func TestInvalidUTF8IsAnErrorWithItsPath(t *testing.T) {
	config := types.Configuration{Name: "a", Data: map[string]string{"menu": windows1252, "other": "café"}}
	var lazy types.LazyValue
	lazy.SetJSON([]byte(`"` + windows1252 + `"`))
	type custom struct {
		Lazy     types.LazyValue    `json:"lazy"`
		Raw      json.RawMessage    `json:"raw"`
		Password types.SecretString `json:"password"`
	}
	for path, value := range map[string]any{
		"data.menu":   config,
		"description": types.Secret{Name: "a", Description: windows1252},
		"name":        types.Secret{Name: windows1252},
		"services[0].env[1].value": types.Application{Name: "a", Services: []types.Service{
			{Name: "a", Image: "a", Env: []types.Environment{{Name: "A"}, {Name: "B", Value: windows1252}}},
		}},
		`annotations["caf\xe9"]`: types.Node{Name: "a", Annotations: map[string]string{windows1252: ""}},
		"desire.a[0].b":          types.Node{Name: "a", Desire: types.Desire{"a": []any{map[any]any{"b": windows1252}}}},
		"lazy":                   custom{Lazy: lazy},
		"raw":                    custom{Raw: lazy.GetJSON()},
		"password":               custom{Password: windows1252},
	} {
		var errs validate.Errors
		require.ErrorAs(t, validate.Struct(value), &errs, path)
		require.Len(t, errs, 1, path)
		assert.Equal(t, path, errs[0].Path)
		assert.Equal(t, validate.Invalid, errs[0].Kind)
		assert.NotContains(t, errs[0].Message, "caf")
	}
	resource := types.ResourceValue{Kind: types.KindConfig, Name: "a", Value: types.LazyValue{Value: &config}}
	assert.ErrorContains(t, validate.Struct(resource), "value.data.menu: must be valid UTF-8")
	own := validator.New()
	require.NoError(t, validate.Register(own))
	assert.ErrorContains(t, own.Struct(config), "configFiles")
}

func TestBytesNeedNotBeUTF8(t *testing.T) {
	cyclic := types.Desire{}
	cyclic["self"] = cyclic
	assert.NoError(t, validate.Struct(struct {
		Secret    types.Secret
		ID        binaryID
		Unchecked string `validate:"-"`
		Unencoded string `json:"-"`
		Cyclic    types.Desire
	}{types.Secret{Name: "a", Data: map[string][]byte{"key": []byte(windows1252)}}, windows1252, windows1252, windows1252, cyclic}))
}
