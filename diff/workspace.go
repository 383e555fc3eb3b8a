package diff

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

const root = jsonscan.Root

// workspace is the pooled state of one operation on two indexed documents, a and
// b. Its methods take a node of each, where 0 means that the value is absent.
type workspace struct {
	a, b jsonscan.Index
	// lastMatch saves comparing the same bytes again at each nesting level.
	lastMatch byteMatch

	parsers        [3]jsonscan.Parser // for the arguments that are text
	elementParsers [2]jsonscan.Parser // for arrays that a and b do not index

	out         []byte
	outNodes    []jsonscan.Node // the index of out, if indexOutput is set
	indexOutput bool

	pairs    []pair   // a stack, with one run for each object being traversed
	table    []int    // the hash table of the object being joined
	names    [][]byte // the keys of its pairs, so that none is unescaped twice
	elements []int    // the element lists that a tree returns
	nodeMap  []int    // for each node of b, its counterpart in a
	scratch  []byte
	differ   differ

	inputSize int
	peak      jsonscan.Peak
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func getWorkspace() *workspace { return workspaces.Get().(*workspace) }

// setSides selects the documents to operate on.
func (w *workspace) setSides(a, b *jsonscan.Index) {
	w.a, w.b, w.lastMatch = *a, *b, byteMatch{}
	w.inputSize = max(w.inputSize, len(a.Data)+len(b.Data))
}

// argument is JSON text with the name of its parameter, for errors.
type argument struct {
	name string
	data []byte
}

// parseArguments indexes each argument, with the first as the base of the
// others, and selects the first two. After an error there is nothing to release.
func parseArguments(mode jsonscan.Mode, arguments ...argument) (*workspace, error) {
	w := getWorkspace()
	var base *jsonscan.Index
	for i, arg := range arguments {
		if err := w.parse(i, arg.data, mode, base); err != nil {
			w.release()
			return nil, fmt.Errorf("%s: %w", arg.name, err)
		}
		base = &w.parsers[0].Index
	}
	w.setSides(&w.parsers[0].Index, &w.parsers[1].Index)
	return w, nil
}

func (w *workspace) parse(parser int, data []byte, mode jsonscan.Mode, base *jsonscan.Index) error {
	w.inputSize += len(data)
	return w.parsers[parser].Parse(data, mode, base)
}

// finish returns a copy of the output and releases w.
func (w *workspace) finish() []byte {
	out := bytes.Clone(w.out)
	w.release()
	return out
}

func (w *workspace) release() {
	if !w.peak.Keep(w.inputSize) {
		return
	}
	for i := range w.parsers {
		w.parsers[i].Release()
	}
	for i := range w.elementParsers {
		w.elementParsers[i].Release()
	}
	w.a, w.b = jsonscan.Index{}, jsonscan.Index{}
	w.out, w.pairs, w.elements, w.indexOutput, w.inputSize = w.out[:0], w.pairs[:0], w.elements[:0], false, 0
	workspaces.Put(w)
}
