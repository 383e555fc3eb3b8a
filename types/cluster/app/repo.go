package app

import (
	"path"

	"github.com/fleetspec/fleetspec/internal/pattern"
	"github.com/fleetspec/fleetspec/types/cluster"
)

// Repo is a Git repository that is cloned into the box.
type Repo struct {
	Dir             string               `json:"dir" toml:"dir"`
	URL             cluster.SecretURL    `json:"url" toml:"url"`
	Branch          string               `json:"branch" toml:"branch"`
	Plan            string               `json:"plan" toml:"plan"`
	AuthUser        string               `json:"auth_user,omitempty" toml:"auth_user,omitempty"`
	AuthPass        cluster.SecretString `json:"auth_pass,omitempty" toml:"auth_pass,omitempty"`
	HookExecRestart string               `json:"hook_exec_restart,omitempty" toml:"hook_exec_restart,omitempty"`
	HookPodRestart  bool                 `json:"hook_pod_restart,omitempty,omitzero" toml:"hook_pod_restart,omitempty"`
}

// Repos is a list keyed by directory.
type Repos []*Repo

// RepoAction is a bit that an agent records about a clone.
type RepoAction uint32

// The three outcomes of a pull, then the request for one.
const (
	RepoOK           RepoAction = 1 << 1
	RepoError        RepoAction = 1 << 2
	RepoUnauthorized RepoAction = 1 << 3
	RepoPull         RepoAction = 1 << 4
)

// Normalize makes Dir a clean relative path that cannot escape through "..", and
// checks it and the URL, which must be http or https, without a user, and end in
// ".git". An error leaves r unchanged.
func (r *Repo) Normalize() error {
	if r == nil {
		return newPatternError("dir", pattern.CloneDir)
	}
	dir := path.Clean("/" + r.Dir)[1:]
	if !pattern.CloneDir.Match(dir) {
		return newPatternError("dir", pattern.CloneDir)
	}
	if !pattern.GitURL.Match(string(r.URL)) {
		return newPatternError("url", pattern.GitURL)
	}
	r.Dir = dir
	return nil
}
