package nodereg

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type stringMap = map[string]string

const rack, zone = DefaultPrefix + "rack", DefaultPrefix + "zone"

func newNodeWithLabels(labels stringMap) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: labels}}
}

func TestScalarsArePlainDecimals(t *testing.T) {
	for expected, scalar := range map[string]float64{
		"4": 4, "2.5": 2.5, "1000000": 1e6, "0.00001": 1e-5, "0": math.Copysign(0, -1), "NaN": math.NaN(),
	} {
		labels, err := SlaveAttributesToLabels([]*Attribute{{Name: "rack", Scalar: &scalar}})
		require.NoError(t, err)
		assert.Equal(t, stringMap{rack: expected}, labels)
	}
}

func TestInvalidAttributesAreReported(t *testing.T) {
	for _, invalid := range []*Attribute{
		nil, {}, {Name: "a b"}, {Name: strings.Repeat("n", 54)}, {Name: "rack", Text: "hunter2!"},
		{Name: "rack", Scalar: new(-1.0)}, {Name: "rack", Scalar: new(1e63)}, {Name: "rack", Scalar: new(math.Inf(1))},
	} {
		long := strings.Repeat("n", 53)
		labels, err := SlaveAttributesToLabels([]*Attribute{{Name: "rack", Text: "1"}, {Name: "rack", Text: "2"}, invalid, {Name: long}})
		assert.Equal(t, stringMap{rack: "2", DefaultPrefix + long: ""}, labels)
		var attrErr *AttributeError
		require.ErrorAs(t, err, &attrErr)
		assert.Equal(t, 2, attrErr.Index)
		assert.NotContains(t, err.Error(), "hunter2")
	}
	labels, err := SlaveAttributesToLabels(nil)
	require.NoError(t, err)
	assert.NotNil(t, labels)
}

func TestIsUpToDate(t *testing.T) {
	for name, c := range map[string]struct {
		actualLabels, expected stringMap
		current                bool
	}{
		"equal":                {stringMap{rack: "1", "other": "x"}, stringMap{rack: "1"}, true},
		"nil is empty":         {stringMap{"other": "x"}, nil, true},
		"without the prefix":   {stringMap{"other": "x"}, stringMap{"other": "x"}, true},
		"other label differs":  {stringMap{"other": "x"}, stringMap{"other": "y"}, false},
		"value differs":        {stringMap{rack: "1"}, stringMap{rack: "2"}, false},
		"empty is not missing": {nil, stringMap{rack: ""}, false},
		"left over":            {stringMap{rack: "1"}, nil, false},
	} {
		assert.Equal(t, c.current, IsUpToDate(newNodeWithLabels(c.actualLabels), c.expected), name)
	}
	assert.False(t, IsUpToDate(nil, nil))
}

func TestPrefix(t *testing.T) {
	own := WithPrefix("example.com/")
	assert.True(t, IsSlaveAttributeLabel(rack, ""))
	assert.True(t, IsSlaveAttributeLabel("example.com/a", "", own))
	assert.True(t, IsNotSlaveAttributeLabel(rack, "", own))
	assert.True(t, IsUpToDate(newNodeWithLabels(stringMap{rack: "1"}), nil, own))
	assert.False(t, IsSlaveAttributeLabel("other", "", WithPrefix(""), nil), "an empty prefix must not claim every label")
}
