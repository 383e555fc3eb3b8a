package fleetgrpc

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
)

// stringBlockSize is how much of the input is copied at once for its strings to
// share, and so how much memory a retained short string keeps alive.
const stringBlockSize = 1024

// A decoder reads a message in two passes: the first counts its elements, and the
// second fills them in. Methods take subslices of data and record errors in err.
type decoder struct {
	data []byte
	err  error

	elementCount int
	totals       [typeCount]total
	// listLengths has the length of each list of each message, in the order of decoding.
	listLengths []int32
	nextList    int

	// stringBlock is a copy of data from stringBlockOffset on.
	stringBlock       string
	stringBlockOffset int
	allocators
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// decode merges data into m.
func decode[T Message](data []byte, m *T) error {
	d := decoders.Get().(*decoder)
	d.data = slices.Clip(data)
	decodeMessage(d, m)
	err, listLengths := d.err, d.listLengths[:0]
	*d = decoder{}
	d.listLengths = listLengths
	decoders.Put(d)
	if err != nil {
		return fmt.Errorf("fleetgrpc: decode %T: %w", m, err)
	}
	return nil
}

// getOffset returns the index in data at which its subslice b starts.
func (d *decoder) getOffset(b []byte) int { return cap(d.data) - cap(b) }

func (d *decoder) setSyntaxError(b []byte) {
	if d.err == nil {
		d.err = fmt.Errorf("invalid wire format at byte offset %d", d.getOffset(b))
	}
}

// highBits has the continuation bit of each byte of a varint, which is also the bit that ASCII lacks.
const highBits = 0x8080808080808080

// peekWord returns the 8 bytes from index i, which may extend past b into the rest
// of data. Near the end of data it returns 0, which no valid field starts with.
func peekWord(b []byte, i int) uint64 {
	if i+8 > cap(b) {
		return 0
	}
	return binary.LittleEndian.Uint64(b[i : i+8])
}

// peekShortField returns the tag and size of the field that word starts with, if it has a one-byte tag
// and either a varint that ends in word or a one-byte length. Otherwise size exceeds any message's.
func peekShortField(word uint64) (tag uint64, size int) {
	size = math.MaxInt
	if word&0x8087 == uint64(protowire.BytesType) {
		size = 2 + int(byte(word>>8))
	} else if last := ^word & (highBits - 0x80); word&0x87 == uint64(protowire.VarintType) && last != 0 {
		size = bits.TrailingZeros64(last)>>3 + 1
	}
	return word & 0xff, size
}

// readField parses the field at index i and returns where it ends. After an error it returns tag 0 and len(b).
func (d *decoder) readField(b []byte, i int) (tag, v uint64, end int) {
	word := peekWord(b, i)
	tag, size := peekShortField(word)
	if size > len(b)-i || tag < 8 {
		return d.readLongField(b, i)
	}
	if tag&7 == uint64(protowire.BytesType) {
		return tag, uint64(size - 2), i + size
	}
	// Drop the tag and what follows the varint, and join the 7-bit groups.
	v = word << ((64 - 8*size) & 63) >> ((72 - 8*size) & 63)
	v = v&0x007f007f007f007f | v&0x7f007f007f007f00>>1
	v = v&0x00003fff00003fff | v&0x3fff00003fff0000>>2
	return tag, v&0x0fffffff | v>>32<<28, i + size
}

func (d *decoder) readLongField(b []byte, i int) (tag, v uint64, end int) {
	tag, v, size := parseField(b[i:])
	if size < 0 {
		d.setSyntaxError(b[i:])
		return 0, 0, len(b)
	}
	return tag, v, i + size
}

// parseField returns the tag and size of the first field of b, or a negative size if it is
// invalid. v is a number's bits, or the length of the content that ends a length-delimited field.
func parseField(b []byte) (tag, v uint64, size int) {
	number, wireType, tagSize := protowire.ConsumeTag(b)
	if tagSize < 0 || number > protowire.MaxValidNumber {
		return 0, 0, -1
	}
	switch b = b[tagSize:]; wireType {
	case protowire.VarintType:
		v, size = protowire.ConsumeVarint(b)
	case protowire.BytesType:
		b, size = protowire.ConsumeBytes(b)
		v = uint64(len(b))
	case protowire.Fixed32Type:
		var v32 uint32
		v32, size = protowire.ConsumeFixed32(b)
		v = uint64(v32)
	case protowire.Fixed64Type:
		v, size = protowire.ConsumeFixed64(b)
	default:
		size = protowire.ConsumeFieldValue(number, wireType, b)
	}
	if size < 0 {
		return 0, 0, -1
	}
	return protowire.EncodeTag(number, wireType), v, tagSize + size
}

// readString returns b as a string. Successive calls must be in input order.
func (d *decoder) readString(b []byte, path string) string {
	if len(b) == 0 {
		return ""
	}
	if !isShortASCII(b) && !utf8.Valid(b) && d.err == nil {
		d.err = newUTF8Error(path)
	}
	if len(b) > stringBlockSize/2 {
		return string(b)
	}
	start := d.getOffset(b) - d.stringBlockOffset
	if start+len(b) > len(d.stringBlock) {
		d.stringBlock, d.stringBlockOffset, start = string(b[:min(cap(b), stringBlockSize)]), d.getOffset(b), 0
	}
	return d.stringBlock[start : start+len(b)]
}

// isShortASCII reports whether b, which is not empty, is known to be ASCII from one load.
func isShortASCII(b []byte) bool {
	return len(b) <= 8 && cap(b) >= 8 && binary.LittleEndian.Uint64(b[:8])<<((64-8*len(b))&63)&highBits == 0
}

func appendPacked[T integer](d *decoder, list []T, b []byte) []T {
	for len(b) > 0 {
		v, size := protowire.ConsumeVarint(b)
		if size < 0 {
			d.setSyntaxError(b)
			break
		}
		list, b = append(list, T(v)), b[size:]
	}
	return list
}
