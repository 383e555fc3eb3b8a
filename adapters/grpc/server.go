package fleetgrpc

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"path"
	"regexp"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"

	"github.com/fleetspec/fleetspec/types/cluster/host"
)

// MaxMessageSize is the limit on a message in either direction, in bytes.
const MaxMessageSize = 16 << 20

const (
	hostMemberService = "inapi.ApiHostMember"
	zoneMasterService = "inapi.ApiZoneMaster"
)

// The full method names, as used by interceptors and [Guard.Exempt].
const (
	MethodHostJoin       = "/" + hostMemberService + "/HostJoin"
	MethodHostConfig     = "/" + zoneMasterService + "/HostConfig"
	MethodHostStatusSync = "/" + zoneMasterService + "/HostStatusSync"
)

// HostMember is the service that every host offers. Calls are concurrent.
type HostMember interface {
	// HostJoin makes the host join a zone. It should succeed only once, and
	// only if the request names the host's own address.
	HostJoin(ctx context.Context, req *host.JoinRequest) (*host.Host, error)
}

// ZoneMaster is the service that a zone's masters offer. Calls are concurrent.
type ZoneMaster interface {
	// HostConfig records a host and returns its zone and cell. Where
	// [Caller] is false, it must not replace a key that is already stored.
	HostConfig(ctx context.Context, req *host.ConfigRequest) (*host.ConfigReply, error)
	// HostStatusSync receives a host's state and returns what it should run.
	HostStatusSync(ctx context.Context, req *host.Host) (*host.Assignment, error)
}

var fullMethod = regexp.MustCompile(`^/[\w.]+/\w+$`)

// NewServer returns a server with TLS, the message limits and the guard's
// interceptors, which cover every service registered on it. The TLS
// configuration must be nil if guard.Plaintext is set, and only then.
func NewServer(config *tls.Config, guard *Guard, opts ...grpc.ServerOption) (*grpc.Server, error) {
	switch {
	case guard == nil:
		return nil, errors.New("fleetgrpc: a Guard is required")
	case guard.MaxSkew < 0:
		return nil, errors.New("fleetgrpc: Guard.MaxSkew is negative")
	case guard.Plaintext && config != nil:
		return nil, errTLSAndPlaintext
	case !guard.Plaintext && !hasCertificate(config):
		return nil, errors.New("fleetgrpc: a TLS certificate is required unless Guard.Plaintext is set")
	}
	for _, method := range guard.Exempt {
		if !fullMethod.MatchString(method) {
			return nil, fmt.Errorf("fleetgrpc: Guard.Exempt: %q is not of the form /package.Service/Method", method)
		}
	}
	defaults := []grpc.ServerOption{
		grpc.MaxRecvMsgSize(MaxMessageSize), grpc.MaxSendMsgSize(MaxMessageSize),
		grpc.ChainUnaryInterceptor(guard.Unary), grpc.ChainStreamInterceptor(guard.Stream),
	}
	if config != nil {
		defaults = append(defaults, grpc.Creds(credentials.NewTLS(config)))
	}
	return grpc.NewServer(append(defaults, opts...)...), nil
}

var errTLSAndPlaintext = errors.New("fleetgrpc: both TLS and Plaintext are set")

func hasCertificate(c *tls.Config) bool {
	return c != nil && (len(c.Certificates) > 0 || c.GetCertificate != nil || c.GetConfigForClient != nil)
}

// RegisterHostMember serves impl on s. The guard checks its calls even if s has
// no interceptors.
func RegisterHostMember(s grpc.ServiceRegistrar, guard *Guard, impl HostMember) {
	registerService(s, hostMemberService, impl, newMethodDesc(guard, MethodHostJoin, impl.HostJoin))
}

// RegisterZoneMaster serves impl on s. The guard checks its calls even if s has
// no interceptors.
func RegisterZoneMaster(s grpc.ServiceRegistrar, guard *Guard, impl ZoneMaster) {
	registerService(s, zoneMasterService, impl,
		newMethodDesc(guard, MethodHostConfig, impl.HostConfig),
		newMethodDesc(guard, MethodHostStatusSync, impl.HostStatusSync))
}

func registerService[Service any](s grpc.ServiceRegistrar, name string, impl Service, methods ...grpc.MethodDesc) {
	s.RegisterService(&grpc.ServiceDesc{
		ServiceName: name, HandlerType: (*Service)(nil), Methods: methods, Metadata: "inapi/services.proto",
	}, impl)
}

// newMethodDesc describes one method. Interceptors see its plain structs.
func newMethodDesc[Req, Reply Message](guard *Guard, method string, impl func(context.Context, *Req) (*Reply, error)) grpc.MethodDesc {
	handler := func(srv any, ctx context.Context, receive func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
		// The token is checked before decoding, which can allocate many times the message's size.
		ctx, c, err := guard.authenticate(ctx, method)
		if err != nil {
			return nil, err
		}
		req := new(Req)
		received := newAdapter(req)
		received.checkRequest = c.checkEncodedRequest
		if err := receive(received); err != nil || received.refusal != nil {
			return nil, cmp.Or(received.refusal, err)
		}
		if err := c.authorize(ctx, req); err != nil {
			return nil, err
		}
		serve := func(ctx context.Context, req any) (any, error) {
			plain, err := assertMessage[Req](req)
			if err != nil {
				return nil, err
			}
			return impl(ctx, plain)
		}
		var reply any
		if intercept == nil {
			reply, err = serve(ctx, req)
		} else {
			reply, err = intercept(ctx, req, &grpc.UnaryServerInfo{Server: srv, FullMethod: method}, serve)
		}
		if err != nil {
			return nil, err
		}
		plain, err := assertMessage[Reply](reply)
		return newAdapter(plain), err
	}
	return grpc.MethodDesc{MethodName: path.Base(method), Handler: handler}
}

// assertMessage asserts the type of a message that interceptors have handled.
func assertMessage[T Message](v any) (*T, error) {
	m, ok := v.(*T)
	if !ok {
		return nil, status.Errorf(codes.Internal, "an interceptor replaced %T with %T", m, v)
	}
	return m, nil
}
