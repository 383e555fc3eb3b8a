package etcd_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/fleetspec/fleetspec/adapters/etcd"
	"github.com/fleetspec/fleetspec/fuzz/storetest"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func TestConformance(t *testing.T) {
	s := startServer(t)
	storetest.Run(t, func(t *testing.T) shadow.Store { return s.newStore(etcd.Config{Prefix: t.Name()}) })
}

func TestWritersOnTwoStoresLoseNothing(t *testing.T) {
	const writers, rounds = 64, 4
	s := startServer(t)
	stores := []*etcd.Store{s.newStore(etcd.Config{}), s.newStore(etcd.Config{})}
	var group sync.WaitGroup
	var attempts atomic.Int64
	for w := range writers {
		group.Go(func() {
			for round := range rounds {
				_, err := stores[w%2].Update(t.Context(), "n", func(sh *shadow.Shadow) error {
					attempts.Add(1)
					side := []*shadow.State{&sh.Desired, &sh.Reported}[round%2]
					_, err := side.Merge(fmt.Appendf(nil, `{"%d-%d":true}`, w, round))
					return err
				})
				assert.NoError(t, err)
			}
		})
	}
	group.Wait()
	actual, err := stores[0].Get(t.Context(), "n")
	require.NoError(t, err)
	for _, side := range []shadow.State{actual.Desired, actual.Reported} {
		assert.EqualValues(t, writers*rounds/2, side.Revision())
		assert.Equal(t, writers*rounds/2, strings.Count(string(side.JSON()), "true"))
	}
	t.Logf("%d attempts for %d updates", attempts.Load(), writers*rounds)
	assert.Less(t, attempts.Load(), int64(4*writers*rounds), "the writers of one store are serialized")
}

func TestKeyLockWaitEndsWithContext(t *testing.T) {
	store, calls := startServer(t).newStore(etcd.Config{}), 0
	actual, err := store.Update(t.Context(), "n", func(sh *shadow.Shadow) error {
		if calls++; calls == 1 {
			setValue(t, store, "n", 1) // causes a conflict
		} else {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			defer cancel()
			_, err := store.Update(ctx, "n", mergeDesired(`{"late":true}`))
			assert.ErrorIs(t, err, context.DeadlineExceeded)
			setValue(t, store, "other", 1)
		}
		return mergeDesired(`{"m":1}`)(sh)
	})
	require.NoError(t, err)
	assert.JSONEq(t, `{"n":1,"m":1}`, string(actual.Desired.JSON()))
	assert.EqualValues(t, 3, setValue(t, store, "n", 2).Desired.Revision())
}

func TestAcknowledgedWriteSurvivesRestart(t *testing.T) {
	s := startServer(t)
	store, shortTimeoutStore := s.newStore(etcd.Config{}), s.newStore(etcd.Config{Timeout: 50 * time.Millisecond})
	expected := setValue(t, store, "n", 1)
	s.stop()
	_, err := shortTimeoutStore.Update(t.Context(), "n", mergeDesired(`{"n":2}`))
	require.ErrorIs(t, err, context.DeadlineExceeded)
	assert.NotErrorIs(t, err, etcd.ErrUnknownOutcome, "no write was sent")
	s.start(s.addr)
	actual, err := store.Get(t.Context(), "n")
	require.NoError(t, err)
	assert.True(t, expected.Equal(actual))
}

func TestLostReplies(t *testing.T) {
	reads := 0
	store := startServer(t).newStore(etcd.Config{}, afterReply(func(reply *pb.TxnResponse) error {
		if reply.Responses[0].GetResponseRange() != nil {
			if reads++; reads > 1 {
				return nil
			}
		}
		return rpctypes.ErrGRPCTimeoutDueToConnectionLost
	}))
	_, err := store.Update(t.Context(), "n", func(sh *shadow.Shadow) error {
		return mergeDesired(`{"count":%d}`, sh.Desired.Revision()+1)(sh)
	})
	require.ErrorIs(t, err, etcd.ErrUnknownOutcome)
	assert.Equal(t, 2, reads, "a read is repeated")
	actual, err := store.Get(t.Context(), "n")
	require.NoError(t, err)
	assert.JSONEq(t, `{"count":1}`, string(actual.Desired.JSON()), "a write is not")
	assert.ErrorIs(t, store.Delete(t.Context(), "n"), etcd.ErrUnknownOutcome)
}

func TestRejectedWriteHasKnownOutcome(t *testing.T) {
	store := startServer(t).newStore(etcd.Config{}, afterReply(func(*pb.TxnResponse) error { return rpctypes.ErrGRPCPermissionDenied }))
	err := store.Delete(t.Context(), "n")
	assert.ErrorIs(t, err, rpctypes.ErrPermissionDenied)
	assert.NotErrorIs(t, err, etcd.ErrUnknownOutcome)
}

func TestTooLarge(t *testing.T) {
	store := startServer(t).newStore(etcd.Config{})
	for _, size := range []int{800 << 10, shadow.DefaultMaxBytes - 8} { // past etcd's limit, and the client's
		doc := fmt.Appendf(nil, `{"a":"%s"}`, strings.Repeat("x", size))
		_, err := store.Update(t.Context(), "n", func(sh *shadow.Shadow) error {
			_, desiredErr := sh.Desired.Replace(doc)
			_, reportedErr := sh.Reported.Replace(doc)
			return errors.Join(desiredErr, reportedErr)
		})
		require.ErrorIs(t, err, etcd.ErrTooLarge)
		assert.Regexp(t, `\d{7} bytes for the shadow "n"`, err.Error())
		_, err = store.Get(t.Context(), "n")
		assert.ErrorIs(t, err, shadow.ErrNotFound)
	}
}

func TestStoredForm(t *testing.T) {
	s := startServer(t)
	store := s.newStore(etcd.Config{})
	setValue(t, store, "a/b", 1)
	for range 2 {
		_, err := store.Update(t.Context(), "a/b", func(sh *shadow.Shadow) error {
			_, reportErr := sh.Reported.Replace([]byte(`{"tag": "<"}`))
			_, ackErr := sh.Acknowledge(shadow.Ack{Revision: 1})
			return errors.Join(reportErr, ackErr)
		})
		require.NoError(t, err)
	}
	reply, err := s.newClient().Get(t.Context(), "/", clientv3.WithPrefix())
	require.NoError(t, err)
	var actual []string
	writeID := regexp.MustCompile(`[0-9a-f]{16}`)
	for _, kv := range reply.Kvs {
		actual = append(actual, fmt.Sprintf("%s, %d writes: %s", kv.Key, kv.Version, writeID.ReplaceAll(kv.Value, []byte("ID"))))
	}
	assert.Equal(t, []string{
		`/fleetspec/shadows/desired/a/b, 1 writes: {"format":2,"revision":1,"doc":{"n":1}}`,
		`/fleetspec/shadows/head/a/b, 2 writes: {"format":2,"labels":{},"ack":{"revision":1},"delivery":{},"writeId":"ID"}`,
		`/fleetspec/shadows/reported/a/b, 2 writes: {"format":2,"revision":1,"doc":{"tag": "<"}}`,
		`/fleetspec/shadows/seen/a/b, 2 writes: {"format":2}`,
	}, actual)
}

func TestCorruptKeyIsReportedAndDeletable(t *testing.T) {
	s := startServer(t)
	store, client := s.newStore(etcd.Config{Prefix: "p"}), s.newClient()
	setValue(t, store, "z", 1)
	list := func() (err error) {
		for _, err = range store.List(t.Context(), "") {
			continue
		}
		return err
	}
	for expected, corruption := range map[string]clientv3.Op{
		`"p/head/n": the stored shadow has format 3`: clientv3.OpPut("p/head/n", `{"format":3}`),
		`"p/seen/n": unexpected end`:                 clientv3.OpPut("p/seen/n", `{`),
		`"p/head/n": unexpected end`:                 clientv3.OpPut("p/head/n", ``),
		`"p/reported/n": unexpected end`:             clientv3.OpPut("p/reported/n", `{`),
		`"p/desired/n": the key is missing`:          clientv3.OpDelete("p/desired/n"),
		`"p/desired/n": its shadow has no head`:      clientv3.OpDelete("p/head/n"),
	} {
		setValue(t, store, "n", 1)
		_, err := client.Do(t.Context(), corruption)
		require.NoError(t, err)
		assert.ErrorContains(t, list(), expected)
		require.NoError(t, store.Delete(t.Context(), "n"))
		assert.NoError(t, list())
	}
}

func TestListIsPagedAndSurvivesCompaction(t *testing.T) {
	s := startServer(t)
	var pages []int
	store := s.newStore(etcd.Config{PageSize: 3}, afterReply(func(reply *pb.TxnResponse) error {
		pages = append(pages, len(reply.Responses[0].GetResponseRange().GetKvs()))
		return nil
	}))
	expected := []string{"a", "a\x00", "a\x00\x00", "a\x00\x00\x00", "a!", "a/b", "b", "é"}
	for _, key := range expected {
		setValue(t, store, key, 1)
	}
	pages = nil
	var actual []string
	for entry, err := range store.List(t.Context(), "") {
		require.NoError(t, err)
		actual = append(actual, entry.Key)
		s.compact()
	}
	assert.Equal(t, expected, actual)
	assert.Equal(t, []int{8, 3, 3, 2}, pages, "the keys, then the pages")
}

func TestInvalidConfig(t *testing.T) {
	_, err := etcd.New(nil, etcd.Config{})
	assert.ErrorContains(t, err, "nil")
	_, err = etcd.New(new(clientv3.Client), etcd.Config{PageSize: -1})
	assert.ErrorContains(t, err, "PageSize (-1)")
}
