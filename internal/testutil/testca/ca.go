// Package testca issues certificates for tests of mutual TLS on loopback.
package testca

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

// CA is an authority that lasts for one test.
type CA struct {
	t     testing.TB
	root  tls.Certificate
	roots *x509.CertPool
}

// New returns an authority with a key of its own.
func New(t testing.TB) *CA {
	ca := &CA{t: t, roots: x509.NewCertPool()}
	ca.root = ca.issueCertificate("root")
	ca.roots.AddCert(ca.root.Leaf)
	return ca
}

func (ca *CA) issueCertificate(commonName string) tls.Certificate {
	requireNoError := func(err error) {
		if err != nil {
			ca.t.Fatal(err)
		}
	}
	public, key, err := ed25519.GenerateKey(rand.Reader)
	requireNoError(err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: commonName}, IPAddresses: []net.IP{{127, 0, 0, 1}},
		NotAfter: time.Now().Add(time.Hour), BasicConstraintsValid: true, IsCA: ca.root.Leaf == nil,
	}
	parent := ca.root
	if template.IsCA {
		parent = tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, parent.Leaf, public, parent.PrivateKey)
	requireNoError(err)
	leaf, err := x509.ParseCertificate(der)
	requireNoError(err)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

// Client trusts the authority, and has a certificate unless commonName is empty.
func (ca *CA) Client(commonName string) *tls.Config {
	config := &tls.Config{RootCAs: ca.roots}
	if commonName != "" {
		config.Certificates = []tls.Certificate{ca.issueCertificate(commonName)}
	}
	return config
}

// Serve starts a server that ends with the test, and returns its URL.
func (ca *CA) Serve(handler http.Handler, auth tls.ClientAuthType) string {
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{ca.issueCertificate("server")}, ClientCAs: ca.roots, ClientAuth: auth}
	server.StartTLS()
	ca.t.Cleanup(server.Close)
	return server.URL
}
