package kata

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// +kubebuilder:webhook:name=vkataconfig.kb.io,path=/validate-kataconfiguration-openshift-io-v1-kataconfig,mutating=false,failurePolicy=fail,sideEffects=None,groups=kataconfiguration.openshift.io,versions=v1,resources=kataconfigs,verbs=create;update,admissionReviewVersions=v1
// +kubebuilder:rbac:groups=kataconfiguration.openshift.io,resources=kataconfigs,verbs=list

// ErrDuplicate rejects a second KataConfig. Clients match its text.
var ErrDuplicate = errors.New("A KataConfig instance already exists, refusing to create a duplicate") //nolint:staticcheck // The text is part of the inherited API.

const (
	// storeTimeout is the maximum time for an admitted object to be stored. It is
	// under the 10 s that the API server waits for a webhook.
	storeTimeout      = 5 * time.Second
	storePollInterval = 100 * time.Millisecond
)

// SetupWebhookWithManager adds this package's kinds to the manager's scheme and
// a [Validator] to its webhook server. Call it before the manager starts.
func (r *KataConfig) SetupWebhookWithManager(mgr manager.Manager) error {
	if err := AddToScheme(mgr.GetScheme()); err != nil {
		return err
	}
	return builder.WebhookManagedBy(mgr, &KataConfig{}).WithValidator(NewValidator(mgr.GetAPIReader())).Complete()
}

// Validator is the admission check for KataConfig. It is safe for concurrent use.
//
// +kubebuilder:object:generate=false
type Validator struct {
	reader client.Reader

	mu       sync.Mutex
	admitted string    // the name last admitted, which may not be stored yet
	deadline time.Time // when that create is considered failed
}

// NewValidator returns a Validator that looks for other objects with reader,
// which must not be a cache.
func NewValidator(reader client.Reader) *Validator { return &Validator{reader: reader} }

// ValidateCreate rejects an invalid spec, and any object while another exists or the
// lookup fails. An admitted object is stored only after the webhook has responded,
// so a create under another name waits up to 5 s for it to be stored.
func (v *Validator) ValidateCreate(ctx context.Context, obj *KataConfig) (admission.Warnings, error) {
	if err := obj.ValidateCreate(); err != nil {
		return nil, err
	}
	req, err := admission.RequestFromContext(ctx)
	dryRun := err == nil && req.DryRun != nil && *req.DryRun
	return nil, wait.PollUntilContextCancel(ctx, storePollInterval, true, func(ctx context.Context) (bool, error) {
		return v.admit(ctx, obj.Name, dryRun)
	})
}

// admit returns false and no error while an earlier create is undecided.
func (v *Validator) admit(ctx context.Context, name string, dryRun bool) (bool, error) {
	listTime := time.Now()
	// Metadata alone, so that an object which does not decode still counts.
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(GroupVersion.WithKind(kind + "List"))
	if err := v.reader.List(ctx, &list, client.Limit(1)); err != nil {
		// A wrapped API error would reach the client as if it were about its own request.
		return false, apierrors.NewInternalError(fmt.Errorf("listing KataConfigs: %w", err))
	}
	if len(list.Items) > 0 {
		return false, ErrDuplicate
	}

	v.mu.Lock()
	defer v.mu.Unlock()
	// Only a list begun after the deadline shows that the earlier create failed.
	// Two creates of one name need no delay: storage rejects the second.
	if name != v.admitted && listTime.Before(v.deadline) {
		return false, nil
	}
	if !dryRun {
		v.admitted, v.deadline = name, time.Now().Add(storeTimeout)
	}
	return true, nil
}

// ValidateUpdate applies [KataConfig.ValidateUpdate].
func (*Validator) ValidateUpdate(_ context.Context, old, obj *KataConfig) (admission.Warnings, error) {
	return nil, obj.ValidateUpdate(old)
}

// ValidateDelete applies [KataConfig.ValidateDelete].
func (*Validator) ValidateDelete(_ context.Context, obj *KataConfig) (admission.Warnings, error) {
	return nil, obj.ValidateDelete()
}
