package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

// A certificate's common name gives its role. An identity file, NAME.pem, holds
// the certificate, that of the authority, and the private key.
const (
	authorityName  = "ca"
	serverName     = "server"
	nodePrefix     = "node."
	operatorPrefix = "operator."
	monitorPrefix  = "monitor."
)

var identityPattern = regexp.MustCompile(`^(server|(node|operator|monitor)\.[a-zA-Z0-9][a-zA-Z0-9._-]{0,54})$`)

func getIdentityPath(directory, name string) string { return filepath.Join(directory, name+".pem") }

// createIdentities writes an identity file for each name, and the authority's if
// there is none. The server's certificate is valid for hosts. It replaces no file.
func createIdentities(directory string, names, hosts []string) error {
	for _, name := range names {
		if !identityPattern.MatchString(name) {
			return fmt.Errorf("the identity %q must be server, node.NAME, operator.NAME or monitor.NAME, where NAME is up to 55 letters, digits, '.', '_' or '-'", name)
		}
		if _, err := os.Lstat(getIdentityPath(directory, name)); err == nil {
			return fmt.Errorf("%s: %w", getIdentityPath(directory, name), fs.ErrExist)
		}
	}
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return err
	}
	authority, err := readIdentity(getIdentityPath(directory, authorityName))
	if errors.Is(err, fs.ErrNotExist) {
		authority, err = issueCertificate(directory, newTemplate(authorityName, nil), nil)
	}
	if err != nil {
		return err
	}
	for _, name := range names {
		if _, err := issueCertificate(directory, newTemplate(name, hosts), &authority); err != nil {
			return err
		}
	}
	return nil
}

// newTemplate gives each certificate one usage, so that a node cannot act as the server.
func newTemplate(name string, hosts []string) *x509.Certificate {
	now := time.Now()
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: name},
		NotBefore: now.Add(-24 * time.Hour), // tolerates clock skew
		NotAfter:  now.AddDate(2, 0, 0),
		KeyUsage:  x509.KeyUsageDigitalSignature,
	}
	switch name {
	case authorityName:
		template.IsCA, template.BasicConstraintsValid = true, true
		template.KeyUsage, template.NotAfter = x509.KeyUsageCertSign, now.AddDate(10, 0, 0)
	case serverName:
		template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
		for _, host := range hosts {
			if ip := net.ParseIP(host); ip != nil {
				template.IPAddresses = append(template.IPAddresses, ip)
			} else {
				template.DNSNames = append(template.DNSNames, host)
			}
		}
	default:
		template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}
	}
	return template
}

// issueCertificate writes a new identity file. With a nil authority it is self-signed.
func issueCertificate(directory string, template *x509.Certificate, authority *tls.Certificate) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	if authority == nil {
		authority = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	certificateDER, certificateErr := x509.CreateCertificate(rand.Reader, template, authority.Leaf, key.Public(), authority.PrivateKey)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(certificateErr, keyErr); err != nil {
		return tls.Certificate{}, err
	}
	var data []byte
	for _, der := range append([][]byte{certificateDER}, authority.Certificate...) {
		data = append(data, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})...)
	}
	data = append(data, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})...)
	file, err := os.OpenFile(getIdentityPath(directory, template.Subject.CommonName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return tls.Certificate{}, err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(data, data)
}

func readIdentity(path string) (tls.Certificate, error) {
	identity, err := tls.LoadX509KeyPair(path, path)
	if err != nil {
		err = fmt.Errorf("reading the identity file %q: %w", path, err)
	}
	return identity, err
}

// loadTLSConfig returns the configuration for either end of a connection. It trusts
// only the authority in the identity file.
func loadTLSConfig(path string) (*tls.Config, error) {
	if path == "" {
		return nil, errors.New("-identity is required; the command certs creates identity files")
	}
	identity, err := readIdentity(path)
	if err != nil {
		return nil, err
	}
	authority, err := x509.ParseCertificate(identity.Certificate[len(identity.Certificate)-1])
	if err != nil || !authority.IsCA {
		return nil, fmt.Errorf("the last certificate in the identity file %q must be that of the authority", path)
	}
	pool := x509.NewCertPool()
	pool.AddCert(authority)
	return &tls.Config{
		Certificates: []tls.Certificate{identity},
		RootCAs:      pool,
		ClientCAs:    pool,
		ClientAuth:   tls.RequireAndVerifyClientCert,
		MinVersion:   tls.VersionTLS13,
	}, nil
}
