package bolt

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strconv"

	"go.etcd.io/bbolt"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// layoutVersion is the version of this arrangement of buckets:
//
//	fleetspec/layout  layoutVersion, in decimal
//	PART/KEY/record   the output of Shadow.AppendPart, then the CRC-32C of KEY and that output
//
// bbolt rewrites a whole leaf for each change, and a leaf has at least two values.
// A bucket for each record keeps a write from copying other nodes' documents.
const layoutVersion = 1

var (
	markerBucket = []byte("fleetspec")
	layoutKey    = []byte("layout")
	recordKey    = []byte("record")
	crcTable     = crc32.MakeTable(crc32.Castagnoli)
)

var partBuckets = [...]struct {
	part shadow.Parts
	name []byte
}{
	{shadow.HeadPart, []byte("head")},
	{shadow.DesiredPart, []byte("desired")},
	{shadow.ReportedPart, []byte("reported")},
	{shadow.LivenessPart, []byte("liveness")},
}

// records has one element for each of partBuckets.
type records [len(partBuckets)][]byte

func createBuckets(tx *bbolt.Tx) error {
	for _, p := range partBuckets {
		if _, err := tx.CreateBucket(p.name); err != nil {
			return err
		}
	}
	marker, err := tx.CreateBucket(markerBucket)
	if err != nil {
		return err
	}
	return marker.Put(layoutKey, []byte(strconv.Itoa(layoutVersion)))
}

func hasNoBuckets(tx *bbolt.Tx) bool {
	name, _ := tx.Cursor().First()
	return name == nil
}

func checkLayout(tx *bbolt.Tx) error {
	marker := tx.Bucket(markerBucket)
	if marker == nil {
		return fmt.Errorf("%w: this bbolt database has no bucket %q", ErrForeign, markerBucket)
	}
	text := marker.Get(layoutKey)
	switch stored, err := strconv.Atoi(string(text)); {
	case err != nil || stored < 1:
		return fmt.Errorf("%w: the layout version is %.16q", ErrDamaged, text)
	case stored > layoutVersion:
		return fmt.Errorf("%w: the layout version is %d, and this release reads up to %d", ErrNewerFormat, stored, layoutVersion)
	}
	for _, p := range partBuckets {
		if tx.Bucket(p.name) == nil {
			return fmt.Errorf("%w: the bucket %q is missing", ErrDamaged, p.name)
		}
	}
	return nil
}

func computeChecksum(key, data []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, crcTable), crcTable, data)
}

// write sets a key to a version.
type write struct {
	key string
	version
	records records // nil for an unchanged part
}

func newWrite(key string, next version, changed shadow.Parts) write {
	w := write{key: key, version: next}
	for i, p := range partBuckets {
		if next.exists && changed&p.part != 0 {
			data := next.shadow.AppendPart(nil, p.part)
			w.records[i] = binary.BigEndian.AppendUint32(data, computeChecksum([]byte(key), data))
		}
	}
	return w
}

func (w *write) applyTo(tx *bbolt.Tx) (err error) {
	key := []byte(w.key)
	for i, p := range partBuckets {
		switch parent := tx.Bucket(p.name); {
		case w.records[i] != nil:
			var bucket *bbolt.Bucket
			if bucket, err = parent.CreateBucketIfNotExists(key); err == nil {
				err = bucket.Put(recordKey, w.records[i])
			}
		case !w.exists && parent.Bucket(key) != nil:
			err = parent.DeleteBucket(key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readShadows calls visit with the verified parts of each shadow, without their
// checksums. They are valid until tx ends.
func readShadows(tx *bbolt.Tx, visit func(key string, parts records) error) error {
	if err := checkLayout(tx); err != nil {
		return err
	}
	// Every shadow has every part, so all buckets have the same keys.
	var cursors [len(partBuckets)]*bbolt.Cursor
	var keys [len(partBuckets)][]byte
	for i, p := range partBuckets {
		cursors[i] = tx.Bucket(p.name).Cursor()
		keys[i], _ = cursors[i].First()
	}
	for {
		var key []byte
		for _, candidate := range keys {
			if len(candidate) > shadow.MaxKeyBytes {
				return fmt.Errorf("%w: a key has %d bytes", ErrDamaged, len(candidate))
			}
			if key == nil || candidate != nil && string(candidate) < string(key) {
				key = candidate
			}
		}
		if key == nil {
			return nil
		}
		var parts records
		for i, p := range partBuckets {
			if parts[i] = readRecord(cursors[i].Bucket(), key); parts[i] == nil {
				return fmt.Errorf("%w: the %s part of the shadow %.64q is missing or fails its checksum", ErrDamaged, p.name, key)
			}
			keys[i], _ = cursors[i].Next()
		}
		if err := visit(string(key), parts); err != nil {
			return err
		}
	}
}

// readRecord returns nil if the record is missing or fails its checksum.
func readRecord(parent *bbolt.Bucket, key []byte) []byte {
	bucket := parent.Bucket(key)
	if bucket == nil {
		return nil
	}
	record := bucket.Get(recordKey)
	size := len(record) - crc32.Size
	if size <= 0 || computeChecksum(key, record[:size]) != binary.BigEndian.Uint32(record[size:]) {
		return nil
	}
	return record[:size]
}

func decodeShadow(key string, parts records) (decoded shadow.Shadow, err error) {
	for i, p := range partBuckets {
		if err := decoded.DecodePart(p.part, parts[i]); err != nil {
			// The checksum matched, so another release wrote these bytes.
			return shadow.Shadow{}, fmt.Errorf("%w: the %s part of the shadow %.64q: %w", ErrNewerFormat, p.name, key, err)
		}
	}
	return decoded, nil
}
