package bolt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/fleetspec/fleetspec/fuzz/storetest"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func makePath(t testing.TB) string { return filepath.Join(t.TempDir(), "shadows.db") }

func openStore(t testing.TB, path string) *Store {
	t.Helper()
	store, err := Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	return store
}

// incrementRevisions changes all four parts, so that each shows the number of calls.
func incrementRevisions(s *shadow.Shadow) error {
	count := s.Desired.Revision() + 1
	doc := fmt.Appendf(nil, `{"count":%d,"padding":%q}`, count, strings.Repeat("x", 3000))
	_, desireErr := s.Desired.Replace(doc)
	_, reportErr := s.Reported.Replace(doc)
	s.Ack.Revision, s.Order.Sequence = count, count
	return errors.Join(desireErr, reportErr)
}

func update(t testing.TB, store *Store, key string, change func(*shadow.Shadow) error) {
	t.Helper()
	_, err := store.Update(t.Context(), key, change)
	assert.NoError(t, err)
}

func listShadows(t testing.TB, store *Store) map[string]string {
	t.Helper()
	shadows := map[string]string{}
	for entry, err := range store.List(t.Context(), "") {
		require.NoError(t, err)
		shadows[entry.Key] = string(shadow.Marshal(entry.Shadow))
	}
	return shadows
}

// assertFileMatchesMemory closes store.
func assertFileMatchesMemory(t *testing.T, store *Store) {
	t.Helper()
	expected, path := listShadows(t, store), store.db.Path()
	require.NoError(t, store.Close())
	reopened, err := Open(path)
	require.NoError(t, err)
	assert.Equal(t, expected, listShadows(t, reopened))
	require.NoError(t, reopened.Close())
}

// blockCommits holds bbolt's write lock until the result is called.
func blockCommits(t *testing.T, store *Store) (unblock func()) {
	tx, err := store.db.Begin(true)
	require.NoError(t, err)
	unblock = sync.OnceFunc(func() { assert.NoError(t, tx.Rollback()) })
	t.Cleanup(unblock)
	return unblock
}

func waitForPendingWrites(t *testing.T, store *Store, count int) {
	t.Helper()
	require.Eventually(t, func() bool {
		store.mu.Lock()
		defer store.mu.Unlock()
		return len(store.pending) == count
	}, time.Minute, time.Millisecond)
}

func getTransactionID(t testing.TB, store *Store) (id int) {
	require.NoError(t, store.db.View(func(tx *bbolt.Tx) error { id = tx.ID(); return nil }))
	return id
}

func getAllocatedBytes(store *Store) int64 {
	stats := store.db.Stats()
	return stats.TxStats.GetPageAlloc()
}

// verifyingStore compares the file with memory after each write.
type verifyingStore struct {
	*Store
	t *testing.T
}

func (s verifyingStore) Update(ctx context.Context, key string, change func(*shadow.Shadow) error) (shadow.Shadow, error) {
	updated, err := s.Store.Update(ctx, key, change)
	s.mu.Lock()
	defer s.mu.Unlock()
	if expected := s.getCommitted(key); expected.exists && s.pending[key] == nil {
		assert.NoError(s.t, s.db.View(func(tx *bbolt.Tx) error {
			var parts records
			for i, p := range partBuckets {
				parts[i] = readRecord(tx.Bucket(p.name), []byte(key))
			}
			actual, err := decodeShadow(key, parts)
			assert.Zero(s.t, actual.ChangedParts(expected.shadow), "parts of %q that differ in the file", key)
			return err
		}))
	}
	return updated, err
}

func TestConformance(t *testing.T) {
	storetest.Run(t, func(t *testing.T) shadow.Store {
		store := openStore(t, makePath(t))
		return verifyingStore{store, t}
	})
}

func TestReopen(t *testing.T) {
	store := openStore(t, makePath(t))
	for _, key := range []string{"a", "a\x00", "deleted", "emptied", "recreated", strings.Repeat("k", shadow.MaxKeyBytes)} {
		update(t, store, key, incrementRevisions)
	}
	require.NoError(t, store.Delete(t.Context(), "deleted"))
	require.NoError(t, store.Delete(t.Context(), "recreated"))
	update(t, store, "recreated", func(s *shadow.Shadow) error { s.Touch(time.Now()); return nil })
	update(t, store, "emptied", func(s *shadow.Shadow) error { *s = shadow.Shadow{}; return nil })
	require.Len(t, listShadows(t, store), 5)
	assertFileMatchesMemory(t, store)
}

func TestUncommittedWriteIsInvisible(t *testing.T) {
	store := openStore(t, makePath(t))
	update(t, store, "old", incrementRevisions)
	expected := listShadows(t, store)
	unblock := blockCommits(t, store)
	var writers sync.WaitGroup
	writers.Go(func() { update(t, store, "old", incrementRevisions) })
	writers.Go(func() { update(t, store, "new", incrementRevisions) })
	waitForPendingWrites(t, store, 2)

	assert.Equal(t, expected, listShadows(t, store))
	_, err := store.Get(t.Context(), "new")
	assert.ErrorIs(t, err, shadow.ErrNotFound)
	unchanged, err := store.Update(t.Context(), "old", func(*shadow.Shadow) error { return nil })
	require.NoError(t, err)
	assert.EqualValues(t, 1, unchanged.Desired.Revision())

	unblock()
	writers.Wait()
	assert.Len(t, listShadows(t, store), 2)
}

func TestConcurrentWritesShareATransaction(t *testing.T) {
	const writerCount = 100
	store := openStore(t, makePath(t))
	firstID, errRejected := getTransactionID(t, store), errors.New("rejected")
	unblock := blockCommits(t, store)
	var writers sync.WaitGroup
	for i := range writerCount {
		writers.Go(func() { update(t, store, strconv.Itoa(i), incrementRevisions) })
	}
	waitForPendingWrites(t, store, writerCount)
	_, err := store.Update(t.Context(), "failing", func(s *shadow.Shadow) error { return errors.Join(incrementRevisions(s), errRejected) })
	assert.ErrorIs(t, err, errRejected)
	assert.Panics(t, func() { update(t, store, "0", func(*shadow.Shadow) error { panic("in the callback") }) })
	unblock()
	writers.Wait()
	assert.LessOrEqual(t, getTransactionID(t, store)-firstID, 2)
	assert.Len(t, listShadows(t, store), writerCount)
	assertFileMatchesMemory(t, store)
}

func TestOnlyChangedPartsAreWritten(t *testing.T) {
	const documentSize = 200_000
	store := openStore(t, makePath(t))
	replaceReport := func(letter string) func(*shadow.Shadow) error {
		return func(s *shadow.Shadow) error {
			_, err := s.Reported.Replace(fmt.Appendf(nil, `{"a":%q}`, strings.Repeat(letter, documentSize)))
			return err
		}
	}
	measureWrite := func(key string, change func(*shadow.Shadow) error) int {
		before := getAllocatedBytes(store)
		update(t, store, key, change)
		return int(getAllocatedBytes(store) - before)
	}
	for _, key := range []string{"a", "b", "c"} {
		update(t, store, key, replaceReport("x"))
	}
	assert.Zero(t, measureWrite("b", replaceReport("x")))
	assert.Less(t, measureWrite("b", func(s *shadow.Shadow) error { s.Touch(time.Now()); return nil }), documentSize/2)
	assert.InDelta(t, documentSize, measureWrite("b", replaceReport("y")), documentSize/2)
}

func TestFailedCommitChangesNothing(t *testing.T) {
	store := openStore(t, makePath(t))
	update(t, store, "a", incrementRevisions)
	expected := listShadows(t, store)
	store.db.MaxSize = 1
	var attempted shadow.Shadow
	_, err := store.Update(t.Context(), "a", func(s *shadow.Shadow) error {
		_, err := s.Reported.Replace(fmt.Appendf(nil, `{"a":%q}`, strings.Repeat("x", 500_000)))
		attempted = *s
		return err
	})
	require.ErrorIs(t, err, bolterrors.ErrMaxSizeReached)
	assert.Equal(t, expected, listShadows(t, store))

	// This is the state of the file if only the last sync of that transaction fails.
	store.db.MaxSize = 0
	require.NoError(t, commitWrites(store.db, []write{newWrite("a", version{attempted, true}, shadow.ReportedPart)}))
	update(t, store, "b", incrementRevisions)
	assertFileMatchesMemory(t, store)
}

func TestCancellationDuringCommit(t *testing.T) {
	store := openStore(t, makePath(t))
	unblock := blockCommits(t, store)
	ctx, cancel := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	writer.Go(func() {
		_, err := store.Update(ctx, "a", incrementRevisions)
		assert.ErrorIs(t, err, context.Canceled)
	})
	waitForPendingWrites(t, store, 1)
	cancel()
	writer.Wait()
	unblock()
	updated, err := store.Update(t.Context(), "a", incrementRevisions)
	require.NoError(t, err)
	assert.EqualValues(t, 2, updated.Desired.Revision())
}

func TestClose(t *testing.T) {
	path, ctx := makePath(t), t.Context()
	store := openStore(t, path)
	nextEvent, stop := iter.Pull2(store.Watch(ctx, ""))
	defer stop()
	event, _, _ := nextEvent()
	require.Equal(t, shadow.Synced, event.Type)

	unblock := blockCommits(t, store)
	var group sync.WaitGroup
	group.Go(func() { update(t, store, "queued", incrementRevisions) })
	waitForPendingWrites(t, store, 1)
	group.Go(func() { assert.NoError(t, store.Close()) })
	_, activeWatchErr, _ := nextEvent()
	unblock()
	group.Wait()

	_, getErr := store.Get(ctx, "a")
	_, updateErr := store.Update(ctx, "a", incrementRevisions)
	var listErr, watchErr error
	for _, listErr = range store.List(ctx, "absent") {
		continue
	}
	for _, watchErr = range store.Watch(ctx, "") {
		continue
	}
	for _, err := range []error{activeWatchErr, getErr, updateErr, store.Delete(ctx, "a"), listErr, watchErr, store.Backup(ctx, makePath(t))} {
		assert.ErrorIs(t, err, ErrClosed)
	}
	assert.Contains(t, listShadows(t, openStore(t, path)), "queued")
}

func TestBackup(t *testing.T) {
	const keyCount = 3 * backupBatchSize
	store := openStore(t, makePath(t))
	updateAll := func() {
		for i := range keyCount {
			update(t, store, fmt.Sprintf("%03d", keyCount-i), incrementRevisions)
		}
	}
	updateAll()
	var writer sync.WaitGroup
	writer.Go(updateAll)
	path := makePath(t)
	require.NoError(t, store.Backup(t.Context(), path))
	writer.Wait()
	assertPrivateMode(t, path)

	// Keys are updated in descending order, so at any instant revisions ascend.
	restored, previous := openStore(t, path), uint64(1)
	for entry, err := range restored.List(t.Context(), "") {
		require.NoError(t, err)
		require.GreaterOrEqual(t, entry.Shadow.Desired.Revision(), previous)
		previous = entry.Shadow.Desired.Revision()
	}
	assert.Len(t, listShadows(t, restored), keyCount)
	assert.ErrorIs(t, store.Backup(t.Context(), store.db.Path()), fs.ErrExist)
	assert.ErrorIs(t, store.Backup(t.Context(), filepath.Join(t.TempDir(), "absent", "backup.db")), fs.ErrNotExist)
	files, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	assert.Len(t, files, 1)

	blockCommits(t, store) // a backup needs none of bbolt's locks
	path = makePath(t)
	require.NoError(t, store.Backup(t.Context(), path))
	assert.Equal(t, listShadows(t, store), listShadows(t, openStore(t, path)))
}
