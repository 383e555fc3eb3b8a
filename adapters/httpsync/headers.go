package httpsync

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// The headers of the extended protocol. Each value is a list of base-36 numbers with
// dots between them. A reader ignores numbers after those that it knows.
const (
	headerSync   = "Fleetspec-Sync"   // a syncRequest
	headerResult = "Fleetspec-Result" // a syncResult; its presence announces the extended protocol
	headerBase   = "Fleetspec-Base"   // a baseToken, in both directions
)

func formatNumbers(numbers ...uint64) string {
	text := make([]byte, 0, 96)
	for _, number := range numbers {
		text = append(strconv.AppendUint(text, number, 36), '.')
	}
	return string(text[:len(text)-1])
}

func parseNumbers(headerName, text string, numbers ...*uint64) (err error) {
	for _, number := range numbers {
		var field string
		field, text, _ = strings.Cut(text, ".")
		if *number, err = strconv.ParseUint(field, 36, 64); err != nil {
			return fmt.Errorf("the header %s must hold %d base-36 numbers", headerName, len(numbers))
		}
	}
	return nil
}

// desireID identifies a desire, also across shadows that were deleted and recreated.
type desireID struct{ revision, checksum uint64 }

func getDesireID(desired shadow.State) desireID {
	checksum := checksumWriter{table: crc32.IEEETable}
	_, _ = desired.WriteTo(&checksum) // it does not fail
	return desireID{desired.Revision(), uint64(checksum.sum)}
}

func (id desireID) toReply() Reply {
	return Reply{Revision: id.revision, digest: strconv.FormatUint(id.checksum, 16)}
}

type checksumWriter struct {
	table *crc32.Table
	sum   uint32
}

func (w *checksumWriter) Write(data []byte) (int, error) {
	w.sum = crc32.Update(w.sum, w.table, data)
	return len(data), nil
}

// syncRequest orders a report and says how long the server may hold it.
type syncRequest struct {
	// Order has a random Epoch for each Client, and the time of the call as Sequence.
	shadow.Order
	// previousEpoch is the stored epoch that this one may replace. A request from an earlier
	// run cannot name a later run's epoch, whatever the clocks say.
	previousEpoch    uint64
	waitMilliseconds uint64
	// known is a desire that the node has and does not need again yet.
	known desireID
}

func (r syncRequest) String() string {
	return formatNumbers(r.Epoch, r.Sequence, r.previousEpoch, r.waitMilliseconds, r.known.revision, r.known.checksum)
}

func (r *syncRequest) parse(text string) error {
	return parseNumbers(headerSync, text, &r.Epoch, &r.Sequence, &r.previousEpoch, &r.waitMilliseconds, &r.known.revision, &r.known.checksum)
}

// follows reports whether the request may overwrite what the stored one wrote.
func (r syncRequest) follows(stored shadow.Order) bool {
	if r.Epoch == stored.Epoch {
		return r.Sequence >= stored.Sequence
	}
	return stored.Epoch == 0 || stored.Epoch == r.previousEpoch
}

// The codes of a syncResult.
const (
	resultStored      = iota
	resultOutOfOrder  // nothing was stored
	resultBaseMissing // nothing was stored; the whole report is required
)

// syncResult says what the server did with a report.
type syncResult struct {
	code   uint64
	stored shadow.Order // only for resultOutOfOrder
}

func (r syncResult) String() string { return formatNumbers(r.code, r.stored.Epoch, r.stored.Sequence) }

func (r *syncResult) parse(text string) error {
	return parseNumbers(headerResult, text, &r.code, &r.stored.Epoch, &r.stored.Sequence)
}

// baseToken identifies what a server stored for a request, so that the server needs
// no record of its own. The stored report differs from the one sent (in clientIP, for
// example), so the base of a delta is only the prefix and suffix that they share.
type baseToken struct{ revision, checksum, prefixSize, suffixSize uint64 }

// newBaseToken returns the token of s, without the sizes.
func newBaseToken(s *shadow.Shadow) baseToken {
	checksum := checksumWriter{table: castagnoli}
	_, _ = s.Reported.Content().WriteTo(&checksum) // it does not fail
	_, _ = checksum.Write([]byte(strconv.FormatUint(s.Ack.Revision, 10) + "\x00" + s.Ack.Failure + "\x00" + s.ReportError))
	return baseToken{revision: s.Reported.Revision(), checksum: uint64(checksum.sum)}
}

func (t baseToken) String() string {
	return formatNumbers(t.revision, t.checksum, t.prefixSize, t.suffixSize)
}

func (t *baseToken) parse(text string) error {
	return parseNumbers(headerBase, text, &t.revision, &t.checksum, &t.prefixSize, &t.suffixSize)
}

// fits reports whether the prefix and suffix fit in size bytes.
func (t baseToken) fits(size int) bool {
	return t.prefixSize <= uint64(size) && t.suffixSize <= uint64(size)-t.prefixSize
}

// appendBase appends the prefix and the suffix of text, which t must fit.
func (t baseToken) appendBase(dst, text []byte) []byte {
	return append(append(dst, text[:t.prefixSize]...), text[uint64(len(text))-t.suffixSize:]...)
}

// measureSharedEnds returns the sizes of the common prefix and suffix, which do not overlap.
func measureSharedEnds(a, b []byte) (prefixSize, suffixSize uint64) {
	prefix := jsonscan.CommonPrefix(a, b)
	a, b = a[prefix:], b[prefix:]
	suffix := 0
	for _, step := range [...]int{512, 32, 1} {
		for len(a) >= step && len(b) >= step && string(a[len(a)-step:]) == string(b[len(b)-step:]) {
			a, b, suffix = a[:len(a)-step], b[:len(b)-step], suffix+step
		}
	}
	return uint64(prefix), uint64(suffix)
}
