package httpsync

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// Handler serves [ReportPath] and [DesirePath]. Only Store is required. Set the
// fields before the first request; the callbacks are called concurrently.
type Handler struct {
	// Store holds each node's shadow under [Node.Key].
	Store shadow.Store
	// Identify authenticates the caller; its error is sent with a 401. The default is
	// [FromCertificate].
	Identify func(*http.Request) (Node, error)
	// AutoRegister lets a node that has no shadow create its own by reporting.
	// Otherwise it gets a 404, so deleting a shadow revokes its node's access.
	AutoRegister bool
	// Resource answers one item of a desire call, and decides whether this caller may
	// have it. If the result has no ResourceInfo it gets the one asked for. Return
	// [ErrNoResource] or an [*Error] to deny it. With no callback, nothing is found.
	Resource func(ctx context.Context, caller Caller, info types.ResourceInfo) (types.ResourceValue, error)
	// MaxBodyBytes limits a request, its report after decompression, and the stored report. The default is
	// [shadow.DefaultMaxBytes].
	MaxBodyBytes int
	// MaxReplyBytes limits the resources in one reply. The default is
	// [DefaultMaxReplyBytes].
	MaxReplyBytes int
	// TemplateVars names the environment variables that Baetyl's agent may put in
	// place of {{.NAME}} in a reply. All other text reaches it as it is. Nil means
	// BAETYL_HOST_PATH_LIB alone.
	TemplateVars []string
	// Now gives the time at which a node was last seen. The default is time.Now.
	Now func() time.Time
	// Logger gets the cause of each 500, which is not sent to the node. The default is
	// slog.Default.
	Logger *slog.Logger
	// Observe is called after each request, for metrics.
	Observe func(Observation)

	notifier notifier
	servers  sync.Map // from *http.Server to *serverState
}

// response is the reply to one request. It refers to no buffer, since it may be held.
type response struct {
	body        []byte // nil is 204
	observation Observation

	hasRevision, isExtended bool
	current                 desireID
	result                  syncResult
	base                    baseToken

	// waiter is set if the node asked for the request to be held.
	waiter           *waiter
	waitMilliseconds uint64
}

// ServeHTTP implements http.Handler.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, server := time.Now(), h.getServerState(r)
	var reply response
	defer func() {
		if reply.waiter != nil {
			h.notifier.removeWaiter(reply.waiter, r.Context().Err() == nil && !server.isShuttingDown())
		}
	}()
	err := h.handleRequest(w, r, &reply)
	if err == nil && reply.waiter != nil && reply.body == nil && reply.result.code == resultStored {
		heldAt := time.Now()
		h.notifier.setCurrentDesire(reply.waiter, reply.current)
		err = h.waitForDesire(r, server.limitHoldTime(r.Context(), start, reply.waitMilliseconds), server.shutdown, &reply)
		start = start.Add(time.Since(heldAt))
	}
	h.writeResponse(w, r, &reply, err)
	if h.Observe != nil {
		reply.observation.Duration = time.Since(start)
		h.Observe(reply.observation)
	}
}

func (h *Handler) writeResponse(w http.ResponseWriter, r *http.Request, reply *response, err error) {
	header, status := w.Header(), http.StatusOK
	if err != nil {
		statusErr := h.toProtocolError(r, err)
		status = statusErr.Status
		reply.body, _ = json.Marshal(statusErr) // strings always encode
	} else if reply.hasRevision {
		current := reply.current.toReply()
		header.Set(headerRevision, strconv.FormatUint(current.Revision, 10))
		header.Set(headerDigest, current.digest)
	}
	if reply.isExtended {
		header.Set(headerResult, reply.result.String())
		if err == nil && reply.result.code == resultStored {
			header.Set(headerBase, reply.base.String())
		}
	}
	if reply.body == nil {
		header["Date"] = nil // the only header that HTTP/2 could not index
		reply.observation.Status = http.StatusNoContent
		w.WriteHeader(http.StatusNoContent)
		return
	}
	body := escapeTemplates(reply.body, h.TemplateVars)
	reply.observation.Status, reply.observation.ReplyBytes = status, len(body)
	header.Set("Content-Type", "application/json")
	header.Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a disconnected node retries
}

func (h *Handler) handleRequest(w http.ResponseWriter, r *http.Request, reply *response) (err error) {
	observation := &reply.observation
	switch r.URL.Path {
	case ReportPath:
		observation.Call = types.MessageReport
	case DesirePath:
		observation.Call = types.MessageDesire
	}
	node, err := h.identify(r)
	if err != nil {
		return newStatusError(http.StatusUnauthorized, "%v", err)
	}
	if observation.Node = node; observation.Call == "" {
		return newStatusError(http.StatusNotFound, "the paths are %s and %s", ReportPath, DesirePath)
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return newStatusError(http.StatusMethodNotAllowed, "the method must be POST")
	}
	// Device messages share these paths, and must not be treated as the node's report.
	if actual := r.Header.Get(headerKind); actual != "" && actual != string(observation.Call) {
		return newBadRequestError("the kind %.64q is not served here, only %q", actual, observation.Call)
	}
	if h.Store == nil {
		return errors.New("the handler has no Store")
	}
	buffers := getBuffers()
	defer buffers.release()
	bodyErr := h.readBody(&buffers.body, w, r)
	observation.RequestBytes = buffers.body.Len()
	if observation.Call == types.MessageDesire {
		if bodyErr != nil {
			return bodyErr
		}
		reply.body, err = h.handleDesire(r.Context(), Caller{node, r.Header.Get(headerPlatform)}, buffers.body.Bytes())
		return err
	}
	request, err := parseReportHeaders(r)
	if err != nil {
		return err
	}
	if request == nil && (bodyErr == nil || bodyErr.Status == http.StatusRequestEntityTooLarge) {
		observation.Report = ReportFull
		reply.body, err = h.handleBaetylReport(w.Header(), r, node, buffers, bodyErr != nil)
		return err
	}
	if reply.isExtended = request != nil && request.isExtended; bodyErr != nil {
		return bodyErr
	}
	if reply.waitMilliseconds = request.sync.waitMilliseconds; reply.waitMilliseconds > 0 {
		reply.waiter = h.addWaiter(node.Key())
	}
	return h.handleReport(r, node, request, buffers, reply)
}

func (h *Handler) getMaxBodyBytes() int { return positiveOr(h.MaxBodyBytes, shadow.DefaultMaxBytes) }

func (h *Handler) getLogger() *slog.Logger { return cmp.Or(h.Logger, slog.Default()) }

func (h *Handler) identify(r *http.Request) (Node, error) {
	if h.Identify == nil {
		return FromCertificate(r)
	}
	node, err := h.Identify(r)
	if err != nil {
		return Node{}, err
	}
	return node, node.validate()
}

func (h *Handler) readBody(body *bytes.Buffer, w http.ResponseWriter, r *http.Request) *Error {
	limit := int64(h.getMaxBodyBytes())
	if r.ContentLength > limit {
		return newStatusError(http.StatusRequestEntityTooLarge, "the body has %d bytes, and the limit is %d", r.ContentLength, limit)
	}
	if r.Body == nil {
		return nil
	}
	_, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, limit))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return newStatusError(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes", limit)
	}
	if err != nil {
		return newBadRequestError("reading the body failed after %d bytes", body.Len())
	}
	return nil
}

// toProtocolError returns the part of err that may be sent to the node.
func (h *Handler) toProtocolError(r *http.Request, err error) Error {
	id := rand.Text()
	if e, ok := errors.AsType[*Error](err); ok && e.Status >= 400 && e.Status <= 599 {
		return Error{e.Status, e.Code, e.Message, id}
	}
	if r.Context().Err() == nil { // a client disconnect is not a server error
		h.getLogger().ErrorContext(r.Context(), "sync request failed", "requestId", id, "path", r.URL.Path, "error", err)
	}
	failure := newStatusError(http.StatusInternalServerError, "the server failed; its log has the cause")
	failure.RequestID = id
	return *failure
}

func newUnknownNodeError(node Node) *Error {
	return newStatusError(http.StatusNotFound, "the node %q is not registered", node.Key())
}
