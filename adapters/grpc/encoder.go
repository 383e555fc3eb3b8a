package fleetgrpc

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
)

// maxHeaderSize is the maximum size of a two-byte tag and a varint.
const maxHeaderSize = 2 + binary.MaxVarintLen64

// An encoder fills its buffer from the end, so that the length of a nested message
// is known when its header is written and no size pass is needed. Its methods take
// n, the number of bytes written so far, and return the new number.
type encoder struct {
	buffer       []byte
	elementCount int
	output       []byte // the written end of buffer
	err          error
}

var encoders = sync.Pool{New: func() any { return &encoder{buffer: make([]byte, 4096)} }}

// encode returns an encoder with output or err set. The caller releases it.
func encode[T Message](m *T) *encoder {
	e := encoders.Get().(*encoder)
	n := encodeMessage(e, m)
	if e.elementCount > MaxMessageElements {
		e.err = ErrTooManyElements
	}
	if e.err != nil {
		e.err, n = fmt.Errorf("fleetgrpc: encode %T: %w", m, e.err), 0
	}
	e.output = e.buffer[len(e.buffer)-n:]
	return e
}

func (e *encoder) release() {
	*e = encoder{buffer: e.buffer}
	encoders.Put(e)
}

// reserve returns the unwritten start of the buffer, which has at least size bytes.
func (e *encoder) reserve(n, size int) []byte {
	if len(e.buffer)-n < size {
		e.grow(n, size)
	}
	return e.buffer[:len(e.buffer)-n]
}

func (e *encoder) grow(n, size int) {
	buffer := make([]byte, 2*len(e.buffer)+size)
	copy(buffer[len(buffer)-n:], e.buffer[len(e.buffer)-n:])
	e.buffer = buffer
}

// prependVarint writes a tag and v. Tag 0 writes v alone.
func (e *encoder) prependVarint(n int, tag, v uint64) int {
	if i := len(e.buffer) - n; i >= maxHeaderSize && tag-1 < 0x7f && v < 1<<56 {
		b := (*[9]byte)(e.buffer[i-9 : i])
		size := (9*bits.Len64(v|1) + 64) >> 6
		// Spread the 7-bit groups over 8 bytes, align the last with the end of b, and
		// set the continuation bits. The bytes before the varint are still unwritten.
		v = v&0x0fffffff | v>>28<<32
		v = v&0x00003fff00003fff | v&0x0fffc0000fffc000<<2
		v = v&0x007f007f007f007f | v&0x3f803f803f803f80<<1
		binary.LittleEndian.PutUint64(b[1:], v<<((64-8*size)&63)|0x0080808080808080)
		b[8-size] = byte(tag)
		return n + size + 1
	}
	return e.prependLongVarint(n, tag, v)
}

func (e *encoder) prependLongVarint(n int, tag, v uint64) int {
	b := e.reserve(n, maxHeaderSize)
	size := protowire.SizeVarint(v)
	protowire.AppendVarint(b[:len(b)-size], v)
	if tag == 0 {
		return n + size
	}
	return e.prependLongVarint(n+size, 0, tag)
}

// prependHeader writes the tag and length of the nested message that was written between start and n.
func (e *encoder) prependHeader(start, n int, tag uint64) int {
	e.elementCount++
	return e.prependVarint(n, tag, uint64(n-start))
}

func (e *encoder) prependString(n int, tag uint64, s, path string) int {
	if !utf8.ValidString(s) {
		e.err = newUTF8Error(path)
	}
	b := e.reserve(n, len(s))
	copy(b[len(b)-len(s):], s)
	return e.prependVarint(n+len(s), tag, uint64(len(s)))
}

func (e *encoder) prependBytes(n int, tag uint64, data []byte) int {
	b := e.reserve(n, len(data))
	copy(b[len(b)-len(data):], data)
	return e.prependVarint(n+len(data), tag, uint64(len(data)))
}

// prependFixed writes a tag and the low size bytes of v.
func (e *encoder) prependFixed(n int, tag, v uint64, size int) int {
	b := e.reserve(n, 8)
	binary.LittleEndian.PutUint64(b[len(b)-8:], v<<(64-8*size))
	return e.prependLongVarint(n+size, 0, tag)
}

type integer interface {
	~int32 | ~int64 | ~uint32 | ~uint64
}

func prependPacked[T integer](e *encoder, n int, tag uint64, list []T) int {
	if len(list) == 0 {
		return n
	}
	e.elementCount += len(list)
	start := n
	for _, v := range slices.Backward(list) {
		n = e.prependLongVarint(n, 0, uint64(v))
	}
	return e.prependVarint(n, tag, uint64(n-start))
}

func encodeBool(v bool) uint64 { return protowire.EncodeBool(v) }
