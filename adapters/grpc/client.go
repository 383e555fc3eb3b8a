package fleetgrpc

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/fleetspec/fleetspec/types/cluster"
	"github.com/fleetspec/fleetspec/types/cluster/host"
)

// Credentials sign each call as a host. They are [credentials.PerRPCCredentials],
// so they also serve a connection or a call that [Dial] did not create.
type Credentials struct {
	// HostID and Key are the caller's own. With both empty no token is sent,
	// which is enough for HostJoin.
	HostID string
	Key    cluster.SecretString
	// Plaintext allows calls without TLS.
	Plaintext bool
	// Now replaces time.Now.
	Now func() time.Time `json:"-"`
}

// RequireTransportSecurity makes gRPC refuse to call without TLS.
func (c Credentials) RequireTransportSecurity() bool { return !c.Plaintext }

// GetRequestMetadata returns a new token. HostJoin gets none: the joining
// host cannot check it, but could reuse it to impersonate the caller.
func (c Credentials) GetRequestMetadata(ctx context.Context, _ ...string) (map[string]string, error) {
	if err := c.validate(); err != nil {
		return nil, newUnauthenticatedError(err.Error())
	}
	if info, _ := credentials.RequestInfoFromContext(ctx); c.HostID == "" || info.Method == MethodHostJoin {
		return nil, nil
	}
	return newToken(c.HostID, string(c.Key), readClock(c.Now)).metadata(), nil
}

func (c Credentials) validate() error {
	switch {
	case (c.HostID == "") != (c.Key == ""):
		return errors.New("fleetgrpc: Credentials must have both HostID and Key, or neither")
	case c.HostID != "" && !isValidHostID(c.HostID):
		return errors.New("fleetgrpc: Credentials.HostID: " + hostIDRule)
	}
	return nil
}

// Dial returns a connection with TLS, the message limits and a token on each
// call. A nil configuration trusts the system's roots; it must be nil if
// creds.Plaintext is set. Like [grpc.NewClient], Dial connects on first use.
func Dial(target string, config *tls.Config, creds Credentials, opts ...grpc.DialOption) (*grpc.ClientConn, error) {
	if err := creds.validate(); err != nil {
		return nil, err
	}
	transport := credentials.NewTLS(config)
	if creds.Plaintext {
		if config != nil {
			return nil, errTLSAndPlaintext
		}
		transport = insecure.NewCredentials()
	}
	return grpc.NewClient(target, append([]grpc.DialOption{
		grpc.WithTransportCredentials(transport),
		grpc.WithPerRPCCredentials(creds),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(MaxMessageSize), grpc.MaxCallSendMsgSize(MaxMessageSize)),
	}, opts...)...)
}

// A HostMemberClient calls a [HostMember]. It is safe for concurrent use.
type HostMemberClient struct{ conn grpc.ClientConnInterface }

// NewHostMemberClient returns a client that calls over conn.
func NewHostMemberClient(conn grpc.ClientConnInterface) *HostMemberClient {
	return &HostMemberClient{conn}
}

// HostJoin tells the host to join a zone. The request carries that host's key.
func (c *HostMemberClient) HostJoin(ctx context.Context, req *host.JoinRequest, opts ...grpc.CallOption) (*host.Host, error) {
	return invoke[host.Host](ctx, c.conn, MethodHostJoin, req, opts)
}

// A ZoneMasterClient calls a [ZoneMaster]. It is safe for concurrent use.
type ZoneMasterClient struct{ conn grpc.ClientConnInterface }

// NewZoneMasterClient returns a client that calls over conn.
func NewZoneMasterClient(conn grpc.ClientConnInterface) *ZoneMasterClient {
	return &ZoneMasterClient{conn}
}

// HostConfig registers the calling host and returns its zone and cell.
func (c *ZoneMasterClient) HostConfig(ctx context.Context, req *host.ConfigRequest, opts ...grpc.CallOption) (*host.ConfigReply, error) {
	return invoke[host.ConfigReply](ctx, c.conn, MethodHostConfig, req, opts)
}

// HostStatusSync reports the calling host's state and returns what it should run.
// Without req.Spec or req.Status it sends nothing and returns code InvalidArgument:
// an inapi leader dereferences both, and empty ones would replace what it has stored.
func (c *ZoneMasterClient) HostStatusSync(ctx context.Context, req *host.Host, opts ...grpc.CallOption) (*host.Assignment, error) {
	switch {
	case req == nil || req.Spec == nil:
		return nil, status.Error(codes.InvalidArgument, "fleetgrpc: HostStatusSync: spec is required")
	case req.Status == nil:
		return nil, status.Error(codes.InvalidArgument, "fleetgrpc: HostStatusSync: status is required")
	}
	return invoke[host.Assignment](ctx, c.conn, MethodHostStatusSync, req, opts)
}

func invoke[Reply, Req Message](ctx context.Context, conn grpc.ClientConnInterface, method string, req *Req, opts []grpc.CallOption) (*Reply, error) {
	reply := newAdapter(new(Reply))
	if err := conn.Invoke(ctx, method, newAdapter(req), reply, opts...); err != nil {
		return nil, cmp.Or(reply.refusal, err)
	}
	return reply.plain, nil
}
