package specfile

import "strings"

// maxKeyLength bounds the unknown keys that are compared with field names, or printed.
const maxKeyLength = 64

var separatorRemover = strings.NewReplacer("_", "", "-", "")

func foldKey(key string) string { return separatorRemover.Replace(strings.ToLower(key)) }

// findNearest returns the key of t that is nearest to unknown, or "" if none is similar.
func (t fieldTable) findNearest(unknown string) (nearest string) {
	unknown = foldKey(unknown)
	minDistance := 1 + len(unknown)/3
	for key, f := range t {
		if f.plan == nil || f.isAlias && !f.embedded {
			continue
		}
		folded := foldKey(key)
		distance := computeEditDistance(unknown, folded)
		if min(len(unknown), len(folded)) >= 3 && (strings.HasPrefix(folded, unknown) || strings.HasPrefix(unknown, folded)) {
			distance = min(distance, 1+len(unknown)/3)
		}
		// Ties go to the JSON name, then to the first key in alphabetical order.
		if distance < minDistance || distance == minDistance &&
			(nearest == "" || t[nearest].name == f.name && key == f.name || t[nearest].name != f.name && f.name < t[nearest].name) {
			nearest, minDistance = key, distance
		}
	}
	return nearest
}

// computeEditDistance counts the insertions, deletions, substitutions and adjacent
// transpositions between a and b, of which it reads at most maxKeyLength bytes.
func computeEditDistance(a, b string) int {
	b = b[:min(len(b), maxKeyLength)]
	var rows [3][maxKeyLength + 1]int
	for j := range len(b) + 1 {
		rows[0][j] = j
	}
	for i := 1; i <= len(a); i++ {
		current, previous, earlier := &rows[i%3], &rows[(i+2)%3], &rows[(i+1)%3]
		current[0] = i
		for j := 1; j <= len(b); j++ {
			substitution := previous[j-1]
			if a[i-1] != b[j-1] {
				substitution++
			}
			current[j] = min(substitution, previous[j]+1, current[j-1]+1)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				current[j] = min(current[j], earlier[j-2]+1)
			}
		}
	}
	return rows[len(a)%3][len(b)]
}
