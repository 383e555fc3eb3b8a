package peers

import (
	"fmt"
	"math/rand/v2"

	kubelabels "k8s.io/apimachinery/pkg/labels"

	"github.com/fleetspec/fleetspec/types/labels"
)

var nodeLabels = map[string]string{"zone": "z3", "site": "s7", "tier": "prod", "arch": "arm64", "cores": "8", "rack": "r1"}

func generateSelector(random *rand.Rand) string {
	formats := []string{
		"zone=z%d", "zone in (z%d,z1),tier!=test", "arch=arm64,site=s%d", "gpu,zone notin (z%d)", "tier=prod,!retired,site=s%d", "cores>%d,site=s2",
	}
	return fmt.Sprintf(formats[random.IntN(len(formats))], random.IntN(20))
}

func selectorCases() []scaledCase {
	return []scaledCase{
		{"Parse and match selectors", 10, "%d selectors", "apimachinery", 2, func(seed uint64, n int) comparison {
			random := newRandom(seed)
			texts := generateList(n, func(int) string { return generateSelector(random) })
			return newComparison(
				matchEach(texts, func(text string) bool { return must(labels.ParseSelector(text)).Matches(nodeLabels) }),
				matchEach(texts, func(text string) bool { return must(kubelabels.Parse(text)).Matches(kubelabels.Set(nodeLabels)) }))
		}},
		{"Match selectors", 10, "%d selectors", "apimachinery", 0, func(seed uint64, n int) comparison {
			random := newRandom(seed)
			ours := generateList(n, func(int) labels.Selector { return must(labels.ParseSelector(generateSelector(random))) })
			theirs := generateList(n, func(i int) kubelabels.Selector { return must(kubelabels.Parse(ours[i].String())) })
			return newComparison(
				matchEach(ours, func(s labels.Selector) bool { return s.Matches(nodeLabels) }),
				matchEach(theirs, func(s kubelabels.Selector) bool { return s.Matches(kubelabels.Set(nodeLabels)) }))
		}},
	}
}
