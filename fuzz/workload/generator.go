package workload

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// A variant is one of a node's documents, defined by its differences from the stored report.
type variant struct {
	stream  uint64        // selects the random stream of its changes
	age     time.Duration // since the stored report
	usage   float64       // probability that a usage value differs
	props   float64       // probability that a property or twin reading differs
	upgrade bool          // whether one app has another version
}

var (
	stored  = variant{stream: 1}
	next    = variant{stream: 2, age: 20 * time.Second, usage: 0.18, props: 0.07}
	desired = variant{stream: 3, props: 0.035, upgrade: true}
)

// A generator generates one variant of a node. Every variant takes the same samples
// from base, so they agree except where changes overrides a value.
type generator struct {
	shape         Shape
	variant       variant
	base, changes *rand.Rand
}

func newGenerator(s Shape, seed uint64, v variant) *generator {
	return &generator{
		shape:   s,
		variant: v,
		base:    rand.New(rand.NewPCG(seed, 0)),
		changes: rand.New(rand.NewPCG(seed, v.stream)),
	}
}

// sampleValue returns the stored report's value or, with the given probability, a new sample.
func sampleValue[T any](g *generator, probability float64, sample func(*rand.Rand) T) T {
	value := sample(g.base)
	if g.changes.Float64() < probability {
		return sample(g.changes)
	}
	return value
}

// selectCyclic returns choices[i], with i wrapping around.
func selectCyclic[T any](choices []T, i int) T { return choices[i%len(choices)] }

func randomString(r *rand.Rand, alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(b)
}

// randomSuffix is the kind of random name part that Kubernetes generates.
func randomSuffix(r *rand.Rand, n int) string {
	return randomString(r, "bcdfghjklmnpqrstvwxz2456789", n)
}

func randomHex(r *rand.Rand, n int) string { return randomString(r, "0123456789abcdef", n) }

func randomUUID(r *rand.Rand) string {
	return fmt.Sprintf("%s-%s-%s-%s-%s", randomHex(r, 8), randomHex(r, 4), randomHex(r, 4), randomHex(r, 4), randomHex(r, 12))
}
