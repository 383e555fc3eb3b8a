package fleetgrpc

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"strconv"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// The metadata keys of a token, and the only algorithm.
const (
	keyAlgorithm = "la"
	keyHost      = "c"
	keyTime      = "rt"
	keyDigest    = "tk"
	algorithm    = "sha256"
)

const (
	minUnixTime     = 1_000_000_000
	maxHostIDLength = 128
)

// A token asserts a caller's host id at a timestamp.
type token struct{ host, time, digest string }

func newToken(host, key string, now time.Time) token {
	t := token{host: host, time: strconv.FormatInt(now.Unix(), 10)}
	t.digest = t.computeDigest(key)
	return t
}

func (t token) computeDigest(key string) string {
	sum := sha256.Sum256([]byte(t.host + "." + t.time + "." + key))
	return hex.EncodeToString(sum[:])
}

func (t token) metadata() map[string]string {
	return map[string]string{keyAlgorithm: algorithm, keyHost: t.host, keyTime: t.time, keyDigest: t.digest}
}

// isSignedWith is false for an empty key, which anyone could sign with.
func (t token) isSignedWith(key string) bool {
	return equalConstantTime(t.digest, t.computeDigest(key)) && key != ""
}

// readToken parses a call's token and makes the checks that need no key.
func readToken(ctx context.Context, now time.Time, maxSkew time.Duration) (token, error) {
	var t token
	var alg string
	for _, field := range []struct {
		key    string
		target *string
	}{{keyAlgorithm, &alg}, {keyHost, &t.host}, {keyTime, &t.time}, {keyDigest, &t.digest}} {
		values := metadata.ValueFromIncomingContext(ctx, field.key)
		if len(values) != 1 {
			return token{}, newUnauthenticatedError("metadata " + field.key + " must be sent exactly once")
		}
		*field.target = values[0]
	}
	if alg != algorithm {
		return token{}, newUnauthenticatedError("metadata la: unknown algorithm, expected " + algorithm)
	}
	if !isValidHostID(t.host) {
		return token{}, newUnauthenticatedError("metadata c: " + hostIDRule)
	}
	timestamp, err := strconv.ParseUint(t.time, 10, 63)
	if err != nil || timestamp < minUnixTime {
		return token{}, newUnauthenticatedError("metadata rt: not a time in Unix seconds")
	}
	if skew := int64(maxSkew / time.Second); int64(timestamp) < now.Unix()-skew || int64(timestamp) > now.Unix()+skew {
		return token{}, newUnauthenticatedError("metadata rt: more than " + maxSkew.String() + " from the server's clock")
	}
	return t, nil
}

const hostIDRule = "a host id is 1 to 128 letters, digits, '-' or '_'"

// isValidHostID keeps separators out of the signed text and of key lookups.
func isValidHostID(id string) bool {
	for _, c := range []byte(id) {
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9', c == '-', c == '_':
		default:
			return false
		}
	}
	return id != "" && len(id) <= maxHostIDLength
}

// equalConstantTime compares in constant time, hashing first so that a difference in
// length does not end the comparison early.
func equalConstantTime(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}

func newUnauthenticatedError(reason string) error { return status.Error(codes.Unauthenticated, reason) }
