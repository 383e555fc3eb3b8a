package types

// Kind is the type of a resource that a server holds.
type Kind string

// The kinds of resource. Applications and configurations have two names each.
const (
	KindNode          Kind = "node"
	KindApp           Kind = "app"
	KindApplication   Kind = "application"
	KindConfig        Kind = "config"
	KindConfiguration Kind = "configuration"
	KindSecret        Kind = "secret"
)

// ResourceInfo names one version of a resource.
type ResourceInfo struct {
	Kind    Kind   `json:"kind,omitempty" yaml:"kind,omitempty" rules:"oneof=node app application config configuration secret"`
	Name    string `json:"name,omitempty" yaml:"name,omitempty" rules:"resourceName"`
	Version string `json:"version,omitempty" yaml:"version,omitempty"`
}

// ResourceValue is a resource with its content.
type ResourceValue struct {
	ResourceInfo `json:",inline" yaml:",inline"`
	Value        LazyValue `json:"value" yaml:"value,omitempty" rules:"-"` // an Application, Configuration or Secret, according to Kind
}

// DesireRequest requests the content of resources.
type DesireRequest struct {
	Infos NullableSlice[ResourceInfo] `json:"infos" yaml:"infos" rules:"dive"`
}

// DesireResponse is the response to a DesireRequest.
type DesireResponse struct {
	Values NullableSlice[ResourceValue] `json:"values" yaml:"values" rules:"dive"` // in the order of the request
}
