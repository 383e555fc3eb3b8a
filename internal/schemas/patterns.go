package main

import (
	"crypto"
	"encoding/base64"
	"fmt"

	"github.com/fleetspec/fleetspec/internal/pattern"
	"github.com/fleetspec/fleetspec/validate"
)

// Package validate matches these formats without regular expressions, so the tests compare
// the two. The expressions use only what ECMA-262 and RE2 have in common.

// A stringFormat is a set of strings. Zero fields do not restrict it.
type stringFormat struct {
	expr      string // matches the whole string
	excluded  string // matches no part of it
	maxLength uint64
}

const (
	dnsLabelExpr  = `[a-z0-9]([a-z0-9-]*[a-z0-9])?`
	dnsNameExpr   = dnsLabelExpr + `(\.` + dnsLabelExpr + `)*`
	labelNameExpr = `[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?`
	nonLocalExpr  = `^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)|\x00`
	portExpr      = `0*([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])`
	portNameExpr  = `([a-z0-9]+-)*[a-z0-9]*[a-z][a-z0-9]*(-[a-z0-9]+)*`
	unitExpr      = `([numkMGTPE]|[KMGTPE]i|[eE][+-]?[0-9]+)?`
	decimalExpr   = `([0-9]+\.?[0-9]*|\.[0-9]+)`
)

var stringFormats = map[validate.Pattern]stringFormat{
	validate.ResourceName: {expr: dnsNameExpr, maxLength: pattern.MaxNameLength},
	validate.ServiceName:  {expr: dnsLabelExpr, maxLength: pattern.MaxNameLength},
	validate.LabelKey:     {expr: `(` + dnsNameExpr + `/)?` + labelNameExpr, excluded: `^[^/]{254,}/`},
	validate.LabelValue:   {expr: `(` + labelNameExpr + `)?`},
	validate.PortName:     {expr: portNameExpr, maxLength: 15},
	validate.LocalPath:    {excluded: nonLocalExpr},
	validate.FileName:     {excluded: nonLocalExpr + `|(^|[/\\])\.?$`},
	validate.MD5:          newChecksumFormat(crypto.MD5),
	validate.SHA1:         newChecksumFormat(crypto.SHA1),
	validate.SHA256:       newChecksumFormat(crypto.SHA256),
}

var (
	quantityFormat   = stringFormat{expr: `(\+?` + decimalExpr + `|-(0+\.?0*|\.0+))` + unitExpr}
	readingFormat    = stringFormat{expr: `[+-]?` + decimalExpr + unitExpr}
	portOrNameFormat = stringFormat{expr: portExpr + `|` + portNameExpr, maxLength: 15}
)

func newChecksumFormat(hash crypto.Hash) stringFormat {
	size := hash.Size()
	padded, unpadded := base64.StdEncoding.EncodedLen(size), base64.RawStdEncoding.EncodedLen(size)
	return stringFormat{expr: fmt.Sprintf(`[0-9A-Fa-f]{%d}|[A-Za-z0-9+/]{%d}={%d}`, 2*size, unpadded, padded-unpadded)}
}

// applyTo restricts s to the format, and to the empty string if allowEmpty.
func (f stringFormat) applyTo(s *schema, allowEmpty bool) *schema {
	if f.expr != "" {
		s.Pattern = `^(` + f.expr + `)$`
		if allowEmpty {
			s.Pattern = `^(` + f.expr + `)?$`
		}
	}
	if f.excluded != "" {
		s.Not = &schema{Type: "string", Pattern: f.excluded}
		if allowEmpty {
			s.Not.MinLength = new(uint64(1))
		}
	}
	if f.maxLength > 0 {
		s.MaxLength = new(f.maxLength)
	}
	return s
}
