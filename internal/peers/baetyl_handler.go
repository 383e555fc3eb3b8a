package peers

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
)

// baetylHandler is a baseline: the report call, written on Baetyl's types. It keeps reports as the maps
// that it decoded, and omits revisions and the stored-size check.
type baetylHandler struct {
	identify func(*http.Request) (httpsync.Node, error)
	// deltas makes it reply as Baetyl's server does, and not with the whole desire.
	deltas bool
	mu     sync.Mutex
	nodes  map[string]*baetyl.Node
}

func (h *baetylHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	reply, err := h.report(r)
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		reply = object{"code": "ErrRequestParamInvalid", "message": err.Error(), "requestId": "1"}
	}
	_ = json.NewEncoder(w).Encode(reply) // the caller detects a missing reply
}

func (h *baetylHandler) report(r *http.Request) (object, error) {
	caller, err := h.identify(r)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, syncLimit))
	if err != nil {
		return nil, err
	}
	message := baetyl.Message{Kind: baetyl.MessageKind(r.Header.Get("Kind"))}
	message.Content.SetJSON(body)
	var report baetyl.Report
	if err := message.Content.Unmarshal(&report); err != nil {
		return nil, err
	}
	report["time"] = time.Now().UTC()
	ip, _, _ := net.SplitHostPort(r.RemoteAddr)
	hosts, _ := report["node"].(object)
	for _, host := range hosts {
		if fields, ok := host.(object); ok {
			fields["clientIP"] = ip
		}
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	node := h.nodes[caller.Key()]
	if node == nil || message.Kind != baetyl.MessageReport {
		return nil, fmt.Errorf("no %s call for %s", message.Kind, caller.Key())
	}
	node.Report = report
	compared := baetyl.Report{}
	for _, key := range []string{"apps", "sysapps", "nodeprops", "devices"} {
		if value, ok := report[key]; ok {
			compared[key] = value
		}
	}
	delta, err := node.Desire.DiffWithNil(compared)
	if len(delta) == 0 || h.deltas {
		return delta, err
	}
	return node.Desire, nil
}
