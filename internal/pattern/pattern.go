// Package pattern holds the cluster API's text patterns, for its types and for
// package validate, which they may not import.
package pattern

import (
	"regexp"
	"sync"
)

// Pattern is a regular expression that the whole of a text must match.
type Pattern struct {
	// Expr is the regular expression, without anchors.
	Expr     string
	compiled func() *regexp.Regexp
}

// New compiles on first use, so that an import costs nothing at start-up.
func New(expr string) Pattern {
	return Pattern{expr, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A(?:` + expr + `)\z`) })}
}

// Match reports whether the pattern matches all of text.
func (p Pattern) Match(text string) bool { return p.compiled().MatchString(text) }

// The patterns, each named after the value that it matches.
var (
	AppID           = New(`[a-f0-9]{16,24}`)
	AppSpecID       = New(`[a-z][a-z0-9_-]{2,39}`)
	AppImage        = New(`[a-z0-9_-]{1,50}/[a-z0-9_-]{1,50}:[a-z0-9._-]{1,50}`)
	AppLinkName     = New(`[a-z][a-z0-9_]{1,30}`)
	AppRepoDir      = New(`[a-zA-Z0-9./_-]{1,50}`)
	GitURL          = New(`https?://([\w.-]+:[0-9]{1,5}/)?[\w./-]+\.git`)
	OCIName         = New(`[a-zA-Z0-9._/:-]{1,50}:[a-zA-Z0-9._:-]{1,50}`)
	PodID           = AppID
	ImageName       = New(`[a-z][a-z0-9_/-]{1,50}`)
	ImageTag        = New(`[a-z0-9._-]{1,50}`)
	MountPath       = New(`[a-zA-Z0-9._/{}-]{1,100}`)
	PlanID          = New(`[a-z][a-z0-9]{1,9}`)
	DomainName      = New(`[0-9a-z._-]{1,100}`)
	CellID          = New(`[a-z][a-z0-9-]{1,15}`)
	HostID          = New(`[0-9a-f]{12,16}`)
	HostSecretKey   = New(`[0-9a-zA-Z+/]{20,40}`)
	HostName        = New(`[0-9a-zA-Z._-]{1,30}`)
	ZoneID          = CellID
	CPUArch         = New(`x64|src`)
	OSDist          = New(`el7|el8|linux|all`)
	CloneDir        = New(`[a-zA-Z0-9./_-]{1,100}`)
	GitRevision     = New(`[a-f0-9]{30,50}`)
	GroupID         = New(`[a-z][a-z0-9-]{1,7}`)
	ConfigFieldName = AppLinkName
	OptionName      = New(`[a-z][a-z0-9._/-]{0,99}`)
	ReplicaKey      = New(`[a-f0-9]{16,24}\.[0-9a-f]{4}`)
	Name            = New(`[a-z0-9]+([-._~/][a-z0-9]+)*`)
	ListMember      = New(`[a-z][a-z0-9._-]{1,50}`)
)
