package types

import (
	jsonv1 "encoding/json"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
)

// Volume is storage that an application's services can mount.
type Volume struct {
	Name         string `json:"name,omitempty" yaml:"name,omitempty" rules:"resourceName"` // unique in the application
	VolumeSource `json:",inline" yaml:",inline"`
}

// VolumeSource is the source of a volume's content. Exactly one field is set.
type VolumeSource struct {
	HostPath *HostPathVolumeSource `json:"hostPath,omitempty" yaml:"hostPath,omitempty"` // a path of the host
	Config   *ObjectReference      `json:"config,omitempty" yaml:"config,omitempty"`     // a Configuration, one file for each key
	Secret   *ObjectReference      `json:"secret,omitempty" yaml:"secret,omitempty"`     // a Secret, one file for each key
	EmptyDir *EmptyDirVolumeSource `json:"emptyDir,omitempty" yaml:"emptyDir,omitempty"` // scratch space
}

// HostPathVolumeSource is a file or directory of the host.
type HostPathVolumeSource struct {
	Path string `json:"path,omitempty" yaml:"path,omitempty" rules:"required"`                                                                                    // may hold a template that the agent expands
	Type string `json:"type,omitempty" yaml:"type,omitempty" rules:"omitempty,oneof=DirectoryOrCreate Directory FileOrCreate File Socket CharDevice BlockDevice"` // as in Kubernetes, such as "DirectoryOrCreate"
}

// EmptyDirVolumeSource is a directory with the lifetime of an instance.
type EmptyDirVolumeSource struct {
	Medium    string `json:"medium,omitempty" yaml:"medium,omitempty" rules:"omitempty,oneof=Memory HugePages HugePages-64Ki HugePages-2Mi HugePages-32Mi HugePages-1Gi"` // "Memory", or empty for disk
	SizeLimit string `json:"sizeLimit,omitempty" yaml:"sizeLimit,omitempty" rules:"omitempty,quantity"`                                                                   // a quantity
}

// MarshalJSONTo writes a zero "emptyDir" as {"medium":""} under json/v2, whose
// omitempty would drop {} and leave the volume without a source. In every other
// case it selects the default encoding, which under encoding/json includes the
// fields of an embedding struct.
func (s EmptyDirVolumeSource) MarshalJSONTo(e *jsontext.Encoder) error {
	keepsEmptyObjects, _ := json.GetOption(e.Options(), jsonv1.OmitEmptyWithLegacySemantics)
	if keepsEmptyObjects || s != (EmptyDirVolumeSource{}) || e.StackPointer().LastToken() != "emptyDir" {
		return errors.ErrUnsupported
	}
	return e.WriteValue(jsontext.Value(`{"medium":""}`))
}

// ObjectReference refers to a Configuration or Secret in the same namespace.
type ObjectReference struct {
	Name    string `json:"name,omitempty" yaml:"name,omitempty" rules:"resourceName"`
	Version string `json:"version,omitempty" yaml:"version,omitempty"` // the version when the application was saved
}

// VolumeMount mounts a volume in a service's file system.
type VolumeMount struct {
	Name      string `json:"name,omitempty" yaml:"name,omitempty"`                         // of the Volume
	MountPath string `json:"mountPath,omitempty" yaml:"mountPath,omitempty"`               // inside the service
	SubPath   string `json:"subPath,omitempty" yaml:"subPath,omitempty" rules:"localPath"` // mount only this part of the volume
	ReadOnly  bool   `json:"readOnly,omitempty,omitzero" yaml:"readOnly,omitempty"`        // reject writes
	Immutable bool   `json:"immutable,omitempty,omitzero" yaml:"immutable,omitempty"`      // users may not edit this mount
	AutoClean bool   `json:"autoClean,omitempty,omitzero" yaml:"autoClean,omitempty"`      // delete the content with the application
}
