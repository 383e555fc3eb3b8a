package etcd_test

import (
	"crypto/tls"
	"io"
	"net"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// proxy forwards TCP connections to a test's etcd.
type proxy struct {
	addr       string
	generation atomic.Int64
}

// startProxy terminates TLS unless config is nil.
func startProxy(t *testing.T, s *server, config *tls.Config) *proxy {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	t.Cleanup(func() { _ = listener.Close() })
	p, target := &proxy{addr: listener.Addr().String()}, s.addr
	go func() {
		for {
			downstream, err := listener.Accept()
			if err != nil {
				return
			}
			upstream, err := new(net.Dialer).DialContext(t.Context(), "tcp", target)
			if err != nil {
				_ = downstream.Close()
				continue
			}
			generation := p.generation.Load()
			go p.forward(downstream, upstream, generation)
			go p.forward(upstream, downstream, generation)
		}
	}()
	return p
}

// stopForwarding discards all later data of the open connections, and closes none.
func (p *proxy) stopForwarding() { p.generation.Add(1) }

func (p *proxy) forward(dst io.WriteCloser, src io.Reader, generation int64) {
	defer dst.Close()
	for buffer := make([]byte, 32<<10); ; {
		n, err := src.Read(buffer)
		if err != nil {
			return
		}
		if p.generation.Load() == generation {
			_, _ = dst.Write(buffer[:n])
		}
	}
}
