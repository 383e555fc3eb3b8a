package main

import (
	"fmt"

	"github.com/swaggest/openapi-go/openapi31"

	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// A header is one HTTP header of the protocol. The tests compare the names with
// the source of package httpsync, and the patterns with its traffic.
type header struct {
	name, pattern, description string
}

const (
	decimalPattern = `^[0-9]+$`
	numbersSyntax  = "Base-36 numbers with dots between them, of which a reader ignores any after these: "
)

func newNumbersPattern(count int) string {
	return fmt.Sprintf(`^[0-9A-Za-z]+(\.[0-9A-Za-z]+){%d,}$`, count-1)
}

func newKindHeader(kind types.MessageKind) header {
	return header{"Kind", "^" + string(kind) + "$", "The kind of message. Any other kind, such as that of a device message, gets 400."}
}

var (
	sourceHeader = header{"Source", "", "The program that calls: " + types.BaetylCore + " or " + types.BaetylInit +
		". Reports from " + types.BaetylInit + " are whole and unordered."}
	platformHeader = header{"X-Baetyl-Platform", "", "The platform of an agent in native mode, which the server's resource lookup receives."}
	ackHeader      = header{"Fleetspec-Ack", decimalPattern, "The desired revision that the node last tried to apply, or 0 for none. " +
		"Without it the caller is treated as Baetyl's agent, and the other Fleetspec headers are ignored."}
	failureHeader = header{"Fleetspec-Failure", `^([^%]|%[0-9A-Fa-f]{2})*$`, fmt.Sprintf(
		"Why applying the acknowledged revision failed: at most %d bytes of UTF-8, percent-encoded.", shadow.MaxFailureBytes)}
	digestHeader = header{"Fleetspec-Digest", `^[0-9a-f]+$`, "A checksum of the desire, in hexadecimal. The node echoes it with " +
		"its acknowledgement, which then does not count for a shadow that was deleted and recreated."}
	syncHeader = header{"Fleetspec-Sync", newNumbersPattern(6), "Offers ordering, deltas and held requests. " + numbersSyntax +
		"the client's random epoch, the sequence number, the stored epoch that this one replaces, the milliseconds to hold " +
		"the request, and the revision and digest of a desire not to send again."}
	baseHeader = header{"Fleetspec-Base", newNumbersPattern(4), "Identifies a stored report; the node echoes it with a delta or an empty body. " +
		numbersSyntax + "the report's revision and checksum, and the sizes of the prefix and suffix that it shares with the sent one."}
	revisionHeader = header{"Fleetspec-Revision", decimalPattern, "The desired revision."}
	resultHeader   = header{"Fleetspec-Result", newNumbersPattern(3), "Answers Fleetspec-Sync. " + numbersSyntax +
		"the result (0 stored, 1 out of order, 2 base missing), then the stored epoch and sequence number for result 1, or zeros. " +
		"With an error status nothing was stored."}
	allowHeader = header{"Allow", "^POST$", "The only method."}
)

func (h header) getSchema() map[string]any {
	if h.pattern == "" {
		return map[string]any{"type": "string"}
	}
	return map[string]any{"type": "string", "pattern": h.pattern}
}

func toParameters(headers ...header) (parameters []openapi31.ParameterOrReference) {
	for _, h := range headers {
		parameters = append(parameters, openapi31.ParameterOrReference{Parameter: &openapi31.Parameter{
			Name: h.name, In: openapi31.ParameterInHeader, Description: &h.description, Schema: h.getSchema(),
		}})
	}
	return parameters
}

func toResponseHeaders(headers []header) map[string]openapi31.HeaderOrReference {
	byName := map[string]openapi31.HeaderOrReference{}
	for _, h := range headers {
		byName[h.name] = openapi31.HeaderOrReference{Header: &openapi31.Header{Description: &h.description, Schema: h.getSchema()}}
	}
	return byName
}
