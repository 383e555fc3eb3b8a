package fuzz

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// AwkwardPair returns two JSON objects that are similar and exercise edge cases of comparison:
// they have duplicate keys, nulls, escapes, white space, shuffled members and
// numbers in many spellings.
func (g *Generator) AwkwardPair() (a, b []byte) {
	seed := g.rand.Uint64()
	write := func(side uint64) []byte {
		w := documentWriter{rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, side)), 3 << (seed % 8)}
		return []byte(w.generateValue(0))
	}
	return write(1), write(2)
}

// documentWriter generates documents from small sets, so that keys and values collide.
// Two writers with one seed for structure and different ones for noise write
// documents that differ in a few members.
type documentWriter struct {
	structure, noise *rand.Rand
	oneIn            int
}

var (
	keys    = []string{`""`, `"a"`, `"\u0061"`, `"b"`, `"c"`, `"d"`, `"é"`, `"\u00e9"`, `"a/b"`, `"a\/b"`, `"a long key with spaces"`}
	scalars = strings.Fields(`null null true false 0 -0 1 1.0 1e0 12 123 0.1 0.10000000000000001 9007199254740992
		9007199254740993 9007199254740993.0 1e22 10000000000000000000000 1e400 10e399 -1e400 1e-400
		"" "x" "\u0078" "1" "\ud83d\ude00" "😀" "\ud800" "\ufffd" "\ud800\ud83d\ude00" "a-string-longer-than-a-word\n" {} []`)
)

func (w documentWriter) chooseIndex(n int) int {
	choice := w.structure.IntN(n)
	if w.noise.IntN(w.oneIn) == 0 {
		return w.noise.IntN(n)
	}
	return choice
}

func (w documentWriter) generateWhitespace() string {
	return []string{"", "", "", "", " ", "\r\n\t"}[w.chooseIndex(6)]
}

func (w documentWriter) generateValue(depth int) string {
	kind := w.structure.IntN(4)
	if depth > 0 && (depth > 4 || kind > 1) {
		return scalars[w.chooseIndex(len(scalars))]
	}
	isArray, numbered := depth > 0 && kind == 0, w.structure.IntN(3) == 0
	var items []string
	for i := range w.structure.IntN(14 / (depth + 1)) {
		item := w.generateWhitespace() + w.generateValue(depth+1) + w.generateWhitespace()
		if key := keys[w.chooseIndex(len(keys))]; !isArray {
			if numbered {
				key = fmt.Sprintf(`"k%02d"`, i)
			}
			item = w.generateWhitespace() + key + w.generateWhitespace() + ":" + item
		}
		if w.noise.IntN(w.oneIn) > 0 {
			items = append(items, item)
		}
	}
	if w.noise.IntN(w.oneIn) == 0 {
		w.noise.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	if isArray {
		return "[" + strings.Join(items, ",") + "]"
	}
	return "{" + strings.Join(items, ",") + "}"
}
