package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/fleet"
	"github.com/fleetspec/fleetspec/types/labels"
	"github.com/fleetspec/fleetspec/types/rollout"
	"github.com/fleetspec/fleetspec/types/shadow"
	"github.com/fleetspec/fleetspec/validate"
)

// Each method of the operator API is a POST of JSON to operatorPath and its name.
const operatorPath = "/v1/operator/"

type (
	applyRequest struct {
		Applications []types.Application  `json:"applications" rules:"dive"`
		Strategy     rollout.NodeStrategy `json:"strategy"`
	}
	// nameRequest names an application or a node.
	nameRequest struct {
		Name   string     `json:"name"`
		Labels labels.Set `json:"labels"` // for the method "label"
	}
	statusRequest struct {
		Selector labels.Selector `json:"selector"`
		Pointer  string          `json:"pointer,omitempty"`
		Value    json.RawMessage `json:"value,omitempty"` // expected at Pointer in the report
	}
	statusResponse struct {
		Applications map[string]rollout.NodeProgress `json:"applications"`
		Summary      fleet.Summary                   `json:"summary"`
	}
	// requestError is an error that the operator's input caused.
	requestError struct{ error }
)

func (s *server) newOperatorMux() *http.ServeMux {
	mux := http.NewServeMux()
	handleMethod(mux, "apply", func(ctx context.Context, r applyRequest) (struct{}, error) {
		return struct{}{}, s.stepController(ctx, func(c fleet.Controller) (fleet.Controller, error) { return c.Apply(r.Strategy, r.Applications...) })
	})
	for method, change := range map[string]func(fleet.Controller, string) (fleet.Controller, error){
		"pause": fleet.Controller.Pause, "resume": fleet.Controller.Resume, "promote": fleet.Controller.Promote, "remove": fleet.Controller.Remove,
		"abort": func(c fleet.Controller, name string) (fleet.Controller, error) {
			return c.Abort(name, "aborted by an operator")
		},
	} {
		handleMethod(mux, method, func(ctx context.Context, r nameRequest) (struct{}, error) {
			return struct{}{}, s.stepController(ctx, func(c fleet.Controller) (fleet.Controller, error) { return change(c, r.Name) })
		})
	}
	handleMethod(mux, "label", func(ctx context.Context, r nameRequest) (struct{}, error) {
		if !strings.HasPrefix(r.Name, nodePrefix) || !identityPattern.MatchString(r.Name) {
			return struct{}{}, requestError{fmt.Errorf("the node name %q must have the form node.NAME", r.Name)}
		}
		if r.Labels == (labels.Set{}) { // Update stores no empty shadow
			return struct{}{}, requestError{errors.New("a node needs at least one label")}
		}
		_, err := s.store.Update(ctx, r.Name, func(node *shadow.Shadow) error {
			node.Labels = r.Labels
			return nil
		})
		return struct{}{}, err
	})
	handleMethod(mux, "unregister", func(ctx context.Context, r nameRequest) (struct{}, error) {
		s.stepMutex.Lock() // a step under way would create the shadow again
		defer s.stepMutex.Unlock()
		if _, err := s.getNode(ctx, r.Name); err != nil {
			return struct{}{}, err
		}
		return struct{}{}, s.store.Delete(ctx, r.Name)
	})
	handleMethod(mux, "history", func(ctx context.Context, r nameRequest) ([]shadow.PastDesire, error) {
		node, err := s.getNode(ctx, r.Name)
		if err != nil {
			return nil, err
		}
		return node.History()
	})
	handleMethod(mux, "status", func(ctx context.Context, r statusRequest) (statusResponse, error) {
		entries := fleet.WithLabels(s.store.List(ctx, nodePrefix), r.Selector)
		if r.Pointer != "" {
			entries = fleet.WithReported(entries, r.Pointer, r.Value)
		}
		summary, err := fleet.Summarize(entries, time.Now(), s.offlineAfter)
		return statusResponse{s.controller.Load().GetProgress(), summary}, err
	})
	return mux
}

func (s *server) getNode(ctx context.Context, name string) (shadow.Shadow, error) {
	node, err := s.store.Get(ctx, name)
	if !strings.HasPrefix(name, nodePrefix) || errors.Is(err, shadow.ErrNotFound) {
		return shadow.Shadow{}, requestError{fmt.Errorf("the node %q is not registered", name)}
	}
	return node, err
}

// hasRole reports whether the name in the caller's certificate has the prefix of a role.
func hasRole(r *http.Request, prefix string) bool {
	caller, err := httpsync.FromCertificate(r)
	return err == nil && strings.HasPrefix(caller.Key(), prefix)
}

// handleMethod adds a method that only an operator's certificate may call.
func handleMethod[Request, Response any](mux *http.ServeMux, method string, handle func(context.Context, Request) (Response, error)) {
	mux.HandleFunc("POST "+operatorPath+method, func(w http.ResponseWriter, r *http.Request) {
		if !hasRole(r, operatorPrefix) {
			http.Error(w, "an operator's certificate is required", http.StatusForbidden)
			return
		}
		var request Request
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 16<<20))
		if err == nil {
			err = errors.Join(types.Unmarshal(body, &request), validate.Struct(&request))
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		response, err := handle(r.Context(), request)
		if _, isRequestError := errors.AsType[requestError](err); isRequestError {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else {
			_ = json.NewEncoder(w).Encode(response) // fails only if the client has disconnected
		}
	})
}
