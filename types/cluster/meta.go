package cluster

// TypeMeta is the header of an object of the web API. A reply sets Kind on success and Error
// on failure.
type TypeMeta struct {
	APIVersion string `json:"apiVersion,omitempty" toml:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty" toml:"kind,omitempty"`
	Error      *Error `json:"error,omitempty" toml:"error,omitempty"`
}

// MessageMeta is TypeMeta for protobuf messages.
type MessageMeta struct {
	Kind  string `json:"kind,omitempty" toml:"kind,omitempty" protobuf:"bytes,1,opt,name=kind,proto3"`
	Error *Error `json:"error,omitempty" toml:"error,omitempty" protobuf:"bytes,2,opt,name=error,proto3"`
}

// Error is a failure as the API reports it.
type Error struct {
	Code    string `json:"code,omitempty" toml:"code,omitempty" protobuf:"bytes,1,opt,name=code,proto3"`
	Message string `json:"message,omitempty" toml:"message,omitempty" protobuf:"bytes,2,opt,name=message,proto3"`
}

// Meta identifies an app, pod or plan.
type Meta struct {
	ID       string `json:"id,omitempty" toml:"id,omitempty"`
	Name     string `json:"name,omitempty" toml:"name,omitempty"`
	User     string `json:"user,omitempty" toml:"user,omitempty"`
	Version  string `json:"version,omitempty" toml:"version,omitempty"`
	Created  Time   `json:"created,omitempty,omitzero" toml:"created,omitempty"`
	Updated  Time   `json:"updated,omitempty,omitzero" toml:"updated,omitempty"`
	Title    string `json:"title,omitempty" toml:"title,omitempty"`
	Subtitle string `json:"subtitle,omitempty" toml:"subtitle,omitempty"`
}

// ObjectMeta identifies a host, cell or zone.
type ObjectMeta struct {
	ID      string `json:"id,omitempty" toml:"id,omitempty" protobuf:"bytes,1,opt,name=id,proto3"`
	Name    string `json:"name,omitempty" toml:"name,omitempty" protobuf:"bytes,2,opt,name=name,proto3"`
	Created Time   `json:"created,omitempty,omitzero" toml:"created,omitempty" protobuf:"varint,3,opt,name=created,proto3"`
	Updated Time   `json:"updated,omitempty,omitzero" toml:"updated,omitempty" protobuf:"varint,4,opt,name=updated,proto3"`
}

// ObjectReference names the version of an object that another was derived from.
type ObjectReference struct {
	ID      string `json:"id,omitempty" toml:"id,omitempty"`
	Name    string `json:"name,omitempty" toml:"name,omitempty"`
	Version string `json:"version,omitempty" toml:"version,omitempty"`
	Title   string `json:"title,omitempty" toml:"title,omitempty"`
}

// Error returns the code and the message.
func (e *Error) Error() string {
	if e == nil {
		return "<nil>"
	}
	return e.Code + ": " + e.Message
}

// Values of Error.Code.
const (
	CodeAccessDenied    = "AccessDenied"
	CodeBadArgument     = "BadArgument"
	CodeClientError     = "ClientError"
	CodeExists          = "ObjectAlreadyExists"
	CodeNotFound        = "ObjectNotFound"
	CodePathConflict    = "ObjectPathConflict"
	CodePending         = "ObjectPending"
	CodeVersionConflict = "ObjectVersionConflict"
	CodeServerError     = "ServerError"
	CodeUnauthorized    = "Unauthorized"
)

// Phases of an object that can be disabled.
const (
	PhaseActive  = "Active"
	PhaseOffline = "Offline"
	PhaseSuspend = "Suspend"
)

// Outcomes of an operation, as text.
const (
	StatusPending   = "pending"
	StatusRunning   = "running"
	StatusStopped   = "stopped"
	StatusDestroyed = "destroyed"
	StatusFailed    = "failed"
	StatusUnknown   = "unknown"
)

// Sizes in bytes.
const (
	KiB int64 = 1 << (10 * (iota + 1))
	MiB
	GiB
	TiB
	PiB
	EiB
)
