package peers

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"net/http"
	"testing"
	"time"

	baetylhttp "github.com/baetyl/baetyl-go/v2/http"
	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"
	"github.com/baetyl/baetyl-go/v2/utils"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/internal/testutil/testca"
	"github.com/fleetspec/fleetspec/types"
	"github.com/fleetspec/fleetspec/types/shadow"
)

func TestBaetylClientSyncsWithOurHandler(t *testing.T) {
	t.Setenv("BAETYL_HOST_PATH_LIB", "/var/lib/baetyl")
	store, ca := new(shadow.MemoryStore), testca.New(t)
	patch := func(text string) {
		_, err := store.Update(t.Context(), syncNode, func(s *shadow.Shadow) error {
			_, err := s.Desired.Patch([]byte(text))
			return err
		})
		require.NoError(t, err)
	}
	resources := map[string]any{
		"camera": types.Application{Name: "camera", Volumes: []types.Volume{{VolumeSource: types.VolumeSource{HostPath: &types.HostPathVolumeSource{Path: "{{.BAETYL_HOST_PATH_LIB}}/camera"}}}}},
		"chart":  types.Configuration{Name: "chart", Data: map[string]string{"values": "{{ .Values.image }}"}},
		"login":  types.Secret{Name: "login", Data: map[string][]byte{"password": []byte("hunter2")}},
	}
	address := ca.Serve(&httpsync.Handler{
		Store: store,
		Resource: func(_ context.Context, caller httpsync.Caller, info types.ResourceInfo) (types.ResourceValue, error) {
			assert.Equal(t, syncNode, caller.Key())
			return types.ResourceValue{Value: types.LazyValue{Value: resources[info.Name]}}, nil
		},
	}, tls.VerifyClientCertIfGiven)
	connect := func(commonName string) *baetylhttp.Client {
		options := baetylhttp.NewClientOptions()
		options.Address, options.TLSConfig = address, ca.Client(commonName)
		return baetylhttp.NewClient(options)
	}
	client := connect(syncNode)
	// exchange follows the agent's steps: post the bare content, expand, decode.
	exchange := func(kind string, content, reply any) {
		body, err := json.Marshal(content)
		require.NoError(t, err)
		body, err = client.PostJSON("v1/sync/"+kind, body, map[string]string{"kind": kind, "source": baetyl.BaetylCore})
		require.NoError(t, err)
		body, err = utils.ParseEnv(body)
		require.NoError(t, err)
		var message baetyl.Message
		message.Content.SetJSON(body)
		require.NoError(t, message.Content.Unmarshal(reply))
	}
	report := baetyl.Report{"node": map[string]*baetyl.NodeInfo{"h": {Hostname: "h"}}}
	sendReport := func() (desire baetyl.Desire) {
		exchange("report", report, &desire)
		return desire
	}

	patch(`{"apps":[{"name":"camera","version":"1"}],"sysapps":[{"name":"baetyl-core","version":"1"}],"nodeprops":{"a":"{{.HOME}}","b":"2"}}`)
	desire := sendReport()
	assert.Equal(t, object{"a": "{{.HOME}}", "b": "2"}, desire["nodeprops"])

	var response baetyl.DesireResponse
	exchange("desire", baetyl.DesireRequest{Infos: []baetyl.ResourceInfo{
		{Kind: baetyl.KindApplication, Name: "camera"}, {Kind: baetyl.KindConfiguration, Name: "chart"}, {Kind: baetyl.KindSecret, Name: "login"},
	}}, &response)
	require.Len(t, response.Values, 3)
	assert.Equal(t, "/var/lib/baetyl/camera", response.Values[0].App().Volumes[0].HostPath.Path)
	assert.Equal(t, "{{ .Values.image }}", response.Values[1].Config().Data["values"])
	assert.Equal(t, "hunter2", string(response.Values[2].Secret().Data["password"]))

	report.SetAppInfos(false, desire.AppInfos(false))
	report.SetAppInfos(true, desire.AppInfos(true))
	report["nodeprops"] = desire["nodeprops"]
	assert.Empty(t, sendReport())

	patch(`{"nodeprops":{"a":null}}`)
	desire["nodeprops"] = object{"b": "2"}
	assert.Equal(t, desire, sendReport(), "a removal returns the whole desire")
	report["nodeprops"] = desire["nodeprops"]
	assert.Empty(t, sendReport())

	stored, err := store.Get(t.Context(), syncNode)
	require.NoError(t, err)
	var node baetyl.Node
	require.NoError(t, json.Unmarshal(stored.Reported.JSON(), &node.Report))
	view, err := node.View(time.Minute)
	require.NoError(t, err)
	assert.EqualValues(t, baetyl.NodeOnline, view.Ready)
	assert.Equal(t, "127.0.0.1", view.Report.Node["h"].ClientIP)

	_, err = connect("").PostJSON("v1/sync/report", []byte("{}"))
	assert.ErrorContains(t, err, "401")
}

func TestOurClientSyncsWithBaetylTypes(t *testing.T) {
	ca, mux := testca.New(t), http.NewServeMux()
	mux.Handle("POST /v1/sync/report", &baetylHandler{identify: httpsync.FromCertificate, deltas: true, nodes: map[string]*baetyl.Node{
		syncNode: {Desire: baetyl.Desire{"apps": []baetyl.AppInfo{{Name: "camera", Version: "1"}}}},
	}})
	mux.HandleFunc("POST /v1/sync/desire", func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, string(baetyl.MessageDesire), r.Header.Get("kind"))
		var request baetyl.DesireRequest
		var response baetyl.DesireResponse
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&request))
		for _, info := range request.Infos {
			app := baetyl.Application{Name: info.Name, Version: info.Version, Replica: 3}
			response.Values = append(response.Values, baetyl.ResourceValue{ResourceInfo: info, Value: baetyl.LazyValue{Value: app}})
		}
		assert.NoError(t, json.NewEncoder(w).Encode(response))
	})
	address := ca.Serve(mux, tls.RequireAndVerifyClientCert)
	connect := func(commonName string) *httpsync.Client {
		client, err := httpsync.NewClient(httpsync.ClientConfig{Addresses: []string{address}, TLS: ca.Client(commonName)})
		require.NoError(t, err)
		return client
	}
	client := connect(syncNode)

	reply, err := client.Report(t.Context(), types.Report{"nodeprops": object{"old": "1"}}, httpsync.Ack{})
	require.NoError(t, err)
	assert.Contains(t, reply.Desire, "nodeprops")
	apps := reply.Desire.AppInfos(false)
	require.Equal(t, []types.AppInfo{{Name: "camera", Version: "1"}}, apps)

	values, err := client.Desire(t.Context(), types.ResourceInfo{Kind: types.KindApplication, Name: apps[0].Name, Version: apps[0].Version})
	require.NoError(t, err)
	assert.Equal(t, 3, values[0].App().Replica)

	reply, err = client.Report(t.Context(), types.Report{"apps": apps}, reply.Ack(nil))
	require.NoError(t, err)
	assert.Nil(t, reply.Desire)

	_, err = connect("default.other").Report(t.Context(), nil, httpsync.Ack{})
	var statusErr *httpsync.Error
	require.ErrorAs(t, err, &statusErr)
	assert.Equal(t, httpsync.Error{Status: 400, Code: "ErrRequestParamInvalid", Message: "no report call for default.other", RequestID: "1"}, *statusErr)
}
