package nodereg

import (
	"context"
	"encoding/json"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	coordinationac "k8s.io/client-go/applyconfigurations/coordination/v1"
	metaac "k8s.io/client-go/applyconfigurations/meta/v1"
)

// The kubelet's defaults.
const (
	roundPeriod  = 10 * time.Second
	leaseSeconds = 40
)

// refreshConditions starts from the cached node. If that is stale it decides again from the server's
// copy, so it never overwrites a heartbeat that it has not seen.
func (u *StatusUpdater) refreshConditions(ctx context.Context, cached *corev1.Node) error {
	stale := false
	_, err := retry(ctx, func() (node *corev1.Node, err error) {
		node = cached
		if stale {
			if node, err = u.client.CoreV1().Nodes().Get(ctx, cached.Name, metav1.GetOptions{}); err != nil {
				return nil, err
			}
		}
		stale = true
		return u.patchConditions(ctx, node)
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (u *StatusUpdater) patchConditions(ctx context.Context, node *corev1.Node) (*corev1.Node, error) {
	conditions := listDueConditions(node, u.clock.Now())
	if len(conditions) == 0 {
		return node, nil
	}
	var patch struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Status   struct {
			Conditions []corev1.NodeCondition `json:"conditions"`
		} `json:"status"`
	}
	patch.Metadata.ResourceVersion = node.ResourceVersion
	patch.Status.Conditions = conditions
	data, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	// A strategic patch merges conditions by type; a JSON merge patch would replace them all.
	return u.client.CoreV1().Nodes().Patch(ctx, node.Name, types.StrategicMergePatchType, data,
		metav1.PatchOptions{FieldManager: fieldManager}, "status")
}

// renewLease creates or renews in one request. The node owns the Lease, so that the
// garbage collector removes them together.
func (u *StatusUpdater) renewLease(ctx context.Context, node *corev1.Node) error {
	lease := coordinationac.Lease(node.Name, corev1.NamespaceNodeLease).
		WithOwnerReferences(metaac.OwnerReference().
			WithAPIVersion("v1").WithKind("Node").WithName(node.Name).WithUID(node.UID)).
		WithSpec(coordinationac.LeaseSpec().
			WithHolderIdentity(node.Name).
			WithLeaseDurationSeconds(leaseSeconds).
			WithRenewTime(metav1.NewMicroTime(u.clock.Now())))
	_, err := retry(ctx, func() (*coordinationv1.Lease, error) {
		return u.client.CoordinationV1().Leases(corev1.NamespaceNodeLease).
			Apply(ctx, lease, metav1.ApplyOptions{FieldManager: fieldManager, Force: true})
	})
	return err
}
