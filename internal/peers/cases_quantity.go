package peers

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fleetspec/fleetspec/types/quantity"
)

// quantityCases parse the formats found in reports and resource limits.
func quantityCases() []Case {
	cpu := []string{"336037951n", "47310n", "8553885n", "250m", "1500m", "2", "16", "0.5"}
	memory := []string{"1206552Ki", "1526Ki", "4033160Ki", "512Mi", "8Gi", "1.5Gi", "134217728", "500M"}
	return []Case{
		newQuantityCase("8 of cpu", cpu, quantity.Milli, func(s string) (int64, error) {
			q, err := resource.ParseQuantity(s)
			return q.MilliValue(), err
		}),
		newQuantityCase("8 of memory", memory, quantity.Value, func(s string) (int64, error) {
			q, err := resource.ParseQuantity(s)
			return q.Value(), err
		}),
	}
}

func newQuantityCase(input string, texts []string, subjectFunc, peerFunc func(string) (int64, error)) Case {
	readAll := func(read func(string) (int64, error)) func() ([]int64, error) {
		values := make([]int64, len(texts))
		return func() (_ []int64, err error) {
			for i, text := range texts {
				if values[i], err = read(text); err != nil {
					return nil, err
				}
			}
			return values, nil
		}
	}
	return Case{
		Operation: "Quantities", Input: input, Target: 5,
		Subject: newSubject(readAll(subjectFunc)),
		Peers:   []Implementation{newImplementation("apimachinery", readAll(peerFunc))},
	}
}
