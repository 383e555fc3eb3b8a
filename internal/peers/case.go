// Package peers compares fleetspec with other libraries: the same operation on the
// same inputs, with equal results and interleaved timing. It is a module of its
// own so that those libraries stay out of the root's requirements.
//
// Each topic has a cases_TOPIC.go file with one table, which [Cases] lists.
// Every listed case is checked by the tests, printed by cmd/bench and available
// for profiling:
//
//	go test -run '^$' -bench 'Cases/Decode/large/fleetspec' -cpuprofile cpu.prof
package peers

import (
	"encoding/json"
	"fmt"
	"iter"

	"github.com/fleetspec/fleetspec/fuzz/workload"
)

// A Case is one operation on one input: a row of the table.
type Case struct {
	Operation string
	Input     string
	Subject   Implementation
	// Peers compute the result of Subject. An operation that nothing else computes has none.
	Peers []Implementation
	// Size is the input's element count, or 0. A row shows its growth from the row of
	// the same operation that has one tenth of its Size.
	Size int
	// Target is the minimum speedup of Subject over the fastest of Peers, and
	// BaetylTarget the minimum over Baetyl; 0 sets none.
	Target, BaetylTarget float64
	// MaxAllocs is the maximum allocation count of one Subject call; 0 sets no limit.
	MaxAllocs int
}

// Name identifies the case as OPERATION/INPUT.
func (c Case) Name() string { return c.Operation + "/" + c.Input }

// Implementations returns Subject and then the peers.
func (c Case) Implementations() []Implementation {
	return append([]Implementation{c.Subject}, c.Peers...)
}

// An Implementation is one library's code for a case's operation.
type Implementation struct {
	Name string
	// Run executes the operation and discards its result. It adds no allocation of its own.
	Run func() error
	// Result executes the operation and returns its result as JSON.
	Result func() ([]byte, error)
}

// newImplementation wraps operation. A result that is JSON text must have the type json.RawMessage.
func newImplementation[T any](name string, operation func() (T, error)) Implementation {
	return Implementation{
		Name: name,
		Run: func() error {
			_, err := operation()
			return err
		},
		Result: func() ([]byte, error) {
			result, err := operation()
			if err != nil {
				return nil, err
			}
			return json.Marshal(result)
		},
	}
}

const (
	subjectName = "fleetspec"
	baetylName  = "Baetyl"
	// baseline starts the name of an implementation whose logic was written for the
	// comparison, and is not a library's.
	baseline = "baseline: "
)

func newSubject[T any](operation func() (T, error)) Implementation {
	return newImplementation(subjectName, operation)
}

// Cases yields every case of every topic. It builds one topic's inputs at a time, so that
// the others add no garbage collection cost. The seed is for the topics that generate
// their own inputs.
func Cases(seed uint64, workloads []workload.Workload) iter.Seq2[Case, error] {
	scale := func(list func() []scaledCase) func() []Case {
		return func() []Case { return expandScaledCases(seed, list()) }
	}
	workloadTopics := []func(input) []Case{engineCases, syncCases, rawCases, mapCases, jsonPatchCases, edgeCases}
	topics := []func() []Case{
		scale(documentCases),
		scale(shadowCases),
		typedCases,
		scale(valueCases),
		specfileCases,
		validateCases,
		quantityCases,
		keyedCases,
		scale(selectorCases),
		func() []Case { return fleetCases(seed) },
		scale(controllerCases),
		rolloutCases,
		scale(rolloutStepCases),
		scale(clusterCases),
		statsCases,
		func() []Case { return grpcCases(seed) },
	}
	return func(yield func(Case, error) bool) {
		for _, topic := range workloadTopics {
			for _, w := range workloads {
				in, err := newInput(w)
				if err != nil {
					yield(Case{}, fmt.Errorf("workload %s: %w", w.Name, err))
					return
				}
				for _, c := range topic(in) {
					if c.Input = w.Name; !yield(c, nil) {
						return
					}
				}
			}
		}
		for _, topic := range topics {
			cases := topic()
			for i, c := range cases {
				cases[i] = Case{} // releases the input after its row
				if !yield(c, nil) {
					return
				}
			}
		}
	}
}
