package kata

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/scheme"
)

// Finalizer keeps a KataConfig until the runtime is removed from the nodes.
const Finalizer = "kataconfiguration.openshift.io/finalizer"

var (
	// GroupVersion is where KataConfig is served.
	GroupVersion = schema.GroupVersion{Group: "kataconfiguration.openshift.io", Version: "v1"}

	// SchemeBuilder holds KataConfig and KataConfigList.
	SchemeBuilder = (&scheme.Builder{GroupVersion: GroupVersion}).Register(&KataConfig{}, &KataConfigList{}) //nolint:staticcheck // The type is part of the inherited API.

	// AddToScheme registers this package's kinds.
	AddToScheme = SchemeBuilder.AddToScheme
)

const kind = "KataConfig"
