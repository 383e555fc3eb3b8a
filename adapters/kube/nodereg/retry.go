package nodereg

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	maxAttempts       = 5
	initialRetryDelay = 50 * time.Millisecond
)

// errConcurrentWrite means that another writer modified the node between two requests.
var errConcurrentWrite = errors.New("another writer modified the node concurrently")

// retry repeats try while its error is transient, sleeping only between
// attempts. The error is the last attempt's, joined with the context's if that ended.
func retry[T any](ctx context.Context, try func() (*T, error)) (*T, error) {
	var result *T
	var err error
	backoff := wait.Backoff{Steps: maxAttempts, Duration: initialRetryDelay, Factor: 2, Jitter: 0.2}
	stopped := wait.ExponentialBackoffWithContext(ctx, backoff, func(context.Context) (bool, error) {
		result, err = try()
		return err == nil || !isTransient(err), nil
	})
	if stopped != nil {
		err = errors.Join(err, ctx.Err())
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func isTransient(err error) bool {
	return errors.Is(err, errConcurrentWrite) ||
		apierrors.IsConflict(err) || apierrors.IsTooManyRequests(err) ||
		apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err) ||
		apierrors.IsInternalError(err) || apierrors.IsServiceUnavailable(err) ||
		utilnet.IsConnectionRefused(err) || utilnet.IsConnectionReset(err) || utilnet.IsTimeout(err) ||
		utilnet.IsProbableEOF(err) || utilnet.IsHTTP2ConnectionLost(err)
}
