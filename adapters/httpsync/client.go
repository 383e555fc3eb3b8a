package httpsync

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/fleetspec/fleetspec/internal/jsonvalue"
	"github.com/fleetspec/fleetspec/types"
)

// DefaultTimeout limits one attempt at one address.
const DefaultTimeout = 30 * time.Second

// ClientConfig sets up a [Client]. Only Addresses is required.
type ClientConfig struct {
	// Addresses are base URLs, such as https://sync.example.com:9005. An entry may
	// hold several, with commas between them.
	Addresses []string
	// TLS holds the node's certificate and its trusted CAs.
	TLS *tls.Config
	// HTTPClient is an alternative to TLS. It is copied, and follows no redirects.
	HTTPClient *http.Client
	// AllowHTTP permits http addresses, over which secrets are sent unencrypted.
	AllowHTTP bool
	// Header is added to every request. The header "source" is baetyl-core unless
	// it is set here.
	Header http.Header
	// Timeout limits one attempt at one address. The default is DefaultTimeout.
	Timeout time.Duration
	// MaxReplyBytes limits a reply. The default is DefaultMaxReplyBytes.
	MaxReplyBytes int
}

// Client makes a node's calls. It starts at the address that last responded, and
// fails over to the next after any failure. It is safe for concurrent use.
type Client struct {
	endpoints []*endpoint
	preferred atomic.Int64 // an index of endpoints
	http      http.Client
	header    http.Header
	timeout   time.Duration
	maxReply  int64

	epoch                   uint64 // see syncRequest
	sequence, previousEpoch atomic.Uint64
	stored                  atomic.Pointer[storedRequest]
}

type endpoint struct {
	url        *url.URL
	isExtended atomic.Bool // its last reply announced the extended protocol
	hasReplied atomic.Bool
}

// NewClient checks the configuration. It makes no connection.
func NewClient(config ClientConfig) (*Client, error) {
	addresses, err := parseAddresses(config.Addresses, config.AllowHTTP)
	if err != nil {
		return nil, err
	}
	c := &Client{
		epoch:    1 + rand.Uint64N(1<<53-1), // exact in any JSON reader
		header:   http.Header{},
		timeout:  positiveOr(config.Timeout, DefaultTimeout),
		maxReply: min(int64(positiveOr(config.MaxReplyBytes, DefaultMaxReplyBytes)), math.MaxInt64-1),
	}
	c.stored.Store(new(storedRequest))
	for _, address := range addresses {
		c.endpoints = append(c.endpoints, &endpoint{url: address})
	}
	switch {
	case config.HTTPClient == nil:
		c.http.Transport = &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: config.TLS.Clone(), IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: c.timeout,
			// An HTTP/2 connection outlives a timed-out request, so only a ping detects that it is lost.
			ForceAttemptHTTP2: true, HTTP2: &http.HTTP2Config{SendPingTimeout: DefaultMaxWait + 5*time.Second},
		}
	case config.TLS != nil:
		return nil, errors.New("set either TLS or HTTPClient, not both")
	default:
		c.http = *config.HTTPClient
	}
	// A redirect would send the certificate and the report to an unconfigured address.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for name, values := range config.Header {
		for _, value := range values {
			c.header.Add(name, value)
		}
	}
	c.header.Set(headerSource, cmp.Or(c.header.Get(headerSource), types.BaetylCore))
	c.header.Set("Content-Type", "application/json")
	return c, nil
}

// parseAddresses quotes no address in its errors, since one may hold a password.
func parseAddresses(entries []string, allowHTTP bool) (addresses []*url.URL, _ error) {
	if len(entries) == 0 {
		return nil, errors.New("at least one address is required")
	}
	for text := range strings.SplitSeq(strings.Join(entries, ","), ",") {
		address, err := url.Parse(strings.TrimSpace(text))
		switch n := len(addresses) + 1; {
		case err != nil || address.Hostname() == "" || address.User != nil || address.RawQuery != "" || address.Fragment != "":
			return nil, fmt.Errorf("address %d must have the form https://HOST[:PORT][/PATH]", n)
		case address.Scheme != "https" && (address.Scheme != "http" || !allowHTTP):
			return nil, fmt.Errorf("address %d must use https, or http with AllowHTTP", n)
		}
		addresses = append(addresses, address)
	}
	return addresses, nil
}

// CloseIdleConnections closes the connections that are kept for later calls.
func (c *Client) CloseIdleConnections() { c.http.CloseIdleConnections() }

// Desire fetches resources, in the order asked for. If one is missing, all fail.
func (c *Client) Desire(ctx context.Context, infos ...types.ResourceInfo) ([]types.ResourceValue, error) {
	if len(infos) == 0 {
		return nil, nil
	}
	body, err := jsonvalue.Marshal(types.DesireRequest{Infos: infos})
	if err != nil {
		return nil, fmt.Errorf("the request: %w", err)
	}
	return callWithFailover(ctx, c, DesirePath, func(_ *endpoint, address string) ([]types.ResourceValue, error) {
		reply, err := c.post(ctx, address, c.newHeader(types.MessageDesire), body, 0)
		if err != nil {
			return nil, err
		}
		var response types.DesireResponse
		if err := types.Unmarshal(reply.body, &response); err != nil {
			return nil, fmt.Errorf("the reply: %w", err)
		}
		if len(response.Values) != len(infos) {
			return nil, fmt.Errorf("the reply: %d values for %d resources", len(response.Values), len(infos))
		}
		return response.Values, nil
	})
}

func (c *Client) newHeader(kind types.MessageKind) http.Header {
	header := c.header.Clone()
	header.Set(headerKind, string(kind))
	return header
}

// callWithFailover tries each address once. Both calls are safe to repeat.
func callWithFailover[Result any](ctx context.Context, c *Client, path string, call func(server *endpoint, address string) (Result, error)) (zero Result, _ error) {
	var errs []error
	first := int(c.preferred.Load())
	for n := range c.endpoints {
		i := (first + n) % len(c.endpoints)
		address := c.endpoints[i].url.JoinPath(path).String()
		result, err := call(c.endpoints[i], address)
		if err == nil {
			c.preferred.Store(int64(i))
			return result, nil
		}
		if errs = append(errs, fmt.Errorf("%s: %w", address, err)); ctx.Err() != nil {
			// The next call must not spend its whole deadline on this address too.
			c.preferred.Store(int64((i + 1) % len(c.endpoints)))
			break
		}
	}
	return zero, errors.Join(errs...)
}

type httpReply struct {
	status int
	header http.Header
	body   []byte
}

// post adds wait, for which the server may hold the request, to the timeout.
func (c *Client) post(ctx context.Context, address string, header http.Header, body []byte, wait time.Duration) (httpReply, error) {
	ctx, cancel := context.WithTimeout(ctx, max(c.timeout, c.timeout+wait)) // the sum may overflow
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return httpReply{}, err
	}
	if request.Header = header; len(body) > maxChunkBytes {
		request.Body = io.NopCloser(chunkReader{bytes.NewReader(body)})
	}
	response, err := c.http.Do(request)
	if err != nil {
		return httpReply{}, cmp.Or(errors.Unwrap(err), err) // without the address, which callWithFailover adds
	}
	defer func() { _ = response.Body.Close() }()
	reply := httpReply{status: response.StatusCode, header: response.Header}
	// Baetyl's agent treats the same range as success.
	if reply.status < http.StatusOK || reply.status > http.StatusAlreadyReported {
		return reply, readError(response)
	}
	reply.body, err = io.ReadAll(io.LimitReader(response.Body, c.maxReply+1))
	if err == nil && int64(len(reply.body)) > c.maxReply {
		err = fmt.Errorf("the reply is over the limit of %d bytes", c.maxReply)
	}
	return reply, err
}

// maxChunkBytes limits one HTTP/2 frame or TLS record of a request. A server keeps
// buffers of the largest size that it has received for as long as the connection lasts.
const maxChunkBytes = 1024

type chunkReader struct{ body *bytes.Reader }

func (r chunkReader) Read(p []byte) (int, error) { return r.body.Read(p[:min(len(p), maxChunkBytes)]) }

// limitWait keeps a held request within the timeouts of ClientConfig.HTTPClient.
func (c *Client) limitWait(wait time.Duration) time.Duration {
	wait = min(wait, maxHoldTime, positiveOr(c.http.Timeout/2, wait))
	if transport, ok := c.http.Transport.(*http.Transport); ok {
		wait = min(wait, positiveOr(transport.ResponseHeaderTimeout/2, wait))
	}
	return wait
}

func readError(response *http.Response) *Error {
	const limit = 64 << 10
	statusErr := &Error{Status: response.StatusCode}
	body, err := io.ReadAll(io.LimitReader(response.Body, limit))
	if err != nil || types.Unmarshal(body, statusErr) != nil || statusErr.Code+statusErr.Message == "" {
		statusErr.Message = "the response body is not a protocol error"
	}
	return statusErr
}
