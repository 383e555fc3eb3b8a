package bolt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// The errors that Open wraps when it refuses a file.
var (
	ErrLocked      = errors.New("the file is locked by another process or Store")
	ErrForeign     = errors.New("the file is not a fleetspec store")
	ErrNewerFormat = errors.New("the file was written by a newer release")
	ErrDamaged     = errors.New("the file is damaged")
)

const fileMode = 0o600

func openDatabase(path string, options bbolt.Options) (*bbolt.DB, error) {
	options.Timeout = time.Nanosecond // one attempt at the lock; 0 waits forever
	options.FreelistType = bbolt.FreelistMapType
	db, err := bbolt.Open(path, fileMode, &options)
	_, isSystemError := errors.AsType[syscall.Errno](err)
	switch {
	case err == nil || isSystemError:
		return db, err
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, ErrLocked
	case errors.Is(err, bolterrors.ErrInvalid):
		return nil, fmt.Errorf("%w, or its header is damaged: %w", ErrForeign, err)
	case errors.Is(err, bolterrors.ErrVersionMismatch):
		return nil, fmt.Errorf("%w: %w", ErrNewerFormat, err)
	}
	return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
}

// openAndLoad opens the file for writing and copies its shadows to memory.
func openAndLoad(path string, memory *shadow.MemoryStore) (*bbolt.DB, error) {
	if err := verifyFile(path); err != nil {
		return nil, err
	}
	db, err := openDatabase(path, bbolt.Options{})
	if err != nil {
		return nil, err
	}
	isNew := false
	err = db.View(func(tx *bbolt.Tx) error {
		if isNew = hasNoBuckets(tx); isNew {
			return nil
		}
		return readShadows(tx, func(key string, parts records) error {
			decoded, err := decodeShadow(key, parts)
			if err == nil {
				memory.Set(key, decoded)
			}
			return err
		})
	})
	if isNew { // An empty file that existed before has the mode of its creator.
		err = errors.Join(os.Chmod(path, fileMode), db.Update(createBuckets), syncParentDirectory(path))
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// verifyFile checks an existing file in read-only mode. In read-write mode bbolt
// can write to a foreign file, and panics on a damaged one while it holds the lock.
func verifyFile(path string) (err error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%w: its mode is %v, not that of a regular file", ErrForeign, info.Mode())
	case info.Size() == 0:
		return nil
	}
	db, err := openDatabase(path, bbolt.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
		err = errors.Join(err, db.Close())
	}()
	return db.View(verifyContent)
}

func verifyContent(tx *bbolt.Tx) error {
	info, err := os.Stat(tx.DB().Path())
	if err != nil {
		return err
	}
	if info.Size() < tx.Size() {
		return fmt.Errorf("%w: it is truncated to %d of %d bytes", ErrDamaged, info.Size(), tx.Size())
	}
	// This precedes Check, on whose goroutine a memory fault cannot be recovered.
	if !hasNoBuckets(tx) {
		if err := readShadows(tx, func(string, records) error { return nil }); err != nil {
			return err
		}
	}
	// Check allocates for each page that a page header claims.
	stats := tx.Cursor().Bucket().Stats()
	if pageCount := int64(stats.LeafOverflowN) + int64(stats.BranchOverflowN); pageCount < 0 || pageCount > tx.Size()/int64(tx.DB().Info().PageSize) {
		return fmt.Errorf("%w: its page headers claim %d overflow pages, more than the file holds", ErrDamaged, pageCount)
	}
	for problem := range tx.Check() {
		if err == nil {
			err = fmt.Errorf("%w: %w", ErrDamaged, problem)
		}
	}
	return err
}

// syncParentDirectory makes the directory entry of path durable.
func syncParentDirectory(path string) error {
	if runtime.GOOS == "windows" { // which cannot sync a directory
		return nil
	}
	directory, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(directory.Sync(), directory.Close())
}
