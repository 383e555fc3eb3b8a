package stats

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestSamplerContinuesAfterErrors(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 45*time.Second)
		defer cancel()
		errSource, polls, start := errors.New("broken"), int64(0), time.Now().Unix()
		s := NewSampler(10*time.Second, Values(func(ctx context.Context) (map[string]int64, error) {
			switch polls++; polls {
			case 2:
				return map[string]int64{"a": 2}, errSource
			case 3:
				return map[string]int64{"a": -1}, nil
			case 5:
				<-ctx.Done()
				return nil, ctx.Err()
			}
			return map[string]int64{"a": polls}, nil
		}))
		var errs []error
		done := make(chan error)
		go func() { done <- s.Run(ctx, 0, func(err error) { errs = append(errs, err) }) }()
		for range 44 { // the last reads happen while the source hangs
			time.Sleep(time.Second)
			s.Snapshot().Get("a").Items[0].Value = 99
		}
		assert.ErrorIs(t, <-done, context.DeadlineExceeded)
		assert.Equal(t, []int64{start, 1, start + 10, 2, start + 30, 4}, flattenPoints(s.Snapshot().Get("a")))
		if assert.Len(t, errs, 2) {
			assert.ErrorIs(t, errs[0], errSource)
			assert.ErrorIs(t, errs[1], ErrNegative)
		}
	})
}

func TestSamplerSettings(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := NewSampler(0, func(context.Context) (Record, error) {
		cancel()
		return nil, errors.New("broken")
	})
	assert.ErrorContains(t, NewSampler(0, nil).Run(ctx, 0, nil), "no source")
	assert.ErrorContains(t, s.Run(ctx, -1, nil), "negative")
	assert.ErrorIs(t, s.Run(ctx, time.Hour, nil), context.Canceled)
}
