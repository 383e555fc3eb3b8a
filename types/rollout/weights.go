package rollout

import (
	"cmp"
	"fmt"
	"slices"
)

// Weights returns a whole number for each of a host's allocations, in proportion
// and adding up to exactly total. It rounds the share of each version first, then
// that of its locations, then that of their listeners, so rounding errors do not
// add up: 10% of 100 is 10, even if that leaves some of 25 listeners with 0.
//
// A version gets at least 1 in each location in which its fraction is positive,
// and a total that is too small for that is an error. Otherwise each number is
// its exact share rounded up or down.
func Weights(allocations []TrafficAllocation, total int32) ([]int32, error) {
	sum := 0.0
	for i, a := range allocations {
		if sum += a.TrafficFraction; !isWeight(a.TrafficFraction) || !isWeight(sum) {
			return nil, fmt.Errorf("allocations[%d]: the fraction %v is negative or too large", i, a.TrafficFraction)
		}
	}
	if sum == 0 || total < 1 {
		return nil, fmt.Errorf("the sum of the fractions (%v) and total (%d) must be positive", sum, total)
	}
	root, listeners := &weightNode{weight: int64(total)}, make([]weightNode, len(allocations))
	versions, locations := map[string]*weightNode{}, map[versionKey]*weightNode{}
	for i, a := range allocations {
		if a.TrafficFraction == 0 {
			continue
		}
		key := versionKey{a.Location, a.VersionID}
		if versions[a.VersionID] == nil {
			versions[a.VersionID] = root.addChild(&weightNode{})
		}
		version := versions[a.VersionID]
		if locations[key] == nil {
			locations[key] = version.addChild(&weightNode{minimum: 1})
			version.minimum++
		}
		for _, node := range [...]*weightNode{version, locations[key], locations[key].addChild(&listeners[i])} {
			node.exact += a.TrafficFraction / sum * float64(total)
		}
	}
	if len(locations) > int(total) {
		return nil, fmt.Errorf("total (%d) must be at least %d, one for each version in each of its locations", total, len(locations))
	}
	root.distributeWeight()
	weights := make([]int32, len(allocations))
	for i := range listeners {
		weights[i] = int32(listeners[i].weight)
	}
	return weights, nil
}

// weightNode is a host, a version, a version in one location or a listener.
type weightNode struct {
	exact           float64
	minimum, weight int64
	children        []*weightNode
}

func (n *weightNode) addChild(child *weightNode) *weightNode {
	n.children = append(n.children, child)
	return child
}

// distributeWeight divides n.weight among the descendants. The largest remainders
// round up, and the largest weights give up what the minimums require.
func (n *weightNode) distributeWeight() {
	if len(n.children) == 0 {
		return
	}
	remaining := n.weight
	for _, child := range n.children {
		child.weight = max(int64(child.exact), child.minimum)
		remaining -= child.weight
	}
	slices.SortStableFunc(n.children, func(a, b *weightNode) int {
		if remaining < 0 {
			return cmp.Compare(b.weight, a.weight)
		}
		return cmp.Or(cmp.Compare(min(a.weight, 1), min(b.weight, 1)), cmp.Compare(b.exact-float64(b.weight), a.exact-float64(a.weight)))
	})
	for i := 0; remaining != 0; i = (i + 1) % len(n.children) {
		child := n.children[i]
		change := max(min(remaining, 1), child.minimum-child.weight)
		child.weight, remaining = child.weight+change, remaining-change
	}
	for _, child := range n.children {
		child.distributeWeight()
	}
}
