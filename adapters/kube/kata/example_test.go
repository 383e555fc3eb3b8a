package kata_test

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fleetspec/fleetspec/adapters/kube/kata"
)

func Example() {
	// An operator lists these from the API server on each reconciliation.
	config := &kata.KataConfig{}
	node := corev1.Node{ObjectMeta: metav1.ObjectMeta{
		Name:   "worker-0",
		Labels: map[string]string{kata.LabelWorker: "", kata.LabelKata: ""},
		Annotations: map[string]string{
			kata.AnnotationState:         kata.StateDone,
			kata.AnnotationCurrentConfig: "rendered-worker-1",
		},
	}}
	cluster := kata.Cluster{Nodes: []corev1.Node{node}, Pools: []kata.Pool{
		{Name: kata.PoolMaster, Target: "rendered-master-1"},
		{Name: kata.PoolWorker, Target: "rendered-worker-1"},
		{Name: kata.PoolKata, Target: "rendered-kata-oc-1", Paused: true},
	}}
	config.Status = kata.Observe(config, cluster, time.Now())
	fmt.Println(config.Status.KataNodes.WaitingToInstall, config.Status.InProgress().Message)

	// The pool resumes, and the node reaches its target.
	cluster.Pools[2].Paused = false
	node.Annotations[kata.AnnotationCurrentConfig] = "rendered-kata-oc-1"
	config.Status = kata.Observe(config, cluster, time.Now())
	fmt.Println(config.Status.KataNodes.Installed, config.Status.InProgress().Status, config.Status.RuntimeClasses)
	// Output:
	// [worker-0] Waiting for paused pool kata-oc
	// [worker-0] False [kata]
}
