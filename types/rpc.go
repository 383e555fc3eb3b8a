package types

// RPCRequest instructs the agent to make an HTTP call to an application on its node.
type RPCRequest struct {
	App    SecretURL         `json:"app"`                       // the application or address to call
	Method string            `json:"method"`                    // the HTTP method
	System bool              `json:"system,omitempty,omitzero"` // App is a system application
	Params SecretURL         `json:"params,omitempty"`          // the path and query
	Header SecretMap[string] `json:"header,omitempty"`
	Body   any               `json:"body,omitempty"` // sent as JSON
}

// RPCResponse is the application's response to an RPCRequest.
type RPCResponse struct {
	StatusCode int                 `json:"statusCode"`
	Header     SecretMap[[]string] `json:"header,omitempty"`
	Body       []byte              `json:"body,omitempty"` // base64 in JSON
}

// RPCMqttMessage instructs the agent to publish to the node's MQTT broker.
type RPCMqttMessage struct {
	QoS     uint32 `json:"qos,omitempty,omitzero" rules:"max=2"` // MQTT's quality of service
	Topic   string `json:"topic,omitempty"`
	Content any    `json:"content,omitempty"` // the payload
}
