package peers

import (
	"testing"

	baetyl "github.com/baetyl/baetyl-go/v2/spec/v1"
	"github.com/stretchr/testify/assert"
)

// The benchmark rows are invalid if Baetyl's validator finds no rule to apply.
func TestBaetylValidatorChecksNames(t *testing.T) {
	err := newBaetylValidator().Struct(&baetyl.Application{Name: "A", Services: []baetyl.Service{{Name: "B"}}})
	assert.ErrorContains(t, err, "res_name")
	assert.ErrorContains(t, err, "svc_name")
}
