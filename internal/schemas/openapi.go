package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/swaggest/openapi-go/openapi31"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

const (
	componentPrefix = "#/components/schemas/"
	jsonMediaType   = "application/json"
	frameMediaType  = "application/octet-stream"
)

const frameDescription = `The whole report as JSON; ReportView lists its well-known members. After a reply with Fleetspec-Result, a request with Fleetspec-Sync may send one of these instead:

| First byte | Content |
|---|---|
| none | The report that Fleetspec-Base identifies is unchanged. The request needs no Content-Type. |
| 1 | A delta on the prefix and suffix that Fleetspec-Base gives, concatenated. Without that header the base is empty. |
| 2 | The same delta in raw DEFLATE. |
| 3 | The reason why there is no report, as 1 to %d bytes of UTF-8. |

A delta is the report's size and CRC-32C, then instructions. Each is the size of a literal, its bytes, the size of a copy from the base, and the copy's offset from the end of the previous copy. Numbers are Protocol Buffers varints, and the offset is in ZigZag encoding.`

func generateOpenAPI(comments map[string]string) ([]byte, error) {
	// The handler decodes without the rules of package validate, and ignores unknown fields.
	definitions, err := buildDefinitions(dialect{isProtocol: true}, comments, []reflect.Type{
		reflect.TypeFor[types.Report](), reflect.TypeFor[types.ReportView](), reflect.TypeFor[types.Desire](),
		reflect.TypeFor[types.DesireRequest](), reflect.TypeFor[types.DesireResponse](), reflect.TypeFor[httpsync.Error](),
		reflect.TypeFor[types.Application](), reflect.TypeFor[types.Configuration](), reflect.TypeFor[types.Secret](),
		reflect.TypeFor[types.Node](),
	})
	if err != nil {
		return nil, err
	}
	definitions["Error"].Description = "The body of a response with an error status."
	definitions["Error"].Required = []string{"code", "message", "requestId"}
	definitions["DesireRequest"].Properties.Value("infos").MaxItems = new(uint64(httpsync.MaxResources))
	definitions["ResourceInfo"].AllOf = []*schema{
		requireProperty("kind", newEnumeration(types.KindApp, types.KindApplication, types.KindConfig, types.KindConfiguration, types.KindSecret, types.KindNode)),
		requireProperty("name", &schema{Type: "string", MinLength: new(uint64(1))}),
	}
	text, err := json.Marshal(definitions)
	if err != nil {
		return nil, err
	}
	var schemas map[string]map[string]any
	if err := json.Unmarshal(bytes.ReplaceAll(text, []byte(definitionPrefix), []byte(componentPrefix)), &schemas); err != nil {
		return nil, err
	}
	const securityScheme = "nodeCertificate"
	return encodeFile(openapi31.Spec{
		Openapi: "3.1.0",
		Info:    openapi31.Info{Title: "fleetspec sync protocol", Version: "1", Description: new(generatedNotice)},
		Paths: &openapi31.Paths{MapOfPathItemValues: map[string]openapi31.PathItem{
			httpsync.ReportPath: {Post: newReportOperation()},
			httpsync.DesirePath: {Post: newDesireOperation()},
		}},
		Security: []map[string][]string{{securityScheme: {}}},
		Components: &openapi31.Components{Schemas: schemas, SecuritySchemes: map[string]openapi31.SecuritySchemeOrReference{
			securityScheme: {SecurityScheme: &openapi31.SecurityScheme{
				MutualTLS:   &openapi31.MutualTLS{},
				Description: new("The common name of the client certificate, NAMESPACE.NAME, identifies the node."),
			}},
		}},
	})
}

func newReportOperation() *openapi31.Operation {
	successHeaders := []header{revisionHeader, digestHeader, resultHeader, baseHeader}
	responses := newErrorResponses(resultHeader)
	responses.MapOfResponseOrReferenceValues["200"] = newResponse(
		"The whole desire, if the node has not applied its revision or the report differs. Without Fleetspec-Sync, {} otherwise.",
		newJSONContent[types.Desire](), successHeaders...)
	responses.MapOfResponseOrReferenceValues["204"] = newResponse(
		"There is no desire to send, or the base is missing. Only a request with Fleetspec-Sync gets this status.", nil, successHeaders...)
	content := newJSONContent[types.Report]()
	content[frameMediaType] = openapi31.MediaType{}
	return &openapi31.Operation{
		ID:          new("sendReport"),
		Summary:     new("Report a node's state and receive its desire"),
		Description: new("The server can hold the request until the desire changes; see Fleetspec-Sync."),
		Parameters:  toParameters(newKindHeader(types.MessageReport), sourceHeader, ackHeader, failureHeader, digestHeader, syncHeader, baseHeader),
		RequestBody: &openapi31.RequestBodyOrReference{RequestBody: &openapi31.RequestBody{
			Description: new(fmt.Sprintf(frameDescription, shadow.MaxFailureBytes)), Content: content,
		}},
		Responses: responses,
	}
}

func newDesireOperation() *openapi31.Operation {
	responses := newErrorResponses()
	responses.MapOfResponseOrReferenceValues["200"] = newResponse("The resources, in the order of the request.", newJSONContent[types.DesireResponse]())
	return &openapi31.Operation{
		ID:          new("fetchResources"),
		Summary:     new("Fetch applications, configurations and secrets"),
		Description: new("One missing resource fails the whole call."),
		Parameters:  toParameters(newKindHeader(types.MessageDesire), sourceHeader, platformHeader),
		RequestBody: &openapi31.RequestBodyOrReference{RequestBody: &openapi31.RequestBody{
			Required: new(true), Content: newJSONContent[types.DesireRequest](),
		}},
		Responses: responses,
	}
}

// newErrorResponses returns the error statuses of both calls. The headers are those that
// the call can send once it has read the request's.
func newErrorResponses(headers ...header) *openapi31.Responses {
	content := newJSONContent[httpsync.Error]()
	return &openapi31.Responses{
		MapOfResponseOrReferenceValues: map[string]openapi31.ResponseOrReference{
			"400": newResponse("ErrRequestParamInvalid: a bad body or header.", content, headers...),
			"401": newResponse("ErrRequestAccessDenied: the caller has no identity.", content),
			"404": newResponse("ErrResourceNotFound: an unknown node or resource.", content, headers...),
			"405": newResponse("ErrRequestParamInvalid: the method is not POST.", content, allowHeader),
			"413": newResponse("ErrDataTooLarge: the request or the reply is over a limit.", content, headers...),
			"500": newResponse("UnknownError: the store or the lookup failed. The server's log has the cause under requestId.", content, headers...),
		},
		Default: new(newResponse("An error that one of the server's callbacks returned.", content, headers...)),
	}
}

func newResponse(description string, content map[string]openapi31.MediaType, headers ...header) openapi31.ResponseOrReference {
	return openapi31.ResponseOrReference{Response: &openapi31.Response{Description: description, Content: content, Headers: toResponseHeaders(headers)}}
}

func newJSONContent[T any]() map[string]openapi31.MediaType {
	return map[string]openapi31.MediaType{jsonMediaType: {Schema: map[string]any{"$ref": componentPrefix + reflect.TypeFor[T]().Name()}}}
}
