// Package httpsync implements Baetyl's HTTP sync protocol, in which a node posts its
// report and receives its desired state. [Handler] is the server's
// half, on a [shadow.Store]; [Client] is the node's. Each also works with
// Baetyl's other half.
//
// Revisions, acknowledgements, ordering, deltas and held requests are negotiated in headers
// that Baetyl ignores. The host owns the http.Server. A Handler runs one goroutine, a store
// watch, while it holds requests.
package httpsync

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// The paths of the two calls.
const (
	ReportPath = "/v1/sync/report"
	DesirePath = "/v1/sync/desire"
)

// DefaultMaxReplyBytes limits a reply, in the handler and in the client.
const DefaultMaxReplyBytes = 32 << 20

const (
	headerKind     = "Kind"
	headerSource   = "Source"
	headerPlatform = "X-Baetyl-Platform"
	headerRevision = "Fleetspec-Revision"
	headerDigest   = "Fleetspec-Digest"
	headerAck      = "Fleetspec-Ack"
	headerFailure  = "Fleetspec-Failure"
)

// Reply is the answer to a report.
type Reply struct {
	// Desire is nil if there is nothing to do. From a Handler it is otherwise the
	// whole desire; Baetyl's server omits the lists that are in sync.
	Desire types.Desire
	// Revision is the desired revision, or 0 from Baetyl's server.
	Revision uint64
	digest   string
}

// Ack is a node's acknowledgement of a [Reply]. The zero value means that it has applied
// nothing yet.
type Ack struct {
	shadow.Ack
	// Digest distinguishes the revisions of a shadow that was deleted and recreated.
	Digest string `json:"digest,omitempty"`
}

// Ack returns the acknowledgement to send with later reports, given the error of
// applying the desire. A long reason is truncated.
func (r Reply) Ack(err error) Ack {
	ack := Ack{shadow.Ack{Revision: r.Revision}, r.digest}
	if err != nil {
		ack.Failure = cmp.Or(truncateReason(err.Error()), "failed")
	}
	return ack
}

func truncateReason(reason string) string {
	return strings.ToValidUTF8(reason[:min(len(reason), shadow.MaxFailureBytes)], "")
}

func (a Ack) writeTo(header http.Header) {
	header.Set(headerAck, strconv.FormatUint(a.Revision, 10))
	if a.Digest != "" {
		header.Set(headerDigest, a.Digest)
	}
	if a.Failure != "" {
		header.Set(headerFailure, url.PathEscape(truncateReason(a.Failure)))
	}
}

// readAck returns nil for an agent that does not acknowledge.
func readAck(header http.Header) (*Ack, error) {
	text := header.Get(headerAck)
	if text == "" {
		return nil, nil
	}
	revision, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return nil, newBadRequestError("the header %s must be a revision number", headerAck)
	}
	failure, err := url.PathUnescape(header.Get(headerFailure))
	if err != nil || failure != truncateReason(failure) {
		return nil, newBadRequestError("the header %s must be percent-encoded UTF-8 of at most %d bytes", headerFailure, shadow.MaxFailureBytes)
	}
	return &Ack{shadow.Ack{Revision: revision, Failure: failure}, header.Get(headerDigest)}, nil
}

// Error is an error response of the protocol. The client returns one for any
// status but success. From a callback of the handler it goes to the node as it is.
type Error struct {
	Status    int    `json:"-"` // the HTTP status
	Code      string `json:"code"`
	Message   string `json:"message"`
	RequestID string `json:"requestId"`
}

func (e *Error) Error() string {
	return fmt.Sprintf("status %d (%s): %s", e.Status, cmp.Or(e.Code, http.StatusText(e.Status)), e.Message)
}

// newStatusError returns an Error with the code that goes with its status.
func newStatusError(status int, format string, args ...any) *Error {
	code := "ErrRequestParamInvalid"
	switch status {
	case http.StatusUnauthorized:
		code = "ErrRequestAccessDenied"
	case http.StatusNotFound:
		code = "ErrResourceNotFound"
	case http.StatusRequestEntityTooLarge:
		code = "ErrDataTooLarge"
	case http.StatusInternalServerError:
		code = "UnknownError"
	}
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

func newBadRequestError(format string, args ...any) *Error {
	return newStatusError(http.StatusBadRequest, format, args...)
}

// positiveOr keeps a zero or negative setting from meaning "no limit".
func positiveOr[T ~int | ~int64](setting, fallback T) T {
	if setting > 0 {
		return setting
	}
	return fallback
}

// matchesShadow reports whether the ack can refer to this shadow. An ack for
// a deleted shadow is ignored; rejecting its report would block the node permanently.
func (a Ack) matchesShadow(current Reply) bool {
	if a.Revision == current.Revision && a.Digest != "" && a.Digest != current.digest {
		return false
	}
	return a.Revision > 0 && a.Revision <= current.Revision
}

// confirmsRevision reports whether the ack says that the current desire has been applied.
func (a Ack) confirmsRevision(current Reply) bool {
	return a.matchesShadow(current) && a.Revision == current.Revision && a.Failure == ""
}
