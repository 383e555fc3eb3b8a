package types

import (
	"strings"
	"time"
)

// Configuration is a set of files for applications to mount.
type Configuration struct {
	Name              string            `json:"name,omitempty" yaml:"name,omitempty" rules:"resourceName"`             // unique in the namespace
	Namespace         string            `json:"namespace,omitempty" yaml:"namespace,omitempty"`                        // the tenant
	Labels            map[string]string `json:"labels,omitempty" yaml:"labels,omitempty" rules:"validLabels"`          // see ConfigType
	Data              ConfigurationData `json:"data,omitempty" yaml:"data,omitempty" default:"{}" rules:"configFiles"` // content by file name; see IsConfigObject
	CreationTimestamp time.Time         `json:"createTime" yaml:"createTime,omitempty"`                                // set by the server
	UpdateTimestamp   time.Time         `json:"updateTime" yaml:"updateTime,omitempty"`                                // set by the server
	Description       string            `json:"description,omitempty" yaml:"description,omitempty"`                    // free text
	Version           string            `json:"version,omitempty" yaml:"version,omitempty"`                            // opaque; changes with the content
	System            bool              `json:"system,omitempty,omitzero" yaml:"system,omitempty"`                     // part of the platform
}

// ConfigurationObject is a file that the agent downloads. It is stored as JSON
// in Configuration.Data, under a key that starts with PrefixConfigObject.
type ConfigurationObject struct {
	MD5      string            `json:"md5,omitempty" yaml:"md5,omitempty" rules:"omitempty,md5sum"`          // of the file, in hex or base64
	Sha256   string            `json:"sha256,omitempty" yaml:"sha256,omitempty" rules:"omitempty,sha256sum"` // of the file, in hex or base64
	URL      SecretURL         `json:"url,omitempty" yaml:"url,omitempty"`                                   // may be signed
	Token    SecretString      `json:"token,omitempty" yaml:"token,omitempty"`                               // authorizes the download
	Unpack   string            `json:"unpack,omitempty" yaml:"unpack,omitempty"`                             // the archive format, such as "zip"
	Metadata SecretMap[string] `json:"metadata,omitempty" yaml:"metadata,omitempty"`                         // describes the object store; may hold its credentials
}

// PrefixConfigObject marks the keys of Configuration.Data that hold a ConfigurationObject.
const PrefixConfigObject = "_object_"

// IsConfigObject reports whether a key of Configuration.Data holds a ConfigurationObject.
func IsConfigObject(key string) bool { return strings.HasPrefix(key, PrefixConfigObject) }

// ConfigType is the label that gives a Configuration's role; the others are its values.
const (
	ConfigType      = "baetyl-config-type"
	ConfigHelmTar   = "baetyl-helm-tar"   // a packed chart
	ConfigHelmValue = "baetyl-helm-value" // values for a chart
)

// Request headers that control how the agent processes an object.
const (
	HeaderKeyObjectUnpack = "baetyl-object-unpack"
	HeaderKeyObjectMD5    = "baetyl-object-md5"
	HeaderKeyObjectDir    = "baetyl-object-dir"
)

// Secret is a set of confidential files for applications to mount.
type Secret struct {
	Name              string            `json:"name,omitempty" yaml:"name,omitempty" rules:"resourceName"`     // unique in the namespace
	Namespace         string            `json:"namespace,omitempty" yaml:"namespace,omitempty"`                // the tenant
	Labels            map[string]string `json:"labels,omitempty" yaml:"labels,omitempty" rules:"validLabels"`  // see SecretLabel
	Annotations       map[string]string `json:"annotations,omitempty" yaml:"annotations,omitempty"`            // free-form, and not confidential
	Data              SecretMap[[]byte] `json:"data,omitempty" yaml:"data,omitempty,flow" rules:"secretFiles"` // content by file name; base64 in JSON
	CreationTimestamp time.Time         `json:"createTime" yaml:"createTime,omitempty"`                        // set by the server
	UpdateTimestamp   time.Time         `json:"updateTime" yaml:"updateTime,omitempty"`                        // set by the server
	Description       string            `json:"description,omitempty" yaml:"description,omitempty"`            // free text
	Version           string            `json:"version,omitempty" yaml:"version,omitempty"`                    // opaque; changes with the content
	System            bool              `json:"system,omitempty,omitzero" yaml:"system,omitempty"`             // part of the platform
}

// SecretLabel is the label that gives a Secret's role; the others are its values.
const (
	SecretLabel             = "secret-type"
	SecretRegistry          = "registry"           // the login for an image registry
	SecretConfig            = "config"             // plain files
	SecretCertificate       = "certificate"        // a certificate that the platform issued
	SecretCustomCertificate = "custom-certificate" // a certificate that a user uploaded
)
