package kata

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// kataConfigPrefix starts the name of every config rendered for the Kata pool.
const kataConfigPrefix = "rendered-" + PoolKata + "-"

// SortNodes classifies the workers by installation state, keeping their order.
//
// A node that should not have the runtime is listed only if there is something
// to remove: its current config is the Kata pool's, or previous shows that
// installation had begun. Other updates of a worker are not uninstallations.
func SortNodes(previous KataNodesStatus, c Cluster) KataNodesStatus {
	started := sets.New(slices.Concat(previous.Installed, previous.Installing, previous.FailedToInstall,
		previous.WaitingToUninstall, previous.Uninstalling, previous.FailedToUninstall)...)
	converged := c.Converged()
	master, worker, kata := c.findPool(PoolMaster), c.findPool(PoolWorker), c.findPool(PoolKata)
	countedLabel := LabelKata
	if converged {
		countedLabel = LabelMaster
	}

	var out KataNodesStatus
	for i := range c.Nodes {
		node := &c.Nodes[i]
		if hasLabel(node, countedLabel) {
			out.NodeCount++
		}
		current := node.Annotations[AnnotationCurrentConfig]
		if !hasLabel(node, LabelWorker) || current == "" {
			continue
		}
		desired, target := false, worker.Target
		if converged {
			desired, target = master.HasKata, master.Target
		} else if hasLabel(node, LabelKata) {
			desired, target = true, kata.Target
		}
		hasKata := started.Has(node.Name) || current == kata.Target || strings.HasPrefix(current, kataConfigPrefix)
		if !desired && !hasKata {
			continue
		}
		onTarget := current == target && cmp.Or(node.Annotations[AnnotationDesiredConfig], current) == current
		if list := out.selectList(node.Annotations[AnnotationState], desired, onTarget); list != nil {
			*list = append(*list, node.Name)
		}
	}
	out.ReadyNodeCount = len(out.Installed)
	return out
}

// selectList returns nil for a node that belongs in no list.
func (s *KataNodesStatus) selectList(state string, desired, onTarget bool) *[]string {
	var install, uninstall *[]string
	switch {
	case state == StateDone && onTarget:
		install = &s.Installed
	case state == StateDone:
		install, uninstall = &s.WaitingToInstall, &s.WaitingToUninstall
	case state == StateDegraded || state == StateUnreconcilable:
		install, uninstall = &s.FailedToInstall, &s.FailedToUninstall
	case state != "": // only Done ends an update
		install, uninstall = &s.Installing, &s.Uninstalling
	}
	if desired {
		return install
	}
	return uninstall
}
