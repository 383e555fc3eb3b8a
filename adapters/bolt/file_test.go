package bolt

import (
	"bytes"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"
)

func assertPrivateMode(t *testing.T, path string) {
	t.Helper()
	info, err := os.Stat(path)
	require.NoError(t, err)
	if runtime.GOOS != "windows" {
		assert.Equal(t, fs.FileMode(0o600), info.Mode())
	}
}

func TestNewFileIsPrivate(t *testing.T) {
	absent, empty := makePath(t), makePath(t)
	require.NoError(t, os.WriteFile(empty, nil, 0o644))
	for _, path := range []string{absent, empty} {
		openStore(t, path)
		assertPrivateMode(t, path)
	}
}

func TestOpenRefusesBadPaths(t *testing.T) {
	for path, expected := range map[string]error{"": fs.ErrNotExist, t.TempDir(): ErrForeign, filepath.Join(t.TempDir(), "absent", "a.db"): fs.ErrNotExist} {
		_, err := Open(path)
		assert.ErrorIs(t, err, expected, path)
	}
}

// buildFile returns the used pages of a store with 20 shadows, after edit.
func buildFile(t *testing.T, edit func(*bbolt.Tx) error) (content []byte, shadows map[string]string) {
	store := openStore(t, makePath(t))
	for i := range 20 {
		update(t, store, strconv.Itoa(i), incrementRevisions)
	}
	require.NoError(t, store.db.Update(edit))
	var buffer bytes.Buffer
	require.NoError(t, store.db.View(func(tx *bbolt.Tx) error {
		_, err := tx.WriteTo(&buffer)
		return err
	}))
	return buffer.Bytes(), listShadows(t, store)
}

func skipEdit(*bbolt.Tx) error { return nil }

func TestOpenRefusesBadFiles(t *testing.T) {
	buildEdited := func(edit func(*bbolt.Tx) error) []byte {
		content, _ := buildFile(t, edit)
		return content
	}
	valid := buildEdited(skipEdit)
	// Bytes 12 to 15 of a page are its number of overflow pages.
	badHeader, recordOffset := bytes.Clone(valid), bytes.Index(valid, []byte(`"count":1`))
	copy(badHeader[recordOffset-recordOffset%os.Getpagesize()+12:], "\x7f\x7f\x7f\x7f")
	for name, c := range map[string]struct {
		content  []byte
		expected error
	}{
		"short text":      {[]byte("text"), ErrForeign},
		"long text":       {bytes.Repeat([]byte("text"), 10_000), ErrForeign},
		"other database":  {buildEdited(func(tx *bbolt.Tx) error { return tx.DeleteBucket(markerBucket) }), ErrForeign},
		"newer layout":    {buildEdited(func(tx *bbolt.Tx) error { return tx.Bucket(markerBucket).Put(layoutKey, []byte("2")) }), ErrNewerFormat},
		"missing bucket":  {buildEdited(func(tx *bbolt.Tx) error { return tx.DeleteBucket([]byte("desired")) }), ErrDamaged},
		"missing part":    {buildEdited(func(tx *bbolt.Tx) error { return tx.Bucket([]byte("head")).DeleteBucket([]byte("9")) }), ErrDamaged},
		"page header":     {badHeader, ErrDamaged},
		"truncated":       {valid[:len(valid)/2], ErrDamaged},
		"only one page":   {valid[:os.Getpagesize()], ErrDamaged},
		"changed content": {bytes.ReplaceAll(valid, []byte(`"count":1`), []byte(`"count":2`)), ErrDamaged},
		"newer part": {buildEdited(func(tx *bbolt.Tx) error {
			record := []byte(`{"format":99}`)
			sum := computeChecksum([]byte("1"), record)
			record = append(record, byte(sum>>24), byte(sum>>16), byte(sum>>8), byte(sum))
			return tx.Bucket([]byte("head")).Bucket([]byte("1")).Put(recordKey, record)
		}), ErrNewerFormat},
	} {
		t.Run(name, func(t *testing.T) {
			path := makePath(t)
			require.NoError(t, os.WriteFile(path, c.content, 0o600))
			for range 2 { // the first attempt must release the lock
				_, err := Open(path)
				require.ErrorIs(t, err, c.expected)
				assert.ErrorContains(t, err, strconv.Quote(path))
			}
			actual, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(c.content, actual), "Open changed the file")
		})
	}
}

// Damage to a page after the two meta pages is detected, unless the page is unused.
func TestDamagedPagesNeverYieldWrongData(t *testing.T) {
	valid, expected := buildFile(t, skipEdit)
	path, pageSize, refusalCount := makePath(t), os.Getpagesize(), 0
	random := rand.NewChaCha8([32]byte{1})
	for offset := 2 * pageSize; offset < len(valid); offset += pageSize {
		for _, damage := range []func(page []byte){
			func(page []byte) { clear(page) },
			func(page []byte) { _, _ = random.Read(page) },
			func(page []byte) { _, _ = random.Read(page[16:]) }, // after the page header
			func(page []byte) { page[16+random.Uint64()%256] ^= 1 << (random.Uint64() % 8) },
		} {
			content := bytes.Clone(valid)
			damage(content[offset : offset+pageSize])
			require.NoError(t, os.WriteFile(path, content, 0o600))
			store, err := Open(path)
			if err != nil {
				require.True(t, errors.Is(err, ErrDamaged) || errors.Is(err, ErrForeign), "offset %d: %v", offset, err)
				refusalCount++
				continue
			}
			require.Equal(t, expected, listShadows(t, store), "offset %d", offset)
			require.NoError(t, store.Close())
		}
	}
	assert.Greater(t, refusalCount, 100)
}
