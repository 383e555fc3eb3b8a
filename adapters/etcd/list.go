package etcd

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"go.etcd.io/etcd/api/v3/mvccpb"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// errStopped unwinds a loop whose consumer has stopped.
var errStopped = errors.New("the reader has stopped")

// List implements [shadow.Store]. Each page is read at a revision of its own, so
// compaction cannot fail a slow loop, and the result is not a snapshot.
func (s *Store) List(ctx context.Context, prefix string) iter.Seq2[shadow.Entry, error] {
	return newSequence(ctx, func(emit func(shadow.Entry) error) error {
		return s.scan(ctx, prefix, func(r record) error { return emit(r.Entry) })
	})
}

// newSequence yields what produce emits, and then its error.
func newSequence[T any](ctx context.Context, produce func(emit func(T) error) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		err := produce(func(v T) error {
			if !yield(v, nil) {
				return errStopped
			}
			return ctx.Err()
		})
		if err != nil && !errors.Is(err, errStopped) {
			var zero T
			yield(zero, err)
		}
	}
}

// scan visits the shadows under prefix. etcd counts every key of a range whatever
// the limit, so scan reads the keys first and ends each page's range at its last key.
func (s *Store) scan(ctx context.Context, prefix string, visit func(record) error) error {
	from := prefix
	return s.scanHeads(ctx, prefix, func(heads []*mvccpb.KeyValue) (err error) {
		for page := range slices.Chunk(heads, s.pageSize) {
			// A range takes more than one request if shadows were created in it meanwhile.
			for end := s.layout.shadowKey(headPart, page[len(page)-1]) + "\x00"; from != end; {
				if from, err = s.scanPage(ctx, from, end, visit); err != nil {
					return err
				}
			}
		}
		return nil
	}, clientv3.WithKeysOnly())
}

// scanHeads visits the heads under prefix in batches. The limit grows with their
// count, which bounds the number of requests, each of which is linear in etcd.
func (s *Store) scanHeads(ctx context.Context, prefix string, visit func([]*mvccpb.KeyValue) error, opts ...clientv3.OpOption) error {
	from := s.layout.key(headPart, prefix)
	opts = append(opts, clientv3.WithRange(clientv3.GetPrefixRangeEnd(from)))
	for limit := int64(1024); ; {
		reply, err := s.read(ctx, nil, []clientv3.Op{clientv3.OpGet(from, append(opts, clientv3.WithLimit(limit))...)}, nil)
		if err != nil {
			return fmt.Errorf("list the shadows under %q: %w", prefix, err)
		}
		heads := reply.Responses[0].GetResponseRange()
		if err := visit(heads.Kvs); err != nil || !heads.More {
			return err
		}
		from, limit = string(heads.Kvs[len(heads.Kvs)-1].Key)+"\x00", max(limit, heads.Count/4)
	}
}

// scanPage visits up to pageSize shadows with keys in [from, end), and returns
// the start of the remaining range.
func (s *Store) scanPage(ctx context.Context, from, end string, visit func(record) error) (next string, err error) {
	var gets []clientv3.Op
	for p := range part(len(parts)) {
		limit := int64(s.pageSize)
		if p == livenessPart {
			limit = 0 // these keys are small, and need not align with the heads
		}
		gets = append(gets, clientv3.OpGet(s.layout.key(p, from), clientv3.WithRange(s.layout.key(p, end)), clientv3.WithLimit(limit)))
	}
	reply, err := s.read(ctx, nil, gets, nil)
	if err != nil {
		return "", fmt.Errorf("list the shadows from %q: %w", from, err)
	}
	var offsets [len(parts)]int
	for _, head := range getKeyValues(reply, int(headPart)) {
		key := s.layout.shadowKey(headPart, head)
		var values partValues
		for p := range part(len(parts)) {
			for _, kv := range getKeyValues(reply, int(p))[offsets[p]:] {
				partKey := s.layout.shadowKey(p, kv)
				if partKey > key {
					break
				}
				if offsets[p]++; partKey == key {
					values[p] = kv
				} else if p != livenessPart {
					return "", fmt.Errorf("read the etcd key %q: its shadow has no head", kv.Key)
				}
			}
		}
		r, err := s.layout.decode(key, values)
		if err == nil {
			err = visit(r)
		}
		if err != nil {
			return "", err
		}
		next = key + "\x00"
	}
	if !reply.Responses[headPart].GetResponseRange().More {
		next = end
	}
	return next, nil
}
