package kata

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Relabel names the workers that must gain and lose [LabelKata], in list order.
// After applying either list, set WaitingForMcoToStart. A converged cluster
// ignores the selector, so both lists are empty.
func Relabel(spec KataConfigSpec, c Cluster) (add, remove []string, err error) {
	if c.Converged() {
		return nil, nil, nil
	}
	if errs := spec.selectorErrors(); len(errs) > 0 {
		return nil, nil, errs.ToAggregate()
	}
	selector := labels.Everything()
	if spec.KataConfigPoolSelector != nil {
		if selector, err = metav1.LabelSelectorAsSelector(spec.KataConfigPoolSelector); err != nil {
			return nil, nil, err
		}
	}
	for i := range c.Nodes {
		node := &c.Nodes[i]
		if !hasLabel(node, LabelWorker) {
			continue
		}
		selected := selector.Matches(labels.Set(node.Labels)) && (!spec.needsEligibility() || isEligible(*node))
		switch labelled := hasLabel(node, LabelKata); {
		case selected && !labelled:
			add = append(add, node.Name)
		case !selected && labelled:
			remove = append(remove, node.Name)
		}
	}
	return add, remove, nil
}

// AwaitsEligibleNode reports whether installation must wait for some node to get [LabelEligible].
func AwaitsEligibleNode(spec KataConfigSpec, c Cluster) bool {
	return spec.needsEligibility() && !slices.ContainsFunc(c.Nodes, isEligible)
}

func (s *KataConfigSpec) needsEligibility() bool { return s.CheckNodeEligibility && !s.EnablePeerPods }

func isEligible(node corev1.Node) bool { return node.Labels[LabelEligible] == "true" }
