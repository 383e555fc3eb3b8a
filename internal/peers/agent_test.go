package peers

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	baetylhttp "github.com/baetyl/baetyl-go/v2/http"
	baetylplugin "github.com/baetyl/baetyl-go/v2/plugin"
	"github.com/baetyl/baetyl-go/v2/pubsub"
	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"
	"github.com/baetyl/baetyl-go/v2/utils"
	agentconfig "github.com/baetyl/baetyl/v2/config"
	"github.com/baetyl/baetyl/v2/eventx"
	agentnode "github.com/baetyl/baetyl/v2/node"
	agentplugin "github.com/baetyl/baetyl/v2/plugin"
	agentstore "github.com/baetyl/baetyl/v2/store"
	agentsync "github.com/baetyl/baetyl/v2/sync"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/internal/testutil/testca"
	"github.com/fleetspec/fleetspec/types/shadow"
)

// agentLink replaces the agent's httplink plugin, which links a Kubernetes client
// that does not build with this module's apimachinery.
type agentLink struct {
	agentplugin.Link // the asynchronous methods are not called
	client           *baetylhttp.Client
	dropsReply       bool
}

func (*agentLink) Close() error           { return nil }
func (*agentLink) IsAsyncSupported() bool { return false }

func (l *agentLink) Request(request *baetyl.Message) (*baetyl.Message, error) {
	body, err := json.Marshal(request.Content)
	if err == nil {
		body, err = l.client.PostJSON("v1/sync/"+string(request.Kind), body, request.Metadata)
	}
	if err == nil {
		body, err = utils.ParseEnv(body)
	}
	if l.dropsReply {
		return nil, errors.New("the reply was dropped")
	}
	var reply baetyl.Message
	reply.Content.SetJSON(body)
	return &reply, err
}

// baetylAgent runs the sync loop and the local shadow of Baetyl's agent. The test
// takes the role of its engine.
type baetylAgent struct {
	agentnode.Node
	t      *testing.T
	source string
	link   *agentLink
	events pubsub.Pubsub
	config agentconfig.Config
}

var agentCount atomic.Int32 // plugin names are global

// startAgentServer returns a function that replaces the desire, and one that creates an agent.
func startAgentServer(t *testing.T) (setDesired func(string), newAgent func(source string) *baetylAgent) {
	store, ca := new(shadow.MemoryStore), testca.New(t)
	options := baetylhttp.NewClientOptions()
	options.Address, options.TLSConfig = ca.Serve(&httpsync.Handler{Store: store}, tls.RequireAndVerifyClientCert), ca.Client(syncNode)
	setDesired = func(desire string) {
		_, err := store.Update(t.Context(), syncNode, func(s *shadow.Shadow) error {
			_, err := s.Desired.Replace([]byte(desire))
			return err
		})
		require.NoError(t, err)
	}
	return setDesired, func(source string) *baetylAgent {
		db, err := agentstore.NewBoltHold(filepath.Join(t.TempDir(), "agent.db"))
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, db.Close()) })
		a := &baetylAgent{t: t, source: source, link: &agentLink{client: baetylhttp.NewClient(options)}}
		a.Node, err = agentnode.NewNode(db)
		require.NoError(t, err)
		a.events, err = pubsub.NewPubsub(10)
		require.NoError(t, err)
		id := agentCount.Add(1)
		a.config.Plugin.Link, a.config.Plugin.Pubsub = fmt.Sprint("link", id), fmt.Sprint("pubsub", id)
		a.config.Sync.Report.Interval, a.config.Event.Notify = time.Hour, true
		baetylplugin.RegisterFactory(a.config.Plugin.Link, func() (baetylplugin.Plugin, error) { return a.link, nil })
		baetylplugin.RegisterFactory(a.config.Plugin.Pubsub, func() (baetylplugin.Plugin, error) { return a.events, nil })
		return a
	}
}

// syncOnce merges report into the agent's own, runs one exchange, and returns the desire that the agent holds.
func (a *baetylAgent) syncOnce(report string) string {
	var members baetyl.Report
	require.NoError(a.t, json.Unmarshal([]byte(report), &members))
	_, err := a.Report(members, false)
	require.NoError(a.t, err)
	a.t.Setenv("BAETYL_SERVICE_NAME", a.source)
	loop, err := agentsync.NewSync(a.config, nil, a.Node)
	require.NoError(a.t, err)
	loop.Start() // reports at once
	loop.Close() // waits for that report
	local, err := a.Get()
	require.NoError(a.t, err)
	desire, err := json.Marshal(local.Desire)
	require.NoError(a.t, err)
	return string(desire)
}

// subscribe returns a function that returns the content of the next event, or nil.
func (a *baetylAgent) subscribe(topic string) func() any {
	events, err := a.events.Subscribe(topic)
	require.NoError(a.t, err)
	return func() any {
		if len(events) == 0 {
			return nil
		}
		return (<-events).(*baetyl.Message).Content.Value
	}
}

func TestRollbackReachesBaetylAgentsAfterALostReply(t *testing.T) {
	const template = `{"apps":[{"name":"camera","version":"%[1]d"}],"sysapps":[{"name":"baetyl-core-x","version":"%[1]d"}]}`
	v1, v2 := fmt.Sprintf(template, 1), fmt.Sprintf(template, 2)
	setDesired, newAgent := startAgentServer(t)
	agents := []*baetylAgent{newAgent(baetyl.BaetylCore), newAgent(baetyl.BaetylInit)}
	setDesired(v2)
	for _, agent := range agents {
		assert.JSONEq(t, v2, agent.syncOnce(v1))
	}
	setDesired(v1)
	for _, agent := range agents {
		agent.link.dropsReply = true
		assert.JSONEq(t, v2, agent.syncOnce(v1))
		agent.link.dropsReply = false
		assert.JSONEq(t, v1, agent.syncOnce(v1))
	}
}

func TestBaetylAgentRemovesDeletedNodeProperties(t *testing.T) {
	setDesired, newAgent := startAgentServer(t)
	agent := newAgent(baetyl.BaetylCore)
	takeEvent := agent.subscribe(eventx.TopicEvent)
	setDesired(`{"apps":[],"nodeprops":{"a":"1"}}`)
	agent.syncOnce(`{"apps":[]}`)
	assert.Equal(t, object{"a": "1"}, takeEvent())
	agent.syncOnce(`{"nodeprops":{"a":"1"}}`)
	assert.Nil(t, takeEvent())
	setDesired(`{"apps":[]}`)
	agent.syncOnce(`{}`)
	assert.Equal(t, object{"a": nil}, takeEvent())
}

func TestBaetylAgentIgnoresAnEmptyDeviceList(t *testing.T) {
	const devices = `{"devices":[{"name":"meter","version":"1"}]}`
	setDesired, newAgent := startAgentServer(t)
	agent := newAgent(baetyl.BaetylCore)
	takeEvent := agent.subscribe(agentsync.TopicDM)
	setDesired(devices)
	agent.syncOnce(`{}`)
	assert.Len(t, takeEvent(), 1)
	setDesired(`{"devices":[]}`)
	assert.JSONEq(t, `{"devices":[]}`, agent.syncOnce(devices))
	assert.Nil(t, takeEvent())
}
