package httpsync_test

import (
	"bytes"
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/types"
)

func TestUnencodableResourceIsNamedWithItsPath(t *testing.T) {
	f := newFixture(t, `{"apps":[]}`)
	var log bytes.Buffer
	f.Logger = slog.New(slog.NewTextHandler(&log, nil))
	f.Resource = func(context.Context, httpsync.Caller, types.ResourceInfo) (value types.ResourceValue, _ error) {
		value.Value.Value = types.Configuration{Name: "lunch", Data: map[string]string{"menu": "caf\xe9"}}
		return value, nil
	}
	status, body := f.post(httpsync.DesirePath, `{"infos":[{"kind":"config","name":"lunch","version":"7"}]}`)
	assert.Equal(t, 500, status)
	for _, text := range []string{body, log.String()} {
		assert.Contains(t, text, `config \"lunch\" of version \"7\" cannot be encoded: value.data.menu: invalid UTF-8`)
		assert.NotContains(t, text, "caf")
	}
}
