package diff

import "slices"

// aligner pairs the elements of two arrays so that few edits remain. Any pairing
// gives a correct result, so a hash collision only makes it longer.
type aligner struct {
	tree    tree
	a, b    []int
	rule    *rule // of the elements
	targets []int // for each element of a, its index in b, or -1
}

// span is a range of elements on each side.
type span struct{ aStart, aEnd, bStart, bEnd int }

func (s span) getLengths() (a, b int) { return s.aEnd - s.aStart, s.bEnd - s.bStart }

// alignElements returns, for each element of a, the index of its counterpart in b,
// or -1. The indexes ascend.
func alignElements(t tree, a, b []int, r *rule) []int {
	l := aligner{t, a, b, r.forElement(-1), slices.Repeat([]int{-1}, len(a))}
	whole := span{0, len(a), 0, len(b)}
	if l.isEditedInPlace(whole) {
		l.pairByPosition(whole)
	} else {
		l.alignSpan(whole, false)
	}
	return l.targets
}

// isEditedInPlace reports whether the elements are distinguishable by their own
// scalars, and have not moved. It saves hashing what is nested in them.
func (l *aligner) isEditedInPlace(s span) bool {
	if n, m := s.getLengths(); n != m || n == 1 {
		return n == m
	}
	var previous uint64
	for i := range l.a {
		hash := l.tree.hashValue(sideA, l.a[i], l.rule, true)
		if (i > 0 && hash == previous) || hash != l.tree.hashValue(sideB, l.b[i], l.rule, true) {
			return false
		}
		previous = hash
	}
	return true
}

// alignSpan pairs equal elements or, with shallow set, similar ones.
func (l *aligner) alignSpan(s span, shallow bool) {
	n, m := s.getLengths()
	if n == 0 || m == 0 {
		return
	}
	x, y := l.hashElements(sideA, l.a[s.aStart:s.aEnd], shallow), l.hashElements(sideB, l.b[s.bStart:s.bEnd], shallow)
	matches := append(findCommonSubsequence(x, y), pair{n, m})

	positionalEdits, alignedEdits := max(n, m), 0
	for i := range min(n, m) {
		if x[i] == y[i] {
			positionalEdits--
		}
	}
	last := pair{-1, -1}
	for _, match := range matches {
		alignedEdits, last = alignedEdits+max(match.a-last.a, match.b-last.b)-1, match
	}
	if positionalEdits <= alignedEdits && len(matches) > 1 {
		l.pairByPosition(s)
		return
	}

	gap := s
	for _, match := range matches {
		gap.aEnd, gap.bEnd = s.aStart+match.a, s.bStart+match.b
		if n, m := gap.getLengths(); shallow || max(n, m) == 1 {
			l.pairByPosition(gap)
		} else {
			l.alignSpan(gap, true)
		}
		if gap.aEnd < s.aEnd {
			l.targets[gap.aEnd] = gap.bEnd
		}
		gap.aStart, gap.bStart = gap.aEnd+1, gap.bEnd+1
	}
}

func (l *aligner) pairByPosition(s span) {
	for i := range min(s.getLengths()) {
		l.targets[s.aStart+i] = s.bStart + i
	}
}

func (l *aligner) hashElements(s side, elements []int, shallow bool) []uint64 {
	hashes := make([]uint64, len(elements))
	for i, n := range elements {
		hashes[i] = l.tree.hashValue(s, n, l.rule, shallow)
	}
	return hashes
}

// findCommonSubsequence returns the index pairs of a longest common subsequence,
// or none if the search takes more than linear time.
func findCommonSubsequence(x, y []uint64) []pair {
	x, xIndexes := keepShared(x, y)
	y, yIndexes := keepShared(y, x)
	matches := searchMyers(x, y, 32*(len(x)+len(y)))
	for i, match := range matches {
		matches[i] = pair{xIndexes[match.a], yIndexes[match.b]}
	}
	return matches
}

// keepShared returns the hashes that also occur in other, and their indexes.
func keepShared(hashes, other []uint64) (shared []uint64, indexes []int) {
	present := make(map[uint64]bool, len(other))
	for _, hash := range other {
		present[hash] = true
	}
	for i, hash := range hashes {
		if present[hash] {
			shared, indexes = append(shared, hash), append(indexes, i)
		}
	}
	return shared, indexes
}

// searchMyers is Myers' O(ND) difference algorithm, limited to about maxSteps.
func searchMyers(x, y []uint64, maxSteps int) []pair {
	// Row d of furthest has d+1 entries: the furthest index of x that d edits reach
	// on the diagonals k = -d, -d+2, ..., d, where the index of y is that minus k.
	var furthest []int32
	getStart := func(d, column int) (i, previousColumn int) {
		if d == 0 {
			return 0, 0
		}
		row := furthest[d*(d-1)/2:]
		if column == 0 || (column < d && row[column-1] < row[column]) {
			return int(row[column]), column
		}
		return int(row[column-1]) + 1, column - 1
	}
	for d, steps := 0, 0; steps < maxSteps; d++ {
		for column := range d + 1 {
			i, _ := getStart(d, column)
			j := i - (2*column - d)
			for steps++; i < len(x) && j < len(y) && x[i] == y[j]; steps++ {
				i, j = i+1, j+1
			}
			furthest = append(furthest, int32(i))
			if i < len(x) || j < len(y) {
				continue
			}
			var matches []pair
			for ; d >= 0; d-- {
				start, previousColumn := getStart(d, column)
				for i := int(furthest[d*(d+1)/2+column]) - 1; i >= start; i-- {
					matches = append(matches, pair{i, i - (2*column - d)})
				}
				column = previousColumn
			}
			slices.Reverse(matches)
			return matches
		}
	}
	return nil
}
