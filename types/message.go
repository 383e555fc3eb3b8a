package types

// Message is the envelope for all traffic between agent and server.
type Message struct {
	Kind     MessageKind         `json:"kind" yaml:"kind"`
	Metadata NullableMap[string] `json:"meta" yaml:"meta"`
	Content  LazyValue           `json:"content" yaml:"content"`
}

// MessageKind identifies the type of a message's content.
type MessageKind string

// Kinds of message between a node and its server.
const (
	MessageReport        MessageKind = "report"    // the node's Report
	MessageDesire        MessageKind = "desire"    // a request for resources, or the response
	MessageDelta         MessageKind = "delta"     // the changes for the node to apply
	MessageKeep          MessageKind = "keepalive" // keeps an idle link open
	MessageCMD           MessageKind = "cmd"       // a command, named in the metadata
	MessageData          MessageKind = "data"      // bytes of a running command's stream
	MessageError         MessageKind = "error"     // the failure of an earlier message
	MessageResponse      MessageKind = "response"  // the response to an earlier message
	MessageEvent         MessageKind = "event"     // a one-time notification
	MessageNodeProps     MessageKind = "nodeProps" // the node's free-form properties
	MessageWebsocketRead MessageKind = "wsReadMsg" // data read from a WebSocket link
	MessageMC            MessageKind = "mc"        // a query about applications; see MessageMCAppList
	MessageSTS           MessageKind = "sts"       // a request for temporary storage credentials
)

// Kinds of message about the devices attached to a node.
const (
	MessageDevices               MessageKind = "devices"
	MessageDeviceEvent           MessageKind = "deviceEvent"
	MessageDeviceReport          MessageKind = "deviceReport"
	MessageDeviceDesire          MessageKind = "deviceDesire"
	MessageDeviceDelta           MessageKind = "deviceDelta"
	MessageDeviceProps           MessageKind = "deviceProps"
	MessageMultipleDeviceDesire  MessageKind = "multipleDeviceDesire"
	MessageDevicePropertyGet     MessageKind = "thing.property.get"
	MessageDeviceEventReport     MessageKind = "thing.event.post"
	MessageDeviceLifecycleReport MessageKind = "thing.lifecycle.post"
)

// Commands that the metadata of a MessageCMD can name.
const (
	MessageCommandConnect         = "connect"
	MessageCommandDisconnect      = "disconnect"
	MessageCommandLogs            = "logs"
	MessageCommandDescribe        = "describe"
	MessageCommandNodeLabel       = "nodeLabel"
	MessageCommandMultiNodeLabels = "multiNodeLabels"
	MessageRPC                    = "rpc"
	MessageRPCMqtt                = "rpcMqtt"
	MessageAgent                  = "agent"
)

// Queries of a MessageMC.
const (
	MessageMCAppList = "mcAppList"
	MessageMCAppInfo = "mcAppInfo"
)
