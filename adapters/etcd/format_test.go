package etcd_test

import (
	"compress/gzip"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	clientv3 "go.etcd.io/etcd/client/v3"

	"github.com/fleetspec/fleetspec/adapters/etcd"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// format1Prefixes and buildFormat1Shadows are the content of
// testdata/format1.json.gz: every etcd key and value after release 0.1.0 stored
// each shadow under each prefix. The file must never be edited.
var format1Prefixes = []string{"", "/no/final/slash", "tenant ü/head/"}

func buildFormat1Shadows(t *testing.T) map[string]shadow.Shadow {
	build := func(ack shadow.Ack, reported string, desired ...string) shadow.Shadow {
		s := shadow.Shadow{Ack: ack}
		_, err := s.Reported.Replace([]byte(reported))
		require.NoError(t, err)
		for _, doc := range desired {
			_, err = s.Desired.Replace([]byte(doc))
			require.NoError(t, err)
		}
		return s
	}
	shadows := map[string]shadow.Shadow{
		"desired-only":  build(shadow.Ack{}, `{}`, `{"apps":[]}`),
		"reported-only": build(shadow.Ack{}, `{"id":9007199254740993,"max":18446744073709551615}`),
		"acked":         build(shadow.Ack{Revision: 2}, `{"fan":"on"}`, `{"fan":"off"}`, `{"fan":"on"}`),
		"failed":        build(shadow.Ack{Revision: 1, Failure: "disk <full> \"süd\"\n"}, `{"fan":"off"}`, `{"fan":"on"}`),
		"spelling":      build(shadow.Ack{}, `{"\u0061":"<&>\/\ud800","a":2}`, "{ \"z\" : 1.0,\r\n\t\"a\":[1E+2, -0] }"),
		"large":         build(shadow.Ack{}, `{"r":"`+strings.Repeat("r", shadow.DefaultMaxBytes-8)+`"}`, `{"d":"`+strings.Repeat("d", 300_000)+`"}`),
	}
	for i, key := range []string{"a", "a/", "a/b", "a\x00", "/", "../a", "head/a", "desired/a", " a%2F\"\n", "节点😀", strings.Repeat("k", shadow.MaxKeyBytes)} {
		shadows[key] = build(shadow.Ack{}, `{"up":true}`, `{"n":1`+strings.Repeat("0", i)+`}`)
	}
	return shadows
}

func startFormat1Server(t *testing.T) *server {
	s := startServer(t)
	client := s.newClient()
	for key, value := range readFormat1Dump(t) {
		_, err := client.Put(t.Context(), key, value)
		require.NoError(t, err)
	}
	return s
}

func dumpKeys(t *testing.T, s *server) map[string]string {
	reply, err := s.newClient().Get(t.Context(), "", clientv3.WithPrefix())
	require.NoError(t, err)
	dump := map[string]string{}
	for _, kv := range reply.Kvs {
		dump[string(kv.Key)] = string(kv.Value)
	}
	return dump
}

func readFormat1Dump(t *testing.T) (dump map[string]string) {
	file, err := os.Open("testdata/format1.json.gz")
	require.NoError(t, err)
	defer file.Close()
	reader, err := gzip.NewReader(file)
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(reader).Decode(&dump))
	return dump
}

func TestFormat1Opens(t *testing.T) {
	s, expected := startFormat1Server(t), buildFormat1Shadows(t)
	for _, prefix := range format1Prefixes {
		store := s.newStore(etcd.Config{Prefix: prefix, PageSize: 5})
		var keys []string
		for entry, err := range store.List(t.Context(), "") {
			require.NoError(t, err)
			keys = append(keys, entry.Key)
			assert.True(t, expected[entry.Key].Equal(entry.Shadow), "List: %q", entry.Key)
			read, err := store.Get(t.Context(), entry.Key)
			require.NoError(t, err)
			assert.True(t, expected[entry.Key].Equal(read), "Get: %q", entry.Key)
		}
		assert.Equal(t, slices.Sorted(maps.Keys(expected)), keys)
		updated := setValue(t, store, "acked", 1)
		assert.Equal(t, `{"fan":"on","n":1}`, string(updated.Desired.JSON()))
		assert.EqualValues(t, 3, updated.Desired.Revision())
	}
}

func TestWritesUpgradeFormat1(t *testing.T) {
	s, expected := startFormat1Server(t), buildFormat1Shadows(t)
	writer, reader := s.newStore(etcd.Config{}), s.newStore(etcd.Config{PageSize: 5})
	keys := slices.Sorted(maps.Keys(expected))
	for _, change := range []func(*shadow.Shadow) error{recordContact(1), mergeDesired(`{"added":1}`), replaceReport(1, 10)} {
		for _, key := range slices.Backward(keys) { // each List has pages of both formats
			_, err := writer.Update(t.Context(), key, change)
			require.NoError(t, err)
			changed := expected[key]
			require.NoError(t, change(&changed))
			expected[key] = changed
			if key != "a/" && key != keys[0] {
				continue
			}
			actual := map[string]shadow.Shadow{}
			for entry, err := range reader.List(t.Context(), "") {
				require.NoError(t, err)
				actual[entry.Key] = entry.Shadow
			}
			require.True(t, maps.EqualFunc(expected, actual, shadow.Shadow.Equal), "after the update of %q", key)
		}
	}
	original := readFormat1Dump(t)
	for key, value := range dumpKeys(t, s) {
		if strings.HasPrefix(key, etcd.DefaultPrefix) {
			assert.True(t, strings.HasPrefix(value, `{"format":2,`), "key %q: %.100s", key, value)
		} else {
			assert.True(t, value == original[key], "key %q of another store changed", key)
		}
	}
}
