package placement_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/placement"
)

func Example() {
	index, err := placement.NewIndex([]types.Application{
		{Name: "camera", Version: "12", Selector: "zone=east, camera"},
		{Name: "agent", Version: "3", Selector: "zone", System: true},
		{Name: "draft", Version: "1"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(index.DeriveDesire(map[string]string{"zone": "east", "camera": "usb"}))
	fmt.Println(index.DeriveDesire(nil))
	// Output:
	// map[apps:[{camera 12}] sysapps:[{agent 3}]]
	// map[apps:[] sysapps:[]]
}

func TestIndexAgreesWithALoop(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	requirements := []string{"a", "!a", "a=1", "a!=1", "a in (1,2,1)", "b notin (2,3)", "b=", "b>1", "b<3", "c", "c!=2"}
	for _, appCount := range []int{0, 1, 50, 3000} {
		apps := make([]types.Application, appCount)
		for i := range apps {
			parts := make([]string, random.IntN(4))
			for j := range parts {
				parts[j] = requirements[random.IntN(len(requirements))]
			}
			apps[i] = types.Application{Name: fmt.Sprintf("app-%04d", i), Version: fmt.Sprint(i), Selector: strings.Join(parts, ",") + " ", System: random.IntN(3) == 0}
		}
		reversed := slices.Clone(apps)
		slices.Reverse(reversed)
		index, err := placement.NewIndex(reversed)
		require.NoError(t, err)
		for range 30 {
			nodeLabels := map[string]string{}
			for _, key := range []string{"a", "b", "c", "d"} {
				if random.IntN(3) > 0 {
					nodeLabels[key] = []string{"", "1", "2", "3"}[random.IntN(4)]
				}
			}
			expected := map[bool][]types.AppInfo{false: {}, true: {}}
			for _, app := range apps {
				if selector, _ := labels.ParseSelector(app.Selector); app.Selector != " " && selector.Matches(nodeLabels) {
					expected[app.System] = append(expected[app.System], types.AppInfo{Name: app.Name, Version: app.Version})
				}
			}
			require.Equal(t, types.Desire{"apps": expected[false], "sysapps": expected[true]}, index.DeriveDesire(nodeLabels))
		}
	}
}

func TestErrorsNameTheApplication(t *testing.T) {
	_, err := placement.NewIndex([]types.Application{{Name: "a", Selector: "x in"}, {Name: "b"}, {Name: "b", System: true}, {}})
	assert.EqualError(t, err, `application "a": invalid selector at offset 4: expected "("
application "b": the name is repeated
application at index 3: the name is empty`)
	assert.ErrorAs(t, err, new(*labels.SyntaxError))
}
