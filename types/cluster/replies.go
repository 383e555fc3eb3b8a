package cluster

import (
	"github.com/fleetspec/fleetspec/internal/codec"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
)

// Object is a reply with no content.
type Object struct {
	Kind  string `json:"kind,omitempty" toml:"kind,omitempty"`
	Error *Error `json:"error,omitempty" toml:"error,omitempty"`
}

// ObjectList is a reply whose items are of the type that Kind names.
type ObjectList struct {
	Kind  string `json:"kind,omitempty" toml:"kind,omitempty"`
	Error *Error `json:"error,omitempty" toml:"error,omitempty"`
	Items Values `json:"items,omitempty" toml:"items,omitempty"`
}

// Values is a []any whose integers are decoded exactly.
type Values []any

// UnmarshalJSON does not round integers that a float64 cannot represent.
func (v *Values) UnmarshalJSON(data []byte) error {
	return codec.Unmarshal(data, (*[]any)(v), jsonvalue.PlainNumbers)
}

// ServiceReply is a gRPC reply with no content.
type ServiceReply struct {
	Kind string `json:"kind,omitempty" toml:"kind,omitempty" protobuf:"bytes,1,opt,name=kind,proto3"`
}

// WebServiceReply is a reply with one item, several, or only a message.
// encoding/json decodes the numbers in Item and Items as float64; types.Unmarshal
// keeps large integers exact.
type WebServiceReply struct {
	Kind    string `json:"kind,omitempty" toml:"kind,omitempty"`
	Message string `json:"message,omitempty" toml:"message,omitempty"`
	Item    any    `json:"item,omitempty" toml:"item,omitempty"`
	Items   any    `json:"items,omitempty" toml:"items,omitempty"`
}

// File is a file or directory in a pod. Encode names the encoding of Body.
type File struct {
	TypeMeta `json:",inline" toml:",inline"`
	Path     string `json:"path,omitempty" toml:"path,omitempty"`
	PathSet  string `json:"pathset,omitempty" toml:"pathset,omitempty"`
	Name     string `json:"name,omitempty" toml:"name,omitempty"`
	Size     int64  `json:"size,omitempty,omitzero" toml:"size,omitempty"`
	Mime     string `json:"mime,omitempty" toml:"mime,omitempty"`
	Body     string `json:"body,omitempty" toml:"body,omitempty"`
	SumCheck string `json:"sumcheck,omitempty" toml:"sumcheck,omitempty"`
	IsDir    bool   `json:"isdir,omitempty,omitzero" toml:"isdir,omitempty"`
	ModTime  string `json:"modtime,omitempty" toml:"modtime,omitempty"`
	Encode   string `json:"encode,omitempty" toml:"encode,omitempty"`
}

// FileList is the content of a directory in a pod.
type FileList struct {
	TypeMeta `json:",inline" toml:",inline"`
	Path     string `json:"path,omitempty" toml:"path,omitempty"`
	Items    []File `json:"items,omitempty" toml:"items,omitempty"`
}
