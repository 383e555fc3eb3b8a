package peers

import (
	"fmt"
	"slices"

	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/keyed"
)

// keyedCases compare keyed.Equal with nested loops, which is how inapi compares lists.
func keyedCases() (cases []Case) {
	for _, n := range []int{10, 100, 1_000} {
		labels := func() (list []*cluster.Label) {
			for i := range n {
				list = append(list, &cluster.Label{Name: fmt.Sprintf("label-%05d", i), Value: fmt.Sprint(i)})
			}
			return list
		}
		a, reversed := labels(), labels()
		slices.Reverse(reversed)
		for i, b := range [][]*cluster.Label{labels(), reversed} {
			cases = append(cases, Case{
				Operation: []string{"Equal lists, same order", "Equal lists, reversed"}[i],
				Input:     fmt.Sprint(n, " labels"), Size: n,
				Subject: newSubject(func() (bool, error) { return keyed.Equal(a, b), nil }),
				Peers:   []Implementation{newImplementation(baseline+"nested loops", func() (bool, error) { return equalByScanning(a, b), nil })},
			})
		}
	}
	return cases
}

func equalByScanning(a, b []*cluster.Label) bool {
	for _, x := range a {
		i := slices.IndexFunc(b, func(y *cluster.Label) bool { return x.Name == y.Name })
		if i < 0 || x.Value != b[i].Value {
			return false
		}
	}
	return len(a) == len(b)
}
