package httpsync

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// clockResetTimeout is how long an agent must send only older reports before its clock
// is taken to have gone backwards. It exceeds the agent's request timeout of 30 s.
const clockResetTimeout = time.Minute

// baetylRequest is a report from an agent that does not acknowledge.
type baetylRequest struct {
	source     string
	receivedAt time.Time
	report     object
	failure    string // why report is missing
}

// handleBaetylReport answers a report without the header Fleetspec-Ack, whose body is in
// buffers unless isTooLarge. It returns the reply's body after setting its headers.
func (h *Handler) handleBaetylReport(header http.Header, r *http.Request, node Node, buffers *requestBuffers, isTooLarge bool) ([]byte, error) {
	request, err := h.parseBaetylRequest(r, buffers, isTooLarge)
	if err != nil {
		return nil, err
	}
	var reply []byte
	applyRequest := func(s *shadow.Shadow) error {
		if !h.AutoRegister && s.Equal(shadow.Shadow{}) {
			return newUnknownNodeError(node)
		}
		agent, failure := selectAgent(s, request.source), request.failure
		if isCurrent := agent.acceptReportTime(request.report.get("time"), request.receivedAt); isCurrent {
			if failure == "" {
				failure = h.storeBaetylReport(s, request, buffers)
			}
			agent.setReportError(failure)
		}
		s.Touch(request.receivedAt)
		reply = agent.buildReply(failure == "" && agent.StaleSince == 0, request.receivedAt)
		return nil
	}
	updated, err := h.Store.Update(r.Context(), node.Key(), applyRequest)
	// A store that refuses the report, for its size or content, may accept the rest of the request.
	if refusal := err; refusal != nil && reply != nil && request.failure == "" && r.Context().Err() == nil {
		request.failure = "the store refused the report; the server's log has the cause"
		if updated, err = h.Store.Update(r.Context(), node.Key(), applyRequest); err == nil {
			h.getLogger().ErrorContext(r.Context(), "the store refused a report", "node", node.Key(), "error", refusal)
		}
	}
	if err != nil {
		return nil, err
	}
	header.Set(headerRevision, strconv.FormatUint(updated.Desired.Revision(), 10))
	return reply, nil
}

// parseBaetylRequest fails only for a body that is no JSON object. The agent discards a
// reply with an error status, so a problem with the content must not cause one.
func (h *Handler) parseBaetylRequest(r *http.Request, buffers *requestBuffers, isTooLarge bool) (request baetylRequest, err error) {
	request = baetylRequest{source: r.Header.Get(headerSource), receivedAt: h.getTime()}
	if isTooLarge {
		request.failure = h.describeSizeLimit()
		return request, nil
	}
	report, err := parseObject(buffers.body.Bytes(), buffers.sent[:])
	for _, cause := range []error{jsonscan.ErrInvalidUTF8, jsonscan.ErrTooDeep} {
		if errors.Is(err, cause) {
			request.failure = "the report: " + cause.Error()
			return request, nil
		}
	}
	if err != nil {
		return request, newBadRequestError("the report: %v", err)
	}
	setClientIP(report, r.RemoteAddr, buffers)
	request.report = report
	return request, nil
}

// describeSizeLimit omits the report's size, or every report would change the shadow.
func (h *Handler) describeSizeLimit() string {
	return fmt.Sprintf("the report is over the limit of %d bytes", h.getMaxBodyBytes())
}

// storeBaetylReport returns why the report could not be stored, or "".
func (h *Handler) storeBaetylReport(s *shadow.Shadow, request baetylRequest, buffers *requestBuffers) (failure string) {
	report := mergeReport(s, request.report, request.source)
	report.set("time", nil)
	buffers.text.Reset()
	_, err := s.Reported.Replace(report.writeTo(&buffers.text), shadow.MaxBytes(h.MaxBodyBytes))
	if _, isTooLarge := errors.AsType[*shadow.TooLargeError](err); isTooLarge {
		return h.describeSizeLimit()
	} else if err != nil {
		return truncateReason("the report: " + err.Error())
	}
	return ""
}

// baetylAgent points to the records of one of a node's programs in its shadow.
type baetylAgent struct {
	*shadow.Contact
	sentRevision *uint64
	shadow       *shadow.Shadow
	source       string
}

func selectAgent(s *shadow.Shadow, source string) baetylAgent {
	if source == types.BaetylInit {
		return baetylAgent{&s.Contacts.Init, &s.Delivery.InitSentRevision, s, source}
	}
	return baetylAgent{&s.Contacts.Core, &s.Delivery.SentRevision, s, source}
}

// acceptReportTime reports whether a report with the JSON value timestamp may replace
// the agent's last one. Without a valid timestamp the order is unknown, so it may.
func (a baetylAgent) acceptReportTime(timestamp []byte, now time.Time) bool {
	var reportTime time.Time
	if reportTime.UnmarshalJSON(timestamp) != nil || reportTime.IsZero() {
		a.StaleSince = 0
		return true
	}
	if a.ReportTime != 0 && reportTime.UnixMilli() < a.ReportTime {
		if a.StaleSince == 0 {
			a.StaleSince = now.UnixMilli()
		}
		if !hasElapsed(a.StaleSince, clockResetTimeout, now) {
			return false
		}
	}
	a.ReportTime, a.StaleSince = reportTime.UnixMilli(), 0
	return true
}

// hasElapsed also returns true if the server's own clock went back by duration.
func hasElapsed(sinceUnixMilli int64, duration time.Duration, now time.Time) bool {
	return now.Sub(time.UnixMilli(sinceUnixMilli)).Abs() >= duration
}

// setReportError lets each program clear only its own error, and prefers baetyl-core's,
// so that their alternating requests do not change the shadow.
func (a baetylAgent) setReportError(failure string) {
	const initPrefix = types.BaetylInit + ": "
	stored := &a.shadow.ReportError
	isFromInit := strings.HasPrefix(*stored, initPrefix)
	switch {
	case a.source != types.BaetylInit:
		if failure != "" || !isFromInit {
			*stored = failure
		}
	case *stored != "" && !isFromInit:
	case failure == "":
		*stored = ""
	default:
		*stored = initPrefix + failure
	}
}
