package httpsync

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"hash/maphash"
	"slices"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// A delta builds a target text from a base text. It works on bytes, so nulls and
// the spelling of numbers survive. Numbers are varints:
//
//	delta       = targetSize crc32c(target) instruction...
//	instruction = literalSize literal copySize copyOffset
//
// copyOffset is signed, and relative to the end of the previous copy.

var (
	castagnoli      = crc32.MakeTable(crc32.Castagnoli)
	errInvalidDelta = errors.New("the delta is malformed or does not match its checksum")
)

const (
	minMatchSize  = 8
	searchWindow  = 64 // how far after the previous copy a match is searched first
	blockSize     = 32 // the unit in which the rest of the base is indexed
	longMatchSize = 256
)

// appendDelta appends the delta from base to target, in linear time.
func appendDelta(dst, base, target []byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(target)))
	dst = binary.AppendUvarint(dst, uint64(crc32.Checksum(target, castagnoli)))
	appendInstruction := func(literal []byte, copySize, copyOffset int) {
		dst = append(binary.AppendUvarint(dst, uint64(len(literal))), literal...)
		dst = binary.AppendVarint(binary.AppendUvarint(dst, uint64(copySize)), int64(copyOffset))
	}
	index := blockIndex{base: base}
	literalStart, copyEnd, probeAt := 0, 0, longMatchSize
	for i := 0; len(base) > 0 && i+minMatchSize <= len(target); {
		match := bytes.Index(base[copyEnd:min(copyEnd+searchWindow, len(base))], target[i:i+minMatchSize])
		if match >= 0 {
			match += copyEnd
		} else if i-literalStart >= blockSize {
			match = index.findBlock(target[i:])
		}
		// Repetitive text also gives short matches in the wrong part of the base.
		if i >= probeAt {
			probeAt = i + longMatchSize
			if offset, longMatch := index.findLongMatch(target[i:]); longMatch >= 0 {
				i, match = i+offset, longMatch
			}
		}
		if match < 0 {
			i++
			continue
		}
		for i > literalStart && match > 0 && base[match-1] == target[i-1] {
			i, match = i-1, match-1
		}
		size := jsonscan.CommonPrefix(base[match:], target[i:])
		appendInstruction(target[literalStart:i], size, match-copyEnd)
		i += size
		if literalStart, copyEnd = i, match+size; size >= longMatchSize {
			probeAt = i + longMatchSize
		}
	}
	if literalStart < len(target) {
		appendInstruction(target[literalStart:], 0, 0)
	}
	return dst
}

// blockIndex finds the aligned blocks of a base. It is built on first use.
type blockIndex struct {
	base    []byte
	seed    maphash.Seed
	offsets map[uint64]int
}

// findBlock returns the offset in the base of the block that text starts with, or -1.
func (x *blockIndex) findBlock(text []byte) int {
	if len(text) < blockSize {
		return -1
	}
	if x.offsets == nil {
		x.seed, x.offsets = maphash.MakeSeed(), make(map[uint64]int, len(x.base)/blockSize)
		for i := 0; i+blockSize <= len(x.base); i += blockSize {
			x.offsets[maphash.Bytes(x.seed, x.base[i:i+blockSize])] = i
		}
	}
	if offset, found := x.offsets[maphash.Bytes(x.seed, text[:blockSize])]; found && bytes.HasPrefix(x.base[offset:], text[:blockSize]) {
		return offset
	}
	return -1
}

// findLongMatch returns an offset in the first block of text, and the offset in the base
// at which longMatchSize bytes match from there, or -1.
func (x *blockIndex) findLongMatch(text []byte) (offset, match int) {
	for offset = 0; offset < blockSize && offset+longMatchSize <= len(text); offset++ {
		if match = x.findBlock(text[offset:]); match >= 0 && bytes.HasPrefix(x.base[match:], text[offset:offset+longMatchSize]) {
			return offset, match
		}
	}
	return 0, -1
}

// applyDelta returns the target, in the capacity of buffer. A target of more than
// limit bytes is refused before any of it is built.
func applyDelta(buffer, base, delta []byte, limit int) ([]byte, error) {
	valid := true
	readNumber := func() uint64 {
		number, size := binary.Uvarint(delta)
		valid, delta = valid && size > 0, delta[max(size, 0):]
		return number
	}
	targetSize, checksum := readNumber(), readNumber()
	if !valid || targetSize > jsonscan.MaxSize {
		return nil, errInvalidDelta
	}
	if targetSize > uint64(limit) {
		return nil, &shadow.TooLargeError{Size: int(targetSize), Limit: limit}
	}
	target := slices.Grow(buffer[:0], int(targetSize))
	for copyEnd := uint64(0); len(delta) > 0; {
		literalSize := readNumber()
		if !valid || literalSize > min(uint64(len(delta)), targetSize-uint64(len(target))) {
			return nil, errInvalidDelta
		}
		target, delta = append(target, delta[:literalSize]...), delta[literalSize:]
		copySize, zigzag := readNumber(), readNumber()
		start := copyEnd + (zigzag>>1 ^ -(zigzag & 1))
		if !valid || start > uint64(len(base)) || copySize > min(uint64(len(base))-start, targetSize-uint64(len(target))) {
			return nil, errInvalidDelta
		}
		copyEnd = start + copySize
		target = append(target, base[start:copyEnd]...)
	}
	if uint64(len(target)) != targetSize || uint64(crc32.Checksum(target, castagnoli)) != checksum {
		return nil, errInvalidDelta
	}
	return target, nil
}
