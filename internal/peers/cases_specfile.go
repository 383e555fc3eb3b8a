package peers

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"fmt"

	"go.yaml.in/yaml/v4"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/fleetspec/fleetspec/adapters/specfile"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/validate"
)

// specfileCases give each peer's strict decoder the defaults and validation that specfile applies.
func specfileCases() (cases []Case) {
	for _, serviceCount := range []int{5, 50} {
		app := newSampleApplication(serviceCount)
		yamlText, jsonText := must(yaml.Marshal(app)), must(json.MarshalIndent(app, "", "  "))
		kubeText := must(kubeyaml.JSONToYAML(jsonText)) // it reads the JSON names of the fields
		newCase := func(operation string, text []byte, peers ...Implementation) Case {
			return Case{
				Operation: operation, Input: fmt.Sprintf("%d-service", serviceCount), Size: serviceCount, Peers: peers,
				Subject: newSubject(func() (types.Application, error) { return specfile.Decode[types.Application](text) }),
			}
		}
		cases = append(cases,
			newCase("specfile.Decode, YAML", yamlText,
				newLoader("yaml v4", func(app *types.Application) error { return yaml.Load(yamlText, app, yaml.WithKnownFields()) }),
				newLoader("sigs.k8s.io/yaml", func(app *types.Application) error { return kubeyaml.UnmarshalStrict(kubeText, app) })),
			newCase("specfile.Decode, JSON", jsonText,
				newLoader("json/v2", func(app *types.Application) error {
					return jsonv2.Unmarshal(jsonText, app, jsonv2.RejectUnknownMembers(true))
				})))
	}
	return cases
}

func newLoader(name string, decode func(*types.Application) error) Implementation {
	return newImplementation(name, func() (*types.Application, error) {
		app := new(types.Application)
		if err := decode(app); err != nil {
			return nil, err
		}
		app.SetDefaults()
		return app, validate.Struct(app)
	})
}
