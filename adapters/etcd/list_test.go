package etcd_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/fleetspec/fleetspec/adapters/etcd"
)

func TestListIsLinearInEtcd(t *testing.T) {
	const count = 6000
	s := startServer(t)
	s.createShadows(count)
	var countedKeys int64
	store := s.newStore(etcd.Config{}, afterReply(func(reply *pb.TxnResponse) error {
		for _, response := range reply.Responses {
			countedKeys += response.GetResponseRange().GetCount()
		}
		return nil
	}))
	index := 0
	for entry, err := range store.List(t.Context(), "") {
		require.NoError(t, err)
		require.Equal(t, getNodeKey(index), entry.Key)
		index++
	}
	assert.Equal(t, count, index)
	assert.Less(t, countedKeys, int64(10*count))
}

func TestListDuringCreationAndDeletion(t *testing.T) {
	store := startServer(t).newStore(etcd.Config{PageSize: 2})
	for _, key := range []string{"a", "b", "c", "d", "e", "f", "g"} {
		setValue(t, store, key, 1)
	}
	var actual []string
	for entry, err := range store.List(t.Context(), "") {
		require.NoError(t, err)
		if actual = append(actual, entry.Key); entry.Key == "a" {
			for _, key := range []string{"c1", "c2", "c3"} {
				setValue(t, store, key, 1)
			}
			require.NoError(t, store.Delete(t.Context(), "e"))
			require.NoError(t, store.Delete(t.Context(), "f"))
		}
	}
	assert.Equal(t, []string{"a", "b", "c", "c1", "c2", "c3", "d", "g"}, actual)
}
