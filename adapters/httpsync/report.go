package httpsync

import (
	"bytes"
	"errors"
	"net/http"
	"time"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const keyTime = "time"

// reportRequest is a report from an agent that acknowledges.
type reportRequest struct {
	ack                Ack
	source, remoteAddr string
	kind               ReportKind
	isExtended         bool
	sync               syncRequest
	base               baseToken
	hasBase            bool
	// payload is a delta if isDelta, the reason for ReportMissing, and otherwise JSON.
	payload []byte
	isDelta bool
}

// parseReportHeaders returns nil for an agent that does not acknowledge.
func parseReportHeaders(r *http.Request) (*reportRequest, error) {
	ack, err := readAck(r.Header)
	if ack == nil {
		return nil, err
	}
	request := &reportRequest{ack: *ack, source: r.Header.Get(headerSource), remoteAddr: r.RemoteAddr, kind: ReportFull}
	// baetyl-init is a second program on the node, which would compete for its order and base.
	if text := r.Header.Get(headerSync); text != "" && request.source != types.BaetylInit {
		request.isExtended, err = true, request.sync.parse(text)
		if text = r.Header.Get(headerBase); text != "" && err == nil {
			request.hasBase, err = true, request.base.parse(text)
		}
	}
	if err != nil {
		return nil, newBadRequestError("%v", err)
	}
	return request, nil
}

func (q *reportRequest) parseBody(buffers *requestBuffers, limit int) (err error) {
	body := buffers.body.Bytes()
	switch q.payload = body; {
	case !q.isExtended:
	case len(body) == 0:
		q.kind = ReportUnchanged
	case body[0] == frameError:
		q.kind, q.payload = ReportMissing, body[1:]
		if reason := string(q.payload); reason == "" || reason != truncateReason(reason) {
			return newBadRequestError("the reason for a missing report must be UTF-8 of 1 to %d bytes", shadow.MaxFailureBytes)
		}
	case body[0] == frameDelta || body[0] == frameCompressedDelta:
		if q.isDelta = true; q.hasBase {
			q.kind = ReportDelta
		}
		q.payload, err = decodeDeltaFrame(&buffers.delta, body, limit)
	}
	return err
}

// handleReport stores a report and its acknowledgement in one update.
func (h *Handler) handleReport(r *http.Request, node Node, request *reportRequest, buffers *requestBuffers, reply *response) error {
	err := request.parseBody(buffers, h.getMaxBodyBytes())
	if reply.observation.Report = request.kind; err != nil {
		return err
	}
	updated, err := h.Store.Update(r.Context(), node.Key(), func(s *shadow.Shadow) (err error) {
		if !h.AutoRegister && s.Equal(shadow.Shadow{}) {
			return newUnknownNodeError(node)
		}
		reply.current = getDesireID(s.Desired)
		reply.result, reply.base, err = h.storeRequest(s, request, reply.current, buffers)
		return err
	})
	if tooLarge, ok := errors.AsType[*shadow.TooLargeError](err); ok {
		return newStatusError(http.StatusRequestEntityTooLarge, "the report has %d bytes, and the limit is %d", tooLarge.Size, tooLarge.Limit)
	} else if err != nil {
		return err
	}
	reply.hasRevision = true
	if reply.result.code != resultBaseMissing && request.needsDesire(&updated, reply.current) {
		reply.body = updated.Desired.JSON()
	} else if !request.isExtended {
		reply.body = emptyReply
	}
	return nil
}

// needsDesire reports whether the node has not applied the current desire, or has diverged from it.
func (q *reportRequest) needsDesire(s *shadow.Shadow, current desireID) bool {
	if current.revision == 0 || current == q.sync.known {
		return false
	}
	ack := q.ack
	if q.kind == ReportUnchanged && ack.Revision == s.Ack.Revision {
		ack.Failure = s.Ack.Failure // which such a request omits
	}
	// An outdated report is no evidence of a difference.
	return !ack.confirmsRevision(current.toReply()) || (s.ReportError == "" && len(s.Differences()) > 0)
}

// storeRequest writes the request to s, unless it is out of order or its base is missing.
func (h *Handler) storeRequest(s *shadow.Shadow, request *reportRequest, current desireID, buffers *requestBuffers) (_ syncResult, base baseToken, err error) {
	// A reason with the sequence of the stored report means that only the reply was lost.
	if request.isExtended && (!request.sync.follows(s.Order) || (request.kind == ReportMissing && request.sync.Order == s.Order)) {
		return syncResult{resultOutOfOrder, s.Order}, base, nil
	}
	hasBase := request.hasBase && request.base.revision == s.Reported.Revision() && request.base.fits(s.Reported.Content().Size())
	if hasBase && request.kind != ReportDelta { // a delta has a checksum of its own
		base = newBaseToken(s)
		hasBase = base.checksum == request.base.checksum
	}
	if !hasBase && (request.kind == ReportUnchanged || request.kind == ReportDelta) {
		return syncResult{code: resultBaseMissing}, base, nil
	}
	var shared baseToken // only the sizes
	if hasBase {
		shared = request.base
	}
	before := *s
	switch request.kind {
	case ReportMissing:
		s.ReportError = string(request.payload)
	case ReportUnchanged:
		if s.ReportError == "" && hasOtherClientIP(s.Reported, request.remoteAddr) {
			var kept baseToken
			buffers.report = s.Reported.Content().AppendJSON(buffers.report[:0])
			kept, err = h.storeReport(s, request, buffers.report, buffers)
			shared.prefixSize, shared.suffixSize = min(shared.prefixSize, kept.prefixSize), min(shared.suffixSize, kept.suffixSize)
		}
	default:
		var text []byte
		if text, err = h.rebuildReport(s, request, buffers); err == nil {
			shared, err = h.storeReport(s, request, text, buffers)
		}
		if errors.Is(err, errInvalidDelta) && request.kind == ReportDelta {
			return syncResult{code: resultBaseMissing}, base, nil
		} else if errors.Is(err, errInvalidDelta) {
			err = newBadRequestError("the report: %v", err)
		}
		if request.source != types.BaetylInit {
			s.ReportError = ""
		}
	}
	// baetyl-init applies only a part of the desire.
	if err == nil && request.kind != ReportUnchanged && request.ack.matchesShadow(current.toReply()) && request.source != types.BaetylInit {
		_, err = s.Acknowledge(request.ack.Ack)
	}
	if request.isExtended {
		if base == (baseToken{}) || !s.Equal(before) {
			base = newBaseToken(s)
		}
		s.Order, base.prefixSize, base.suffixSize = request.sync.Order, shared.prefixSize, shared.suffixSize
	}
	s.Touch(h.getTime())
	return syncResult{code: resultStored}, base, err
}

// rebuildReport returns the text that the node encoded.
func (h *Handler) rebuildReport(s *shadow.Shadow, request *reportRequest, buffers *requestBuffers) (_ []byte, err error) {
	if !request.isDelta {
		return request.payload, nil
	}
	var base []byte
	if request.hasBase {
		buffers.stored = s.Reported.Content().AppendJSON(buffers.stored[:0])
		base = request.base.appendBase(buffers.stored[:0], buffers.stored)
	}
	buffers.report, err = applyDelta(buffers.report, base, request.payload, h.getMaxBodyBytes())
	return buffers.report, err
}

// storeReport returns the sizes of the prefix and suffix that text shares with what is stored.
func (h *Handler) storeReport(s *shadow.Shadow, request *reportRequest, text []byte, buffers *requestBuffers) (shared baseToken, _ error) {
	sent, err := parseObject(text, buffers.sent[:])
	if err != nil {
		return shared, newBadRequestError("the report: %v", err)
	}
	buffers.content.Reset()
	text = removeTime(&sent, text, &buffers.content)
	setClientIP(sent, request.remoteAddr, buffers)
	report := mergeReport(s, sent, request.source)
	report.set(keyTime, nil) // a report that was stored in format 1 has one
	buffers.text.Reset()
	if _, err := s.Reported.Replace(report.writeTo(&buffers.text), shadow.MaxBytes(h.MaxBodyBytes)); err != nil || !request.isExtended {
		return shared, err
	}
	// Replace keeps the stored text if the new one has the same meaning.
	buffers.stored = s.Reported.Content().AppendJSON(buffers.stored[:0])
	shared.prefixSize, shared.suffixSize = measureSharedEnds(text, buffers.stored)
	return shared, nil
}

// hasOtherClientIP reports whether the stored hosts have an address other than that of the request.
func hasOtherClientIP(reported shadow.State, remoteAddr string) bool {
	hosts, _ := reported.Get("/" + types.KeyNode)
	_, value, found := bytes.Cut(hosts, []byte(`"`+keyClientIP+`":`))
	return found && !bytes.HasPrefix(value, quoteIP(remoteAddr))
}

func (h *Handler) getTime() time.Time {
	if h.Now != nil {
		return h.Now()
	}
	return time.Now()
}
