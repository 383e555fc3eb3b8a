package bolt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.etcd.io/bbolt"

	"github.com/fleetspec/fleetspec/types/shadow"
)

// backupBatchSize is the number of shadows in one transaction of a backup.
const backupBatchSize = 64

// Backup writes the shadows, as they were at one instant, to a new file that [Open]
// accepts. The file has mode 0600 and appears at path only when it is complete and
// durable. If path exists, the error wraps [fs.ErrExist].
//
// Writers continue meanwhile: the copy is made from memory, because a bbolt read
// transaction would block every write that grows the file.
func (s *Store) Backup(ctx context.Context, path string) error {
	if err := s.writeBackup(ctx, path); err != nil {
		return fmt.Errorf("bolt: back up to %q: %w", path, err)
	}
	return nil
}

func (s *Store) writeBackup(ctx context.Context, path string) error {
	entries, err := s.takeSnapshot(ctx)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil {
		return fs.ErrExist
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	err = errors.Join(temporary.Close(), s.writeEntries(ctx, temporary.Name(), entries))
	if err == nil {
		err = os.Rename(temporary.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporary.Name()))
	}
	return syncParentDirectory(path)
}

// takeSnapshot copies no document, as they are immutable.
func (s *Store) takeSnapshot(ctx context.Context) (entries []shadow.Entry, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for entry, err := range s.List(ctx, "") {
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// writeEntries syncs each transaction, since one large sync would delay those of the store.
func (s *Store) writeEntries(ctx context.Context, path string, entries []shadow.Entry) (err error) {
	db, err := openDatabase(path, bbolt.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if err := db.Update(createBuckets); err != nil {
		return err
	}
	for chunk := range slices.Chunk(entries, backupBatchSize) {
		if err := s.checkUsable(ctx); err != nil {
			return err
		}
		writes := make([]write, len(chunk))
		for i, entry := range chunk {
			writes[i] = newWrite(entry.Key, version{entry.Shadow, true}, shadow.AllParts)
		}
		if err := commitWrites(db, writes); err != nil {
			return err
		}
	}
	return nil
}
