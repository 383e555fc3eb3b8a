package kata

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var logLevels = []string{"trace", "debug", "info", "warn", "error", "fatal", "panic"}

// ValidateCreate reports every error in the selector and the log level, in one
// Invalid API error. Whether another KataConfig exists is for [Validator] to check.
func (r *KataConfig) ValidateCreate() error {
	errs := r.Spec.selectorErrors()
	if level := r.Spec.LogLevel; level != "" && !slices.Contains(logLevels, level) {
		errs = append(errs, field.NotSupported(field.NewPath("spec", "logLevel"), level, logLevels))
	}
	if len(errs) == 0 {
		return nil
	}
	return apierrors.NewInvalid(GroupVersion.WithKind(kind).GroupKind(), r.Name, errs)
}

// ValidateUpdate is ValidateCreate, except that an object being deleted may keep
// the spec it has: one stored with an invalid spec must allow the removal of its finalizer.
func (r *KataConfig) ValidateUpdate(old runtime.Object) error {
	stored, _ := old.(*KataConfig)
	if stored != nil && r.DeletionTimestamp != nil && equality.Semantic.DeepEqual(stored.Spec, r.Spec) {
		return nil
	}
	return r.ValidateCreate()
}

// ValidateDelete allows every deletion; [BeginDeletion] decides when it proceeds.
func (r *KataConfig) ValidateDelete() error { return nil }

func (s *KataConfigSpec) selectorErrors() field.ErrorList {
	return validation.ValidateLabelSelector(s.KataConfigPoolSelector,
		validation.LabelSelectorValidationOptions{}, field.NewPath("spec", "kataConfigPoolSelector"))
}
