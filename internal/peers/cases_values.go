package peers

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"
	jsoniter "github.com/json-iterator/go"

	"github.com/fleetspec/fleetspec/opbits"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/jsoniterext"
	"github.com/fleetspec/fleetspec/version"
)

func valueCases() []scaledCase {
	return []scaledCase{
		{"Unmarshal application", 5, "%d-service", "json/v2", 0.8, func(_ uint64, n int) comparison {
			return newDecodeComparison(newSampleApplication(n), unmarshalV2)
		}},
		{"jsoniterext, unmarshal application", 5, "%d-service", "json-iterator", 0, func(_ uint64, n int) comparison {
			data := must(json.Marshal(newSampleApplication(n)))
			return newComparison(
				unmarshalWith[types.Application](jsoniterext.Config.Unmarshal, data),
				unmarshalWith[types.Application](jsoniter.ConfigCompatibleWithStandardLibrary.Unmarshal, data))
		}},
		{"jsoniterext, marshal application", 5, "%d-service", "json-iterator", 0, func(_ uint64, n int) comparison {
			app := newSampleApplication(n)
			return newComparison(
				func() (json.RawMessage, error) { return jsoniterext.Config.Marshal(app) },
				func() (json.RawMessage, error) { return jsoniter.ConfigCompatibleWithStandardLibrary.Marshal(app) })
		}},
		{"Clone application", 5, "%d-service", baseline + "JSON round trip", 0, func(_ uint64, n int) comparison {
			app := newSampleApplication(n)
			return newComparison(
				func() (*types.Application, error) { return app.Clone(), nil },
				func() (*types.Application, error) { return convertViaJSON[*types.Application](app) })
		}},
		{"Encode secret, 1 KiB values", 4, "%d-key", baetylName, 0.6, func(_ uint64, n int) comparison { return newSecretComparison(n, 1024) }},
		{"Encode secret, 16-byte values", 1, "%d-key", baetylName, 0.6, func(_ uint64, n int) comparison { return newSecretComparison(n, 16) }},
		{"CompareApps", 20, "%d apps", baseline + "nested loops", 0, newAppsComparison},
		{"Parse and sort versions", 20, "%d versions", "Masterminds", 0.85, newVersionComparison},
		{"Parse version constraints", 4, "%d constraints", "Masterminds", 0, newConstraintParseComparison},
		{"Match a version constraint", 20, "%d versions", "Masterminds", 0, newConstraintMatchComparison},
		{"Action bits", 100, "%d actions", baseline + "bare operators", 0, newActionComparison},
	}
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func unmarshalV2(data []byte, target any) error { return jsonv2.Unmarshal(data, target) }

func newDecodeComparison[T any](v *T, peerUnmarshal func([]byte, any) error) comparison {
	data := must(json.Marshal(v))
	return newComparison(unmarshalWith[T](types.Unmarshal, data), unmarshalWith[T](peerUnmarshal, data))
}

func newSecretComparison(keyCount, valueSize int) comparison {
	secret := &types.Secret{Name: "registry", Namespace: "plant-7", Data: map[string][]byte{}}
	for i := range keyCount {
		secret.Data[fmt.Sprintf("key-%d.pem", i)] = []byte(strings.Repeat("0123456789abcdef", valueSize/16))
	}
	theirs := must(convertViaJSON[*baetyl.Secret](secret))
	return newComparison(marshalFromOutside(secret), marshalFromOutside(theirs))
}

// marshalFromOutside calls json.Marshal below a stack frame of another module, as a program does.
// A secret field searches the stack for the first such frame, and this package is not one.
func marshalFromOutside[T any](value *T) func() (json.RawMessage, error) {
	return func() (text json.RawMessage, err error) {
		new(sync.Once).Do(func() { text, err = json.Marshal(value) })
		return text, err
	}
}

// newAppsComparison has one app to install, one to remove and a tenth to upgrade.
func newAppsComparison(seed uint64, n int) comparison {
	r := newRandom(seed)
	apps := func(first int) []types.AppInfo {
		return generateList(n, func(i int) types.AppInfo {
			return types.AppInfo{Name: fmt.Sprintf("app-%04d", first+i), Version: fmt.Sprint(r.IntN(20) / 19)}
		})
	}
	reported, desired := apps(0), apps(1)
	find := func(list []types.AppInfo, name string) int {
		return slices.IndexFunc(list, func(app types.AppInfo) bool { return app.Name == name })
	}
	return newComparison(
		func() (types.AppChanges, error) { return types.CompareApps(reported, desired), nil },
		func() (changes types.AppChanges, _ error) {
			for _, app := range desired {
				if i := find(reported, app.Name); i < 0 {
					changes.Install = append(changes.Install, app)
				} else if reported[i].Version != app.Version {
					changes.Upgrade = append(changes.Upgrade, app)
				}
			}
			for _, app := range reported {
				if find(desired, app.Name) < 0 {
					changes.Remove = append(changes.Remove, app)
				}
			}
			return changes, nil
		})
}

func generateVersions(seed uint64, n int) []string {
	r := newRandom(seed)
	return generateList(n, func(int) string {
		return fmt.Sprintf("%d.%d.%d%s", r.IntN(4), r.IntN(20), r.IntN(10), []string{"", "", "", "-rc.1"}[r.IntN(4)])
	})
}

// newConstraintParseComparison parses each constraint and matches one version.
func newConstraintParseComparison(seed uint64, n int) comparison {
	r, formats := newRandom(seed), []string{"^1.%d.0", "~1.%d.2", ">=1.%d.0 <2.0.0", "1.%d.x || ^3.1.0"}
	texts := generateList(n, func(i int) string { return fmt.Sprintf(formats[i%len(formats)], r.IntN(8)) })
	ours, theirs := must(version.Parse("1.4.5")), semver.MustParse("1.4.5")
	return newComparison(
		matchEach(texts, func(text string) bool { return must(version.ParseConstraint(text)).Match(ours) }),
		matchEach(texts, func(text string) bool { return must(semver.NewConstraint(text)).Check(theirs) }))
}

func newConstraintMatchComparison(seed uint64, n int) comparison {
	const constraint = ">=1.4.0 <2.0.0 || ^3.1.0"
	texts := generateVersions(seed, n)
	return newComparison(
		matchEach(generateList(n, func(i int) version.Version { return must(version.Parse(texts[i])) }), must(version.ParseConstraint(constraint)).Match),
		matchEach(generateList(n, func(i int) *semver.Version { return semver.MustParse(texts[i]) }), must(semver.NewConstraint(constraint)).Check))
}

// matchEach returns an operation whose result is match of each item.
func matchEach[T any](items []T, match func(T) bool) func() ([]bool, error) {
	matches := make([]bool, len(items))
	return func() ([]bool, error) {
		for i, item := range items {
			matches[i] = match(item)
		}
		return matches, nil
	}
}

func newVersionComparison(seed uint64, n int) comparison {
	texts := generateVersions(seed, n)
	return newComparison(
		parseAndSort(texts, version.Parse, version.Version.Compare),
		parseAndSort(texts, semver.StrictNewVersion, (*semver.Version).Compare))
}

func parseAndSort[V any](texts []string, parse func(string) (V, error), compare func(a, b V) int) func() ([]V, error) {
	return func() (_ []V, err error) {
		versions := make([]V, len(texts))
		for i, text := range texts {
			if versions[i], err = parse(text); err != nil {
				return nil, err
			}
		}
		slices.SortFunc(versions, compare)
		return versions, nil
	}
}

func newActionComparison(seed uint64, n int) comparison {
	r := newRandom(seed)
	actions := generateList(n, func(int) opbits.Action { return opbits.Action(r.Uint32()) })
	return newComparison(
		func() (sum opbits.Action, _ error) {
			for _, a := range actions {
				if a.Has(opbits.Start) {
					sum += a.Without(opbits.Start).With(opbits.Stop)
				}
			}
			return sum, nil
		},
		func() (sum opbits.Action, _ error) {
			for _, a := range actions {
				if a&opbits.Start != 0 {
					sum += a&^opbits.Start | opbits.Stop
				}
			}
			return sum, nil
		})
}
