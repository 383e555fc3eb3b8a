package httpsync

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/fuzz/workload"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func requireRoundTrip(t *testing.T, base, target []byte) (frameSize int) {
	frame := encodeDeltaFrame(base, target)
	delta, err := decodeDeltaFrame(new(bytes.Buffer), frame, 2*len(target))
	require.NoError(t, err)
	actual, err := applyDelta(nil, base, delta, len(target))
	require.NoError(t, err)
	require.Equal(t, string(target), string(actual))
	return len(frame)
}

func TestDeltaFollowsInsertionsRemovalsAndMoves(t *testing.T) {
	base, random := workload.Shapes()[1].Generate(1).Report, rand.New(rand.NewPCG(1, 2))
	for range 200 {
		i := random.IntN(len(base))
		j := i + random.IntN(len(base)-i)
		for _, target := range [][]byte{
			slices.Concat(base[:i], base[j:]), slices.Concat(base[:i], []byte("inserted"), base[i:]), slices.Concat(base[j:], base[:j]),
		} {
			require.Less(t, requireRoundTrip(t, base, target), 500, "offsets %d and %d", i, j)
		}
	}
}

func FuzzDeltaRoundTrip(f *testing.F) {
	w := workload.Shapes()[0].Generate(1)
	f.Add(w.Report, w.NextReport)
	f.Add([]byte(nil), w.Report)
	f.Add(w.Report, []byte(nil))
	f.Fuzz(func(t *testing.T, base, target []byte) {
		requireRoundTrip(t, base, target)
		var token baseToken
		token.prefixSize, token.suffixSize = measureSharedEnds(base, target)
		require.True(t, token.fits(len(base)) && token.fits(len(target)))
		require.Equal(t, token.appendBase(nil, base), token.appendBase(nil, target))
	})
}

func FuzzDeltaFrame(f *testing.F) {
	const limit = 2000
	w := workload.Shapes()[0].Generate(1)
	f.Add(encodeDeltaFrame(w.Report, w.NextReport))
	f.Add(encodeDeltaFrame(nil, w.Report))
	f.Add(encodeDeltaFrame(nil, make([]byte, 1<<20)))
	f.Fuzz(func(t *testing.T, frame []byte) {
		if len(frame) == 0 {
			return
		}
		var buffer bytes.Buffer
		delta, _ := decodeDeltaFrame(&buffer, frame, limit)
		require.Less(t, buffer.Len(), 2*limit)
		target, _ := applyDelta(nil, w.Report, delta, limit)
		require.LessOrEqual(t, len(target), limit)
	})
}

func TestDeltaOnAnotherBaseIsRefused(t *testing.T) {
	delta := appendDelta(nil, []byte(`{"version":"1","count":1}`), []byte(`{"version":"1","count":2}`))
	for _, base := range []string{`{"version":"2","count":1}`, `{}`} {
		_, err := applyDelta(nil, []byte(base), delta, 100)
		require.ErrorIs(t, err, errInvalidDelta)
	}
}

func FuzzHeaders(f *testing.F) {
	for _, text := range []string{"1.2.3.4.5.6", "1.2.3.4.5.6.later", "3w5e11264sgsg.0.0", "..", "0.0.3w5e11264sgsf.1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var request, requestCopy syncRequest
		if request.parse(text) == nil {
			require.NoError(t, requestCopy.parse(request.String()))
			require.Equal(t, request, requestCopy)
		}
		var result, resultCopy syncResult
		if result.parse(text) == nil {
			require.NoError(t, resultCopy.parse(result.String()))
			require.Equal(t, result, resultCopy)
		}
		var token baseToken
		if token.parse(text) == nil && token.fits(len(text)) {
			require.Len(t, token.appendBase(nil, []byte(text)), int(token.prefixSize+token.suffixSize))
		}
	})
}

func FuzzStateFile(f *testing.F) {
	path := filepath.Join(f.TempDir(), "state.json")
	require.NoError(f, saveState(path, savedState{Revision: 3, Digest: "ab", Desire: []byte(`{"k": "<1>"}`), Ack: Ack{shadow.Ack{Revision: 3}, "ab"}}))
	data, err := os.ReadFile(path)
	require.NoError(f, err)
	expected, _, err := decodeState(data)
	require.NoError(f, err)
	f.Add(data)
	f.Add(bytes.Replace(data, []byte("3"), []byte("4"), 1))
	f.Add([]byte("null"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if actual, _, err := decodeState(data); err == nil {
			expectedJSON, _ := json.Marshal(expected)
			actualJSON, _ := json.Marshal(actual)
			require.Equal(t, expectedJSON, actualJSON, "a changed file must fail its checksum")
		}
	})
}
