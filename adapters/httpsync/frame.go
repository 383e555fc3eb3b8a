package httpsync

import (
	"bytes"
	"compress/flate"
	"io"
	"net/http"
	"sync"
)

// The first byte of a report's body that is not JSON. An empty body repeats the
// request that the header Fleetspec-Base refers to.
const (
	frameDelta           = 1 + iota // a delta, whose base is empty for a whole report
	frameCompressedDelta            // the same in DEFLATE
	frameError                      // the reason why there is no report
)

// minCompressedSize is the size of delta below which a request fits in one packet anyway.
const minCompressedSize = 1024

var compressorPool = sync.Pool{New: func() any {
	compressor, _ := flate.NewWriter(nil, flate.DefaultCompression) // the level is valid
	return compressor
}}

var decompressorPool = sync.Pool{New: func() any { return flate.NewReader(nil) }}

func encodeDeltaFrame(base, target []byte) []byte {
	frame := appendDelta([]byte{frameDelta}, base, target)
	if len(frame) < minCompressedSize {
		return frame
	}
	compressor := compressorPool.Get().(*flate.Writer)
	defer compressorPool.Put(compressor)
	compressed := bytes.NewBuffer([]byte{frameCompressedDelta})
	compressor.Reset(compressed)
	_, _ = compressor.Write(frame[1:]) // a bytes.Buffer does not fail
	_ = compressor.Close()
	return compressed.Bytes()
}

// decodeDeltaFrame returns the delta in frame, which it may decompress into buffer.
// It stops reading once the delta is too long for a report of limit bytes.
func decodeDeltaFrame(buffer *bytes.Buffer, frame []byte, limit int) ([]byte, error) {
	if frame[0] == frameDelta {
		return frame[1:], nil
	}
	decompressor := decompressorPool.Get().(io.Reader)
	defer decompressorPool.Put(decompressor)
	_ = decompressor.(flate.Resetter).Reset(bytes.NewReader(frame[1:]), nil) // it reads nothing
	const maxOverhead = 64
	limited := io.LimitedReader{R: decompressor, N: int64(min(limit, 1<<31-1-maxOverhead) + maxOverhead)}
	if _, err := buffer.ReadFrom(&limited); err != nil {
		return nil, newBadRequestError("the report: %v", err)
	}
	if limited.N == 0 {
		return nil, newStatusError(http.StatusRequestEntityTooLarge, "the decompressed report is over the limit of %d bytes", limit)
	}
	return buffer.Bytes(), nil
}
