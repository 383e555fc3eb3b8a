package httpsync

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// Node is the identity of an agent. Its namespace holds no dot.
type Node struct{ Namespace, Name string }

// ParseNode reads a common name, NAMESPACE.NAME, which splits at the first dot.
func ParseNode(commonName string) (Node, error) {
	namespace, name, _ := strings.Cut(commonName, ".")
	node := Node{namespace, name}
	if err := node.validate(); err != nil {
		return Node{}, err
	}
	return node, nil
}

// Key returns the node's common name, which is also the key of its shadow.
func (n Node) Key() string { return n.Namespace + "." + n.Name }

func (n Node) validate() error {
	if n.Namespace == "" || n.Name == "" || strings.Contains(n.Namespace, ".") || shadow.CheckKey(n.Key()) != nil {
		return errors.New("the common name must be NAMESPACE.NAME")
	}
	return nil
}

// FromCertificate identifies a node by the common name of its client certificate.
// A certificate that the server has not verified counts as none.
func FromCertificate(r *http.Request) (Node, error) {
	if r.TLS == nil || len(r.TLS.VerifiedChains) == 0 || len(r.TLS.VerifiedChains[0]) == 0 {
		return Node{}, errors.New("a verified client certificate is required")
	}
	return ParseNode(r.TLS.VerifiedChains[0][0].Subject.CommonName)
}

// FromHeader identifies a node by the common name in a header, which Baetyl calls
// "common-name". Whoever can set that header can be any node, so use it only
// where all requests come through a proxy that overwrites it.
func FromHeader(name string) func(*http.Request) (Node, error) {
	return func(r *http.Request) (Node, error) {
		// A second value means that the proxy added to what the client sent.
		values := r.Header.Values(name)
		if len(values) != 1 {
			return Node{}, fmt.Errorf("exactly one %s header is required", name)
		}
		return ParseNode(values[0])
	}
}
