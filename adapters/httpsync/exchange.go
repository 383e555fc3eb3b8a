package httpsync

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"strconv"
	"time"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// ErrReportNotStored is wrapped by the error of [Client.Report] when everything but
// the report succeeded. The Reply is then valid.
var ErrReportNotStored = errors.New("the report was not stored")

// maxAttempts limits the requests of one call to one address.
const maxAttempts = 8

// Report sends the node's whole report, with its acknowledgement of the last desire that it
// tried to apply. To a [Handler], only what changed since the last call is transferred.
//
// If the report cannot be encoded or is refused, the reason and ack are sent without it.
// Report then returns the Reply together with an error that wraps [ErrReportNotStored].
func (c *Client) Report(ctx context.Context, report types.Report, ack Ack) (Reply, error) {
	result, err := c.exchange(ctx, reportCall{report: encodeReport(report), ack: ack})
	return result.Reply, errors.Join(err, result.reportErr)
}

// encodedReport is a report that shares no memory with the program, or the reason why there is none.
type encodedReport struct {
	text    []byte
	content []byte // text without the member "time"
	reason  string // for the server; it quotes no value
	err     error
}

func encodeReport(report types.Report) encodedReport {
	if report == nil {
		report = types.Report{}
	}
	text, err := jsonvalue.Marshal(report)
	var members object
	if err == nil {
		members, err = parseObject(text, nil)
	}
	if err != nil {
		err = fmt.Errorf("encoding the report: %w", err)
		return encodedReport{reason: truncateReason(err.Error()), err: err}
	}
	return encodedReport{text: text, content: removeTime(&members, text, new(bytes.Buffer))}
}

// removeTime deletes the node's own time from members, which were parsed from text, and
// returns their text. Both halves compute deltas on that text.
func removeTime(members *object, text []byte, buffer *bytes.Buffer) []byte {
	if members.get(keyTime) == nil {
		return text
	}
	members.set(keyTime, nil)
	return members.writeTo(buffer)
}

// reportCall is the input of one exchange.
type reportCall struct {
	report encodedReport
	ack    Ack
	wait   time.Duration // how long the server may hold the request
	known  desireID
	// isRetry makes any failure a possible refusal of the report, such as a proxy's reset.
	isRetry  bool
	sequence uint64
}

// exchangeResult is a Reply with what Run needs besides.
type exchangeResult struct {
	Reply
	id         desireID
	desireText []byte
	isExtended bool  // the server can hold requests
	reportErr  error // wraps ErrReportNotStored
}

// storedRequest is the last request that a server confirmed.
type storedRequest struct {
	report encodedReport // the last one that was stored
	reason string
	ack    Ack
	token  baseToken
	// hasToken is false after a server without the extended protocol.
	hasToken bool
}

// exchange sends a report, or else the reason why it cannot.
func (c *Client) exchange(ctx context.Context, call reportCall) (exchangeResult, error) {
	call.sequence = c.nextSequence()
	var refusal error
	if call.report.err == nil {
		var result exchangeResult
		result, refusal = c.sendWithFailover(ctx, call)
		reason := describeRefusal(refusal, call.isRetry && !c.stored.Load().isRepeatedBy(call))
		if reason == "" || ctx.Err() != nil {
			return result, refusal
		}
		call.report = encodedReport{reason: reason, err: refusal}
	}
	result, err := c.sendWithFailover(ctx, call)
	switch {
	case err == nil:
		result.reportErr = fmt.Errorf("%w: %w", ErrReportNotStored, call.report.err)
	case refusal != nil:
		err = refusal
	default:
		err = errors.Join(call.report.err, err)
	}
	return result, err
}

// describeRefusal returns the reason to send in place of the report, or "" if the
// report is not a likely cause of err. If isRepeated, most errors may have that cause.
func describeRefusal(err error, isRepeated bool) string {
	statusErr, hasStatus := errors.AsType[*Error](err)
	if !hasStatus {
		if err != nil && isRepeated {
			return "sending the report: the connection failed or timed out"
		}
		return ""
	}
	switch statusErr.Status {
	case http.StatusUnauthorized, http.StatusNotFound, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return ""
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusInternalServerError:
	default:
		if !isRepeated {
			return ""
		}
	}
	if statusErr.RequestID == "" { // a proxy's message may quote the report
		return fmt.Sprintf("sending the report: status %d (%s)", statusErr.Status, http.StatusText(statusErr.Status))
	}
	return truncateReason("sending the report: " + statusErr.Error())
}

// nextSequence returns the time in microseconds, or more if the clock has not advanced.
func (c *Client) nextSequence() uint64 {
	for {
		last := c.sequence.Load()
		if next := max(last+1, getClockSequence()); c.sequence.CompareAndSwap(last, next) {
			return next
		}
	}
}

func getClockSequence() uint64 { return uint64(max(time.Now().UnixMicro(), 0)) }

func (s *storedRequest) isRepeatedBy(call reportCall) bool {
	return s.hasToken && s.ack == call.ack && s.reason == call.report.reason && (s.reason != "" || bytes.Equal(s.report.content, call.report.content))
}

func (c *Client) sendWithFailover(ctx context.Context, call reportCall) (exchangeResult, error) {
	return callWithFailover(ctx, c, ReportPath, func(server *endpoint, address string) (exchangeResult, error) {
		result, err := c.sendReport(ctx, server, address, call)
		call.wait = 0 // it may have elapsed
		return result, err
	})
}

// sendReport repeats a request in another form for as long as the server's result requires it.
func (c *Client) sendReport(ctx context.Context, server *endpoint, address string, call reportCall) (exchangeResult, error) {
	stored := *c.stored.Load()
	// Without an earlier report to repeat, a reason is tried on any server. So it is on one that
	// has not replied yet, whose store may have a newer report than the last confirmed one.
	hasNoReport := call.report.err != nil && stored.report.text == nil
	useFrames := server.isExtended.Load() || hasNoReport || (call.report.err != nil && !server.hasReplied.Load())
	for range maxAttempts {
		if !useFrames && call.report.err != nil {
			if hasNoReport {
				return exchangeResult{}, errors.New("the server requires a report")
			}
			call.report = stored.report
		}
		header, body := c.buildRequest(call, &stored, useFrames)
		reply, err := c.post(ctx, address, header, body, call.wait)
		isExtended := reply.header.Get(headerResult) != ""
		// A server that knows only JSON fails in one of these ways, unlike a proxy.
		if useFrames && !isExtended && (err == nil || reply.status == http.StatusBadRequest || reply.status == http.StatusInternalServerError) {
			server.isExtended.Store(false)
			useFrames = false
			continue
		}
		if err != nil {
			return exchangeResult{}, err
		}
		var outcome syncResult
		var token baseToken
		result, err := decodeReply(reply, call.ack, &outcome, &token)
		if err != nil {
			return exchangeResult{}, fmt.Errorf("the reply: %w", err)
		}
		server.isExtended.Store(isExtended)
		server.hasReplied.Store(true)
		useFrames = isExtended
		switch outcome.code {
		case resultStored:
			if call.report.err == nil {
				stored.report = call.report
			}
			c.stored.Store(&storedRequest{stored.report, call.report.reason, call.ack, token, isExtended && token.fits(len(stored.report.content))})
			return result, nil
		case resultOutOfOrder:
			if c.yieldOrTakeOver(outcome.stored, call.sequence) {
				return result, nil
			}
		default:
			stored.hasToken = false
			c.stored.Store(new(stored))
		}
	}
	return exchangeResult{}, fmt.Errorf("the server did not store the report in %d attempts", maxAttempts)
}

// yieldOrTakeOver reports whether the stored request is from a call that started after this
// one. Otherwise it is from an earlier run, whose clock may have been ahead, and the next
// attempt replaces it.
func (c *Client) yieldOrTakeOver(stored shadow.Order, sequence uint64) (isSuperseded bool) {
	if stored.Epoch == c.epoch {
		return true
	}
	c.previousEpoch.Store(stored.Epoch)
	return sequence < stored.Sequence && stored.Sequence < getClockSequence()
}

func (c *Client) buildRequest(call reportCall, stored *storedRequest, useFrames bool) (header http.Header, body []byte) {
	header = c.newHeader(types.MessageReport)
	header.Set(headerSync, syncRequest{
		Order:            shadow.Order{Epoch: c.epoch, Sequence: call.sequence},
		previousEpoch:    c.previousEpoch.Load(),
		waitMilliseconds: uint64((call.wait + time.Millisecond - 1).Milliseconds()),
		known:            call.known,
	}.String())
	call.ack.writeTo(header)
	if !useFrames {
		return header, call.report.text
	}
	header.Set("Content-Type", "application/octet-stream")
	if stored.hasToken {
		header.Set(headerBase, stored.token.String())
	}
	switch {
	case stored.isRepeatedBy(call):
		header.Del("Content-Type")
		header.Del(headerFailure) // the token covers the stored reason
		return header, nil
	case call.report.err != nil:
		return header, append([]byte{frameError}, call.report.reason...)
	case stored.hasToken:
		return header, encodeDeltaFrame(stored.token.appendBase(nil, stored.report.content), call.report.content)
	}
	return header, encodeDeltaFrame(nil, call.report.content)
}

func decodeReply(reply httpReply, ack Ack, outcome *syncResult, token *baseToken) (result exchangeResult, err error) {
	if text := reply.header.Get(headerRevision); text != "" {
		if result.Revision, err = strconv.ParseUint(text, 10, 64); err != nil {
			return result, fmt.Errorf("the header %s is not a revision number", headerRevision)
		}
		result.digest = reply.header.Get(headerDigest)
	}
	if text := reply.header.Get(headerResult); text != "" {
		if result.isExtended, err = true, outcome.parse(text); err == nil && outcome.code == resultStored {
			err = token.parse(reply.header.Get(headerBase))
		}
		if err != nil || reply.status == http.StatusNoContent {
			return result, err
		}
	}
	err = types.Unmarshal(reply.body, &result.Desire)
	// Under a revision that is still to be applied, {} is the desire itself.
	if len(result.Desire) == 0 && !result.isExtended && (result.Revision == 0 || ack.confirmsRevision(result.Reply)) {
		result.Desire = nil
	}
	result.desireText, result.id = reply.body, identifyDesire(result.Reply, reply.body)
	return result, err
}

// identifyDesire uses the text of a desire from Baetyl's server, which sends no digest.
func identifyDesire(reply Reply, text []byte) desireID {
	checksum, err := strconv.ParseUint(reply.digest, 16, 64)
	if err != nil {
		checksum = uint64(crc32.ChecksumIEEE(text))
	}
	return desireID{reply.Revision, checksum}
}
