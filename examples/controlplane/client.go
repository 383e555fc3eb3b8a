package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/fleetspec/fleetspec/adapters/httpsync"
	"github.com/fleetspec/fleetspec/adapters/specfile"
	"github.com/fleetspec/fleetspec/types"
)

// operatorClient calls the server's operator API.
type operatorClient struct {
	serverURL  string
	httpClient *http.Client
}

func newOperatorClient(identityPath, serverURL string) (*operatorClient, error) {
	if parsed, err := url.Parse(serverURL); err != nil || parsed.Scheme != "https" || parsed.Host == "" {
		return nil, errors.New("-server must be a URL of the form https://HOST:PORT")
	}
	tlsConfig, err := loadTLSConfig(identityPath)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{TLSClientConfig: tlsConfig, DisableKeepAlives: true}
	return &operatorClient{strings.TrimSuffix(serverURL, "/"), &http.Client{Transport: transport, Timeout: httpsync.DefaultTimeout}}, nil
}

// callServer posts a request to one method of the operator API.
func callServer[Response, Request any](ctx context.Context, c *operatorClient, method string, request Request) (result Response, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return result, err
	}
	httpRequest, err := http.NewRequestWithContext(ctx, http.MethodPost, c.serverURL+operatorPath+method, bytes.NewReader(body))
	if err != nil {
		return result, err
	}
	response, err := c.httpClient.Do(httpRequest)
	if err != nil {
		return result, err
	}
	defer func() { _ = response.Body.Close() }()
	if body, err = io.ReadAll(response.Body); err != nil {
		return result, err
	}
	if response.StatusCode != http.StatusOK {
		return result, fmt.Errorf("%s: %s", response.Status, bytes.TrimSpace(body))
	}
	return result, types.Unmarshal(body, &result)
}

// readApplications reads a YAML or JSON file of one or more applications.
func readApplications(path string) ([]types.Application, error) {
	applications, err := specfile.LoadAll[types.Application](path)
	if err == nil && len(applications) == 0 {
		return nil, fmt.Errorf("%s: expected at least one application", path)
	}
	return applications, err
}
