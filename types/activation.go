package types

import "time"

// ActiveRequest registers a new machine as a node.
type ActiveRequest struct {
	BatchName        string            `json:"batchName,omitempty" yaml:"batchName,omitempty"`               // the provisioning batch
	Namespace        string            `json:"namespace,omitempty" yaml:"namespace,omitempty"`               // the tenant
	FingerprintValue string            `json:"fingerprintValue,omitempty" yaml:"fingerprintValue,omitempty"` // identifies the machine, such as a serial number
	SecurityType     string            `json:"securityType,omitempty" yaml:"securityType,omitempty"`         // how SecurityValue is checked
	SecurityValue    SecretString      `json:"securityValue,omitempty" yaml:"securityValue,omitempty"`       // the batch's token
	Mode             string            `json:"mode,omitempty" yaml:"mode,omitempty" default:"kube"`          // NodeModeKube or NodeModeNative
	PenetrateData    SecretMap[string] `json:"penetrateData,omitempty" yaml:"penetrateData,omitempty"`       // forwarded to the server's callback
}

// ActiveResponse holds the name and certificates of an activated node.
type ActiveResponse struct {
	NodeName    string      `json:"nodeName,omitempty" yaml:"nodeName,omitempty"`
	Namespace   string      `json:"namespace,omitempty" yaml:"namespace,omitempty"`
	Certificate Certificate `json:"certificate" yaml:"certificate,omitempty"` // for syncing; its fields hold PEM text, not paths
	MqttCert    Certificate `json:"mqttCert" yaml:"mqttCert,omitempty"`       // for the MQTT link
}

// Certificate holds TLS settings. CA, Key and Cert are paths in a configuration
// file and PEM text in an ActiveResponse.
type Certificate struct {
	CA                 string         `json:"ca" yaml:"ca"`                                 // the trusted CA certificates
	Key                SecretString   `json:"key" yaml:"key"`                               // the private key
	Cert               string         `json:"cert" yaml:"cert"`                             // the certificate for Key
	Name               string         `json:"name" yaml:"name"`                             // the expected server name
	Passphrase         SecretString   `json:"passphrase" yaml:"passphrase"`                 // decrypts Key
	InsecureSkipVerify bool           `json:"insecureSkipVerify" yaml:"insecureSkipVerify"` // skip verification of the server certificate
	ClientAuthType     ClientAuthType `json:"clientAuthType" yaml:"clientAuthType"`         // a server's client authentication policy
}

// ClientAuthType has the values of crypto/tls.ClientAuthType, and converts to
// it. It is a type of its own so that programs need not link TLS.
type ClientAuthType int

// STSRequest requests temporary credentials for an object store.
type STSRequest struct {
	STSType     string   `json:"stsType,omitempty" default:"minio"`            // the kind of store
	ExpiredTime Duration `json:"expiredTime,omitempty,omitzero" default:"12h"` // the requested lifetime; nanoseconds in JSON
}

// MessageSTSTypeMinio is the STSType of a MinIO store.
const MessageSTSTypeMinio = "minio"

// STSResponse holds temporary credentials for an object store.
type STSResponse struct {
	AK         SecretString `json:"ak"`    // access key
	SK         SecretString `json:"sk"`    // secret key
	Token      SecretString `json:"token"` // session token
	Endpoint   string       `json:"endpoint"`
	Bucket     string       `json:"bucket"`
	Namespace  string       `json:"namespace"`  // of the requesting node
	NodeName   string       `json:"nodeName"`   // of the requesting node
	Expiration time.Time    `json:"expiration"` // when the credentials expire
}
