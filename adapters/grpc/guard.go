package fleetgrpc

import (
	"cmp"
	"context"
	"slices"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/fleetspec/fleetspec/types/cluster/host"
)

// DefaultMaxSkew is the maximum difference between a token's time and the server's clock.
const DefaultMaxSkew = 600 * time.Second

// A Guard decides which calls a server accepts. The zero Guard rejects all of
// them. Its functions are called concurrently; do not change it while serving.
type Guard struct {
	// Keys returns a host's secret key, or "" for an unknown host. An error
	// ends the call with code Unavailable, and its text is not sent.
	Keys func(ctx context.Context, hostID string) (string, error)
	// JoinKey returns this host's own key, which a HostJoin request must carry
	// instead of a token. Nil or "" rejects every join: return "" once joined.
	JoinKey func(ctx context.Context) (string, error)
	// Enroll reports whether a host that Keys does not know may call HostConfig.
	// Its token has been checked against the key in its own request, which
	// does not authenticate it. Nil rejects every unknown host.
	Enroll func(ctx context.Context, req *host.ConfigRequest) bool
	// Exempt lists full method names, such as "/grpc.health.v1.Health/Check",
	// that anyone may call. They still need TLS.
	Exempt []string
	// Plaintext accepts calls without TLS, whose keys and tokens anyone on the
	// network can read and reuse.
	Plaintext bool
	// MaxSkew replaces [DefaultMaxSkew] if it is not zero.
	MaxSkew time.Duration
	// Now replaces time.Now.
	Now func() time.Time
}

// errInvalidToken is the same for an unknown host and a wrong key.
var errInvalidToken = newUnauthenticatedError("unknown host or wrong token")

// A call is the authentication state of one RPC.
type call struct {
	guard         *Guard
	method        string
	token         token
	joinKey       string // the key that a HostJoin request must carry
	authenticated bool   // the token matches a stored key
	authorized    bool   // all checks have passed
}

type callKey struct{}

// Caller returns the id of the host whose stored key signed the call. It is
// false for HostJoin, for an exempt method and for a host that is enrolling.
func Caller(ctx context.Context) (hostID string, ok bool) {
	if c, _ := ctx.Value(callKey{}).(*call); c != nil && c.authenticated {
		return c.token.host, true
	}
	return "", false
}

// Unary is a [grpc.UnaryServerInterceptor] that checks the calls of any service.
func (g *Guard) Unary(ctx context.Context, req any, info *grpc.UnaryServerInfo, next grpc.UnaryHandler) (any, error) {
	ctx, c, err := g.authenticate(ctx, info.FullMethod)
	if err == nil {
		err = c.authorize(ctx, req)
	}
	if err != nil {
		return nil, err
	}
	return next(ctx, req)
}

// Stream is a [grpc.StreamServerInterceptor] that checks a stream as it opens.
func (g *Guard) Stream(srv any, stream grpc.ServerStream, info *grpc.StreamServerInfo, next grpc.StreamHandler) error {
	ctx, c, err := g.authenticate(stream.Context(), info.FullMethod)
	if err == nil {
		err = c.authorize(ctx, nil)
	}
	if err != nil {
		return err
	}
	return next(srv, guardedStream{stream, ctx})
}

type guardedStream struct {
	grpc.ServerStream
	ctx context.Context
}

func (s guardedStream) Context() context.Context { return s.ctx }

// authenticate makes the checks that need no request, once for each call.
func (g *Guard) authenticate(ctx context.Context, method string) (context.Context, *call, error) {
	if g == nil {
		g = new(Guard)
	}
	if c, _ := ctx.Value(callKey{}).(*call); c != nil && c.guard == g && c.method == method {
		return ctx, c, nil
	}
	if !g.Plaintext && !isEncrypted(ctx) {
		return nil, nil, newUnauthenticatedError("TLS is required")
	}
	c := &call{guard: g, method: method, authorized: slices.Contains(g.Exempt, method)}
	if !c.authorized {
		check := c.checkToken
		if method == MethodHostJoin {
			check = c.loadJoinKey
		}
		if err := check(ctx); err != nil {
			return nil, nil, err
		}
	}
	return context.WithValue(ctx, callKey{}, c), c, nil
}

func isEncrypted(ctx context.Context) bool {
	p, ok := peer.FromContext(ctx)
	if !ok {
		return false
	}
	// credentials.CheckSecurityLevel would pass a transport that states no level.
	info, ok := p.AuthInfo.(interface {
		GetCommonAuthInfo() credentials.CommonAuthInfo
	})
	return ok && info.GetCommonAuthInfo().SecurityLevel == credentials.PrivacyAndIntegrity
}

func (c *call) checkToken(ctx context.Context) (err error) {
	g := c.guard
	if c.token, err = readToken(ctx, readClock(g.Now), cmp.Or(g.MaxSkew, DefaultMaxSkew)); err != nil {
		return err
	}
	var key string
	if g.Keys != nil {
		if key, err = g.Keys(ctx, c.token.host); err != nil {
			return errKeyStore
		}
	}
	c.authenticated = c.token.isSignedWith(key)
	enrolling := key == "" && c.method == MethodHostConfig && g.Enroll != nil
	if !c.authenticated && !enrolling {
		return errInvalidToken
	}
	return nil
}

var errKeyStore = status.Error(codes.Unavailable, "the server cannot read its keys")

// authorize makes the checks that need the request, once for each call.
func (c *call) authorize(ctx context.Context, req any) (err error) {
	if c.authorized {
		return nil
	}
	switch req := req.(type) {
	case *host.JoinRequest:
		err = c.checkSecretKey(string(req.SecretKey))
	case *host.ConfigRequest:
		err = c.checkConfig(ctx, req)
	case *host.Host:
		var id string
		if req.Meta != nil {
			id = req.Meta.ID
		}
		err = c.checkHost("meta.id", id)
	default:
		if !c.authenticated {
			err = errInvalidToken
		} else if c.method == MethodHostConfig || c.method == MethodHostStatusSync {
			err = status.Error(codes.Internal, "the guard cannot read this request's host id: register the service with RegisterZoneMaster")
		}
	}
	c.authorized = err == nil
	return err
}

func (c *call) checkHost(field, id string) error {
	if id != c.token.host {
		return status.Error(codes.PermissionDenied, field+": not the host that the token names")
	}
	return nil
}

// errInvalidJoinKey is the same for a wrong key and a host that has joined.
var errInvalidJoinKey = newUnauthenticatedError("secret_key: wrong key, or this host accepts no join")

func (c *call) loadJoinKey(ctx context.Context) (err error) {
	if c.guard.JoinKey != nil {
		if c.joinKey, err = c.guard.JoinKey(ctx); err != nil {
			return errKeyStore
		}
	}
	if c.joinKey == "" {
		return errInvalidJoinKey
	}
	return nil
}

// secretKeyTag is the tag of secret_key in both JoinRequest and ConfigRequest.
const secretKeyTag = 6<<3 | uint64(protowire.BytesType)

// checkEncodedRequest reads only secret_key from the request of a caller that no stored key has authenticated.
func (c *call) checkEncodedRequest(data []byte) error {
	if c.authenticated || c.authorized {
		return nil
	}
	var key []byte
	for len(data) > 0 {
		tag, length, size := parseField(data)
		if size < 0 {
			return c.checkSecretKey("")
		}
		if tag == secretKeyTag {
			key = data[size-int(length) : size]
		}
		data = data[size:]
	}
	return c.checkSecretKey(string(key))
}

// checkSecretKey checks the key in a request to join or to enroll. An empty key fails.
func (c *call) checkSecretKey(key string) error {
	switch {
	case c.method == MethodHostJoin && !equalConstantTime(key, c.joinKey):
		return errInvalidJoinKey
	case c.method != MethodHostJoin && !c.token.isSignedWith(key):
		return errInvalidToken
	}
	return nil
}

func (c *call) checkConfig(ctx context.Context, req *host.ConfigRequest) error {
	if !c.authenticated && c.checkSecretKey(string(req.SecretKey)) != nil {
		return errInvalidToken
	}
	if err := c.checkHost("id", req.ID); err != nil {
		return err
	}
	if !c.authenticated && !c.guard.Enroll(ctx, req) {
		return status.Error(codes.PermissionDenied, "this host may not enroll")
	}
	return nil
}

func readClock(clock func() time.Time) time.Time {
	if clock == nil {
		return time.Now()
	}
	return clock()
}
