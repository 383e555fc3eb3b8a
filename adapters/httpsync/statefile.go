package httpsync

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/fleetspec/fleetspec/types"
)

const stateFormat = 1

// savedState is the content of [Loop.StateFile].
type savedState struct {
	Format   int             `json:"format"`
	Revision uint64          `json:"revision"`
	Digest   string          `json:"digest"`
	Desire   json.RawMessage `json:"desire"`
	Ack      Ack             `json:"ack"`
	// Checksum is the CRC-32C of the compact JSON without this member.
	Checksum uint32 `json:"checksum,omitzero"`
}

// ReadStateFile returns the last desire and acknowledgement that [Client.Run] saved in
// [Loop.StateFile]. If there is no file yet, both are zero and the error is nil.
func ReadStateFile(path string) (Reply, Ack, error) {
	state, reply, err := loadState(path)
	return reply, state.Ack, err
}

func loadState(path string) (state savedState, reply Reply, _ error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return state, reply, nil
	}
	if err == nil {
		state, reply, err = decodeState(data)
	}
	if err != nil {
		return savedState{}, Reply{}, fmt.Errorf("reading the state file %s: %w", path, err)
	}
	return state, reply, nil
}

// decodeState quotes nothing of data in its errors.
func decodeState(data []byte) (state savedState, reply Reply, _ error) {
	if json.Unmarshal(data, &state) != nil {
		return state, reply, errors.New("it is damaged: invalid JSON")
	}
	if state.Format > stateFormat {
		return state, reply, fmt.Errorf("it has format %d, and this release reads only format %d", state.Format, stateFormat)
	}
	if checksum, err := state.computeChecksum(); err != nil || checksum != state.Checksum {
		return state, reply, errors.New("it is damaged: checksum mismatch")
	}
	reply, err := state.decodeDesire()
	return state, reply, err
}

func (s savedState) decodeDesire() (Reply, error) {
	reply := Reply{Revision: s.Revision, digest: s.Digest}
	err := types.Unmarshal(s.Desire, &reply.Desire)
	return reply, err
}

func (s savedState) computeChecksum() (uint32, error) {
	s.Checksum = 0
	data, err := json.Marshal(s)
	return crc32.Checksum(data, castagnoli), err
}

func saveState(path string, state savedState) (err error) {
	state.Format = stateFormat
	var data []byte
	if state.Checksum, err = state.computeChecksum(); err == nil {
		data, err = json.Marshal(state)
	}
	if err == nil {
		err = writeFileAtomically(path, data)
	}
	if err != nil {
		return fmt.Errorf("writing the state file %s: %w", path, err)
	}
	return nil
}

// writeFileAtomically leaves the old or the new content at path, also after a power failure.
func writeFileAtomically(path string, data []byte) error {
	directory, temporaryPath := filepath.Dir(path), path+".tmp"
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return err
	}
	_ = os.Remove(temporaryPath) // left by a crash; if it remains, OpenFile fails
	file, err := os.OpenFile(temporaryPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = os.Rename(temporaryPath, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporaryPath))
	}
	if runtime.GOOS == "windows" { // which cannot sync a directory
		return nil
	}
	parent, err := os.Open(directory)
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}
