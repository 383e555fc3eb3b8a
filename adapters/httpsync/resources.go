package httpsync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// MaxResources limits the items of one desire call.
const MaxResources = 4096

// ErrNoResource is what [Handler.Resource] returns, or wraps, for a resource that
// does not exist or is not the caller's.
var ErrNoResource = errors.New("resource not found")

// Caller is the node that requests a resource.
type Caller struct {
	Node
	// Platform is the platform that an agent in native mode reports.
	Platform string
}

// handleDesire answers a desire call in the order of the request, or not at all.
func (h *Handler) handleDesire(ctx context.Context, caller Caller, body []byte) ([]byte, error) {
	if !h.AutoRegister {
		if s, err := h.Store.Get(ctx, caller.Key()); errors.Is(err, shadow.ErrNotFound) || (err == nil && s.Equal(shadow.Shadow{})) {
			return nil, newUnknownNodeError(caller.Node)
		} else if err != nil {
			return nil, err
		}
	}
	infos, err := readInfos(body)
	if err != nil {
		return nil, err
	}
	limit := positiveOr(h.MaxReplyBytes, DefaultMaxReplyBytes)
	const end = "]}"
	reply := []byte(`{"values":[`)
	for i, info := range infos {
		value, err := h.encodeResource(ctx, caller, info)
		if errors.Is(err, ErrNoResource) {
			return nil, newStatusError(http.StatusNotFound, "infos[%d]: %s %.64q of version %.64q not found", i, info.Kind, info.Name, info.Version)
		} else if err != nil {
			return nil, fmt.Errorf("%s %.64q for %q: %w", info.Kind, info.Name, caller.Key(), err)
		}
		if i > 0 {
			reply = append(reply, ',')
		}
		if reply = append(reply, value...); len(reply)+len(end) > limit {
			return nil, newStatusError(http.StatusRequestEntityTooLarge, "infos[%d]: the reply would be over the limit of %d bytes", i, limit)
		}
	}
	return append(reply, end...), nil
}

func readInfos(body []byte) ([]types.ResourceInfo, error) {
	var request types.DesireRequest
	if err := types.Unmarshal(body, &request); err != nil {
		return nil, newBadRequestError("the request: %v", err)
	}
	if len(request.Infos) > MaxResources {
		return nil, newStatusError(http.StatusRequestEntityTooLarge, "the request names %d resources, and the limit is %d", len(request.Infos), MaxResources)
	}
	for i, info := range request.Infos {
		switch info.Kind {
		case types.KindApp, types.KindApplication, types.KindConfig, types.KindConfiguration, types.KindSecret, types.KindNode:
		default:
			return nil, newBadRequestError("infos[%d].kind: %.64q is not a kind of resource", i, info.Kind)
		}
		if info.Name == "" {
			return nil, newBadRequestError("infos[%d].name: is required", i)
		}
	}
	return request.Infos, nil
}

func (h *Handler) encodeResource(ctx context.Context, caller Caller, info types.ResourceInfo) ([]byte, error) {
	if h.Resource == nil {
		return nil, ErrNoResource
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	value, err := h.Resource(ctx, caller, info)
	if err != nil {
		return nil, err
	}
	if value.Value.IsZero() {
		return nil, ErrNoResource
	}
	if value.ResourceInfo == (types.ResourceInfo{}) {
		value.ResourceInfo = info
	}
	text, err := jsonvalue.Marshal(value)
	// Only this error is sent to the node: that of a custom encoder may quote a secret.
	if invalid, ok := errors.AsType[*jsonvalue.Error](err); ok && errors.Is(invalid, jsonscan.ErrInvalidUTF8) {
		failure := newStatusError(http.StatusInternalServerError, "%s %.64q of version %.64q cannot be encoded: %.256s: %v",
			info.Kind, info.Name, info.Version, invalid.Path(), jsonscan.ErrInvalidUTF8)
		cmp.Or(h.Logger, slog.Default()).ErrorContext(ctx, "invalid resource", "node", caller.Key(), "error", failure.Message)
		return nil, failure
	}
	return text, err
}
