package httpsync

import (
	"bytes"
	"sync"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// requestBuffers is the memory that one request is read and rewritten in.
type requestBuffers struct {
	body, delta, content, rewrittenHosts, text bytes.Buffer
	stored, report                             []byte
	// Initial capacity for the members of objects. Larger objects allocate.
	sent, hosts, fields [16]member

	peak jsonscan.Peak
}

var bufferPool = sync.Pool{New: func() any { return new(requestBuffers) }}

func getBuffers() *requestBuffers { return bufferPool.Get().(*requestBuffers) }

func (s *requestBuffers) release() {
	if !s.peak.Keep(max(s.body.Len(), len(s.stored), len(s.report), s.delta.Len())) {
		return
	}
	s.body.Reset()
	s.rewrittenHosts.Reset()
	s.delta.Reset()
	s.stored, s.report = s.stored[:0], s.report[:0]
	bufferPool.Put(s)
}
