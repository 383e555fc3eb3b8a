package fleetgrpc

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/runtime/protoiface"
	"google.golang.org/protobuf/types/known/emptypb"
)

// A messageAdapter is a plain struct as a proto.Message, which gRPC's own codec accepts.
// To protobuf reflection it is a read-only Empty whose unknown fields are the struct's encoding.
type messageAdapter[T Message] struct {
	protoreflect.Message
	plain *T
	// checkRequest is set on a server, and can refuse a request before it is decoded.
	checkRequest func(data []byte) error
	// refusal is the status error of a message that was not decoded because of a check or a limit.
	refusal error
	// encoded passes the result of Size to Marshal, so that a message is encoded once.
	encoded atomic.Pointer[encoder]
}

var emptyMessage = (*emptypb.Empty)(nil).ProtoReflect()

func newAdapter[T Message](m *T) *messageAdapter[T] {
	if m == nil {
		m = new(T)
	}
	return &messageAdapter[T]{Message: emptyMessage, plain: m}
}

func (a *messageAdapter[T]) ProtoReflect() protoreflect.Message   { return a }
func (a *messageAdapter[T]) Interface() protoreflect.ProtoMessage { return a }
func (*messageAdapter[T]) ProtoMethods() *protoiface.Methods      { return &adapterMethods }
func (*messageAdapter[T]) IsValid() bool                          { return true }
func (a *messageAdapter[T]) Reset()                               { *a.plain = *new(T) }

func (a *messageAdapter[T]) GetUnknown() protoreflect.RawFields {
	e := encode(a.plain)
	defer e.release()
	return slices.Clone(e.output)
}

// Format prints the struct, whose secret fields are masked.
func (a *messageAdapter[T]) Format(f fmt.State, verb rune) {
	fmt.Fprintf(f, fmt.FormatString(f, verb), a.plain)
}

// An adapter is a messageAdapter of any type.
type adapter interface {
	computeSize(flags protoiface.MarshalInputFlags) int
	appendEncoding(b []byte, flags protoiface.MarshalInputFlags) ([]byte, error)
	mergeEncoding(data []byte) error
}

var adapterMethods = protoiface.Methods{
	Flags: protoiface.SupportMarshalDeterministic | protoiface.SupportUnmarshalDiscardUnknown,
	Size: func(in protoiface.SizeInput) protoiface.SizeOutput {
		return protoiface.SizeOutput{Size: in.Message.(adapter).computeSize(in.Flags)}
	},
	Marshal: func(in protoiface.MarshalInput) (protoiface.MarshalOutput, error) {
		b, err := in.Message.(adapter).appendEncoding(in.Buf, in.Flags)
		return protoiface.MarshalOutput{Buf: b}, err
	},
	Unmarshal: func(in protoiface.UnmarshalInput) (protoiface.UnmarshalOutput, error) {
		return protoiface.UnmarshalOutput{Flags: protoiface.UnmarshalInitialized}, in.Message.(adapter).mergeEncoding(in.Buf)
	},
	CheckInitialized: func(protoiface.CheckInitializedInput) (protoiface.CheckInitializedOutput, error) {
		return protoiface.CheckInitializedOutput{}, nil // proto3 has no required fields.
	},
}

func (a *messageAdapter[T]) takeEncoding(flags protoiface.MarshalInputFlags) *encoder {
	if e := a.encoded.Swap(nil); e != nil && flags&protoiface.MarshalUseCachedSize != 0 {
		return e
	}
	return encode(a.plain)
}

func (a *messageAdapter[T]) computeSize(flags protoiface.MarshalInputFlags) int {
	e := a.takeEncoding(flags)
	defer a.encoded.Store(e)
	return len(e.output)
}

func (a *messageAdapter[T]) appendEncoding(b []byte, flags protoiface.MarshalInputFlags) ([]byte, error) {
	e := a.takeEncoding(flags)
	defer e.release()
	return append(b, e.output...), e.err
}

func (a *messageAdapter[T]) mergeEncoding(data []byte) error {
	isServer := a.checkRequest != nil
	if isServer {
		if a.refusal = a.checkRequest(data); a.refusal != nil {
			return nil // gRPC would send any error as Internal, so the handler returns refusal.
		}
	}
	err := decode(data, a.plain)
	if errors.Is(err, ErrTooManyElements) {
		if a.refusal = status.Error(codes.ResourceExhausted, err.Error()); isServer {
			return nil
		}
	}
	return err
}
