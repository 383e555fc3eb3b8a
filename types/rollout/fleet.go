package rollout

// Position maps a node to [0, 1) by a hash that is the same in every release
// and on every platform. A node is in a fraction if its position is below it.
// A different seed, such as the version ID, selects different nodes first.
func Position(seed, node string) float64 {
	// FNV-1a, then SplitMix64's finaliser, which spreads names that differ little.
	const prime = 0x100000001b3
	h := uint64(0xcbf29ce484222325)
	for _, text := range [...]string{seed, node} {
		for i := range len(text) {
			h = (h ^ uint64(text[i])) * prime
		}
		h = (h ^ 0x100) * prime // no byte, so that ("ab", "c") is not ("a", "bc")
	}
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return float64((h^h>>31)>>11) / (1 << 53)
}

// PickNodes returns about that fraction of the nodes, in their order. A larger
// fraction includes a smaller one. The count is exact only on average.
//
// If a positive fraction covers no node, the one with the lowest [Position] is
// picked. That is the only pick that a node that joins or leaves can change.
func PickNodes(seed string, nodes []string, fraction float64) ([]string, error) {
	if err := checkFraction(fraction); err != nil {
		return nil, err
	}
	var picked []string
	lowestIndex, lowest := -1, 1.0
	for i, node := range nodes {
		position := Position(seed, node)
		if position < fraction {
			picked = append(picked, node)
		}
		if position < lowest {
			lowestIndex, lowest = i, position
		}
	}
	if len(picked) == 0 && fraction > 0 && lowestIndex >= 0 {
		picked = []string{nodes[lowestIndex]}
	}
	return picked, nil
}
