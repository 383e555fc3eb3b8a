package nodereg

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/kubernetes"
)

// fieldManager names this package in an object's managed fields.
const fieldManager = "fleetspec-nodereg"

// Create creates a Ready node named after the host. It gets the host's name as its
// kubernetes.io/hostname label, unless labels has one; a name of over 63 characters
// needs that.
//
// Like [Update] and [CreateOrUpdate], it rejects invalid input with an Invalid error
// before any request, and makes up to five attempts while failures are temporary.
// The errors work with k8s.io/apimachinery/pkg/api/errors. AlreadyExists can also
// mean that the response to an earlier attempt was lost.
func Create(ctx context.Context, client kubernetes.Interface, host string, labels, annotations map[string]string, opts ...Option) (*corev1.Node, error) {
	w := nodeWrite{newSettings(opts), client, host, labels, annotations}
	return w.run(ctx, "create", w.initialLabels(), w.create)
}

// Update sets the labels and annotations on the host's node and removes its other
// attribute labels. It touches nothing else, and writes nothing if the node is up to date.
// A missing node is a NotFound error.
func Update(ctx context.Context, client kubernetes.Interface, host string, labels, annotations map[string]string, opts ...Option) (*corev1.Node, error) {
	w := nodeWrite{newSettings(opts), client, host, labels, annotations}
	return w.run(ctx, "update", labels, w.update)
}

// CreateOrUpdate is [Create], and [Update] if the node exists.
func CreateOrUpdate(ctx context.Context, client kubernetes.Interface, host string, labels, annotations map[string]string, opts ...Option) (*corev1.Node, error) {
	w := nodeWrite{newSettings(opts), client, host, labels, annotations}
	return w.run(ctx, "create or update", w.initialLabels(), w.createOrUpdate)
}

// A nodeWrite is the desired metadata of one node. Its create and update methods make a
// single attempt.
type nodeWrite struct {
	settings
	client              kubernetes.Interface
	host                string
	labels, annotations map[string]string
}

// run checks the labels that attempt may send, and then retries it.
func (w nodeWrite) run(ctx context.Context, verb string, sent map[string]string, attempt func(context.Context) (*corev1.Node, error)) (*corev1.Node, error) {
	if err := w.validate(sent); err != nil {
		return nil, err
	}
	node, err := retry(ctx, func() (*corev1.Node, error) { return attempt(ctx) })
	if err != nil {
		return nil, fmt.Errorf("%s node %q: %w", verb, w.host, err)
	}
	return node, nil
}

func (w nodeWrite) validate(labels map[string]string) error {
	path := field.NewPath("metadata")
	meta := metav1.ObjectMeta{Name: w.host, Annotations: w.annotations}
	errs := apivalidation.ValidateObjectMeta(&meta, false, apivalidation.NameIsDNSSubdomain, path)
	for key, value := range labels { // apimachinery's check would not name an invalid value's key
		if reason := checkLabel(key, value); reason != "" {
			errs = append(errs, field.Invalid(path.Child("labels").Key(key), field.OmitValueType{}, reason))
		}
	}
	if len(errs) > 0 {
		return apierrors.NewInvalid(schema.GroupKind{Kind: "Node"}, w.host, errs)
	}
	return nil
}

func (w nodeWrite) initialLabels() map[string]string {
	labels := map[string]string{corev1.LabelHostname: w.host}
	maps.Copy(labels, w.labels)
	return labels
}

func (w nodeWrite) create(ctx context.Context) (*corev1.Node, error) {
	return w.client.CoreV1().Nodes().Create(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: w.host, Labels: w.initialLabels(), Annotations: w.annotations},
		Status: corev1.NodeStatus{
			Phase:      corev1.NodePending,
			Conditions: []corev1.NodeCondition{newHealthyCondition(corev1.NodeReady, w.clock.Now())},
		},
	}, metav1.CreateOptions{FieldManager: fieldManager})
}

// update patches without a resource version, so that a busy node causes no
// conflicts. The response shows whether an attribute label was added after the read.
func (w nodeWrite) update(ctx context.Context) (*corev1.Node, error) {
	nodes := w.client.CoreV1().Nodes()
	node, err := nodes.Get(ctx, w.host, metav1.GetOptions{})
	if err != nil || w.isUpToDate(node, w.labels) && containsAll(node.Annotations, w.annotations) {
		return node, err
	}

	var patch struct {
		Metadata struct {
			Labels      map[string]*string `json:"labels,omitempty"`
			Annotations map[string]string  `json:"annotations,omitempty"`
		} `json:"metadata"`
	}
	patch.Metadata.Annotations = w.annotations
	patch.Metadata.Labels = map[string]*string{}
	for key, value := range w.labels {
		patch.Metadata.Labels[key] = &value
	}
	for _, key := range w.listObsoleteLabels(node, w.labels) {
		patch.Metadata.Labels[key] = nil
	}
	data, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	node, err = nodes.Patch(ctx, w.host, types.MergePatchType, data, metav1.PatchOptions{FieldManager: fieldManager})
	if err == nil && len(w.listObsoleteLabels(node, w.labels)) > 0 {
		return nil, errConcurrentWrite
	}
	return node, err
}

func (w nodeWrite) createOrUpdate(ctx context.Context) (*corev1.Node, error) {
	node, err := w.create(ctx)
	if !apierrors.IsAlreadyExists(err) {
		return node, err
	}
	if node, err = w.update(ctx); apierrors.IsNotFound(err) {
		return nil, errConcurrentWrite
	}
	return node, err
}
