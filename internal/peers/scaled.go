package peers

import (
	"encoding/json"
	"fmt"
	"sync"
)

// A scaledCase is an operation that is timed at a typical input size and at ten times that size.
type scaledCase struct {
	operation string
	// size is the typical size, and input is a format that names an input by its size.
	size  int
	input string
	peer  string // a name, or noPeer
	// target is the minimum speedup over peer; 0 sets none.
	target float64
	// build creates the input. It runs on first use, so that the input adds no
	// garbage collection cost to earlier rows.
	build func(seed uint64, size int) comparison
}

// A comparison is two implementations of one operation on one input.
type comparison struct{ subject, peer Implementation }

func newComparison[A, B any](subjectFunc func() (A, error), peerFunc func() (B, error)) comparison {
	return comparison{newSubject(subjectFunc), newImplementation("", peerFunc)}
}

// newTiming is the comparison for an operation that has no peer.
func newTiming[T any](subjectFunc func() (T, error)) comparison {
	return comparison{subject: newSubject(subjectFunc)}
}

// noPeer is the peer of a scaledCase that builds a newTiming.
const noPeer = ""

func expandScaledCases(seed uint64, definitions []scaledCase) (cases []Case) {
	for _, f := range definitions {
		for _, size := range []int{f.size, 10 * f.size} {
			cases = append(cases, f.newCase(seed, size))
		}
	}
	return cases
}

func (f scaledCase) newCase(seed uint64, size int) Case {
	build := sync.OnceValue(func() comparison { return f.build(seed, size) })
	c := Case{Operation: f.operation, Input: fmt.Sprintf(f.input, size), Size: size, Target: f.target}
	c.Subject = Implementation{
		Name:   subjectName,
		Run:    func() error { return build().subject.Run() },
		Result: func() ([]byte, error) { return build().subject.Result() },
	}
	if f.peer != noPeer {
		c.Peers = []Implementation{{
			Name:   f.peer,
			Run:    func() error { return build().peer.Run() },
			Result: func() ([]byte, error) { return build().peer.Result() },
		}}
	}
	return c
}

// must is for calls that build an input from generated values.
func must[T any](v T, err error) T {
	panicOnError(err)
	return v
}

func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}

func generateList[T any](n int, item func(i int) T) []T {
	list := make([]T, n)
	for i := range list {
		list[i] = item(i)
	}
	return list
}

func unmarshalWith[T any](unmarshal func([]byte, any) error, data []byte) func() (*T, error) {
	return func() (*T, error) {
		v := new(T)
		return v, unmarshal(data, v)
	}
}

// convertViaJSON is the usual way to copy or convert a value without a library.
func convertViaJSON[T, From any](from From) (to T, err error) {
	data, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(data, &to)
	}
	return to, err
}
