package etcd

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// layout is a store's prefix. An etcd key is the prefix, a part and the shadow's
// key: with that last and unescaped, etcd's order and prefixes are the shadows'.
type layout string

// part is one of the values of a stored shadow, as an index of parts.
type part int

const (
	headPart part = iota
	desiredPart
	reportedPart
	livenessPart // format 1 has none
)

var parts = [...]struct {
	prefix string
	id     shadow.Parts
}{
	headPart:     {"head/", shadow.HeadPart},
	desiredPart:  {"desired/", shadow.DesiredPart},
	reportedPart: {"reported/", shadow.ReportedPart},
	livenessPart: {"seen/", shadow.LivenessPart},
}

// partValues holds the etcd values of one shadow; nil for a missing key.
type partValues [len(parts)]*mvccpb.KeyValue

// version identifies a shadow's state. The revision alone would not, because a
// restored etcd reuses revisions; the head has a random write ID.
type version struct {
	revision int64 // etcd's, of the head; 0 if there is no such shadow
	head     string
}

func getVersion(head *mvccpb.KeyValue) version { return version{head.ModRevision, string(head.Value)} }

// record is a shadow as it was read or written.
type record struct {
	shadow.Entry
	version
	livenessRevision int64 // 0 if that key does not exist
}

func (r record) exists() bool { return r.revision != 0 }

func (l layout) key(p part, key string) string { return string(l) + parts[p].prefix + key }

func (l layout) shadowKey(p part, kv *mvccpb.KeyValue) string {
	return strings.TrimPrefix(string(kv.Key), l.key(p, ""))
}

// buildPartOps applies op to every part of a shadow.
func (l layout) buildPartOps(key string, op func(string, ...clientv3.OpOption) clientv3.Op) (ops []clientv3.Op) {
	for p := range part(len(parts)) {
		ops = append(ops, op(l.key(p, key)))
	}
	return ops
}

func (l layout) compareRevision(p part, key string, revision int64) clientv3.Cmp {
	return clientv3.Compare(clientv3.ModRevision(l.key(p, key)), "=", revision)
}

// write is the transaction of one update.
type write struct {
	conditions    []clientv3.Cmp
	puts, elseOps []clientv3.Op
	size          int    // of the keys and values in puts
	head          string // empty if only liveness is written
}

// desireChangedSuffix ends the head of a write that changed the desire.
const desireChangedSuffix = `,"desireChanged":true}`

// buildWrite stores the changed parts of after. Every write replaces the liveness
// key, so one that changes nothing else needs no other condition.
func (l layout) buildWrite(before record, after shadow.Shadow, changed shadow.Parts) (w write) {
	headSuffix := "}"
	if changed&shadow.DesiredPart != 0 {
		headSuffix = desireChangedSuffix
	}
	if !before.exists() {
		changed = shadow.AllParts
	}
	if changed |= shadow.LivenessPart; changed.IncludesState() {
		changed |= shadow.HeadPart
		w.elseOps = l.buildPartOps(before.Key, clientv3.OpGet)
	}
	w.conditions = []clientv3.Cmp{l.compareRevision(livenessPart, before.Key, before.livenessRevision)}
	if changed.IncludesState() || before.livenessRevision == 0 {
		w.conditions = append(w.conditions, l.compareRevision(headPart, before.Key, before.revision))
	}
	for p := range part(len(parts)) {
		if changed&parts[p].id == 0 {
			continue
		}
		key, value := l.key(p, before.Key), after.AppendPart(nil, parts[p].id)
		if p == headPart {
			value = fmt.Appendf(bytes.TrimSuffix(value, []byte("}")), `,"writeId":"%016x"%s`, rand.Uint64(), headSuffix)
			w.head = string(value)
		}
		w.puts = append(w.puts, clientv3.OpPut(key, string(value)))
		w.size += len(key) + len(value)
	}
	return w
}

func getKeyValues(reply *clientv3.TxnResponse, index int) []*mvccpb.KeyValue {
	return reply.Responses[index].GetResponseRange().GetKvs()
}

// decodeGets reads the reply to the Gets of buildPartOps, which start at offset.
func (l layout) decodeGets(key string, reply *clientv3.TxnResponse, offset int) (record, error) {
	var values partValues
	for p := range values {
		if kvs := getKeyValues(reply, offset+p); len(kvs) > 0 {
			values[p] = kvs[0]
		}
	}
	return l.decode(key, values)
}

func (l layout) decode(key string, values partValues) (record, error) {
	r := record{Entry: shadow.Entry{Key: key}, livenessRevision: values[livenessPart].GetModRevision()}
	if values[headPart] == nil {
		return r, nil
	}
	r.version = getVersion(values[headPart])
	for p := range part(len(parts)) {
		if err := l.decodePart(&r, p, values[p]); err != nil {
			return record{}, err
		}
	}
	return r, nil
}

func (l layout) decodePart(r *record, p part, kv *mvccpb.KeyValue) (err error) {
	switch {
	case kv != nil:
		err = r.Shadow.DecodePart(parts[p].id, kv.Value)
	case p != livenessPart:
		err = errors.New("the key is missing")
	}
	if err != nil {
		return fmt.Errorf("read the etcd key %q: %w", l.key(p, r.Key), err)
	}
	return nil
}
