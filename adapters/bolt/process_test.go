package bolt

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

const childPathVariable = "BOLT_TEST_CHILD_PATH"

func TestMain(m *testing.M) {
	if path := os.Getenv(childPathVariable); path != "" {
		writeUntilKilled(path)
		return
	}
	os.Exit(m.Run())
}

// writeUntilKilled prints a key and a revision for each acknowledged write and each watch event.
func writeUntilKilled(path string) {
	store, err := Open(path)
	if err != nil {
		log.Fatal(err)
	}
	for i := range 16 {
		go func() {
			for key := strconv.Itoa(i / 2); ; {
				updated, err := store.Update(context.Background(), key, incrementRevisions)
				if err != nil {
					log.Fatal(err)
				}
				fmt.Println(key, updated.Desired.Revision())
			}
		}()
	}
	go func() {
		for event, err := range store.Watch(context.Background(), "") {
			if err != nil {
				log.Fatal(err)
			}
			if event.Key != "" {
				fmt.Println(event.Key, event.Shadow.Desired.Revision())
			}
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin) // ends if the parent exits
}

func TestAcknowledgedWritesSurviveSIGKILL(t *testing.T) {
	path, acknowledged := makePath(t), map[string]uint64{}
	for round := range 12 {
		child := exec.CommandContext(t.Context(), os.Args[0])
		child.Env, child.Stderr = append(os.Environ(), childPathVariable+"="+path), os.Stderr
		_, err := child.StdinPipe()
		require.NoError(t, err)
		output, err := child.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, child.Start())

		lineCount, killAfter := 0, 20+17*round
		for lines := bufio.NewScanner(output); lines.Scan(); {
			var key string
			var revision uint64
			_, err := fmt.Sscan(lines.Text(), &key, &revision)
			require.NoError(t, err)
			acknowledged[key] = max(acknowledged[key], revision)
			if lineCount++; lineCount == killAfter {
				_, err := Open(path)
				require.ErrorIs(t, err, ErrLocked)
				require.NoError(t, child.Process.Kill())
			}
		}
		require.Error(t, child.Wait())
		require.GreaterOrEqual(t, lineCount, killAfter, "the child exited by itself")

		store := openStore(t, path)
		for key, revision := range acknowledged {
			stored, err := store.Get(t.Context(), key)
			require.NoError(t, err)
			count := stored.Desired.Revision()
			require.GreaterOrEqual(t, count, revision, "key %s", key)
			require.Equal(t, []uint64{count, count, count}, []uint64{stored.Reported.Revision(), stored.Ack.Revision, stored.Order.Sequence}, "parts of key %s", key)
		}
		require.NoError(t, store.Close())
	}
}
