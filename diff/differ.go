package diff

import (
	"slices"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// differ finds the edits between the two sides of a tree. An edit refers to its
// path by a link, so that it takes constant memory until it is rendered.
type differ struct {
	tree      tree
	condensed bool
	edits     []edit
	steps     []pathStep
	patchSize int // estimated length of the edits as a JSON Patch, if condensed
}

type edit struct {
	step int
	rule *rule
}

// pathStep is the last segment of the path to a pair of values.
type pathStep struct {
	pair
	parent int
	index  int   // in an array, or -1 for an object member
	list   *rule // of the keyed list that holds the values, if any
	length int   // of the whole pointer, roughly
}

func (p pair) getOp() Op {
	switch {
	case p.a == 0:
		return Add
	case p.b == 0:
		return Remove
	}
	return Replace
}

// findEdits compares two roots, which count as objects.
func (d *differ) findEdits(t tree, roots pair, opts []Option) {
	d.tree, d.patchSize = t, 0
	d.condensed = slices.ContainsFunc(opts, func(o Option) bool { return o.condensed })
	d.edits, d.steps = d.edits[:0], append(d.steps[:0], pathStep{pair: roots})
	d.visitContainer(0, '{', combineOptions(opts))
}

func (d *differ) visit(step pathStep, r *rule) {
	isPaired := step.a != 0 && step.b != 0
	if r.isIgnored() && (isPaired || step.index < 0) {
		return
	}
	kind := d.tree.getContainerKind(step.pair)
	if kind == 0 && isPaired && d.tree.equal(step.a, step.b, nil) {
		return
	}
	id, editCount := len(d.steps), len(d.edits)
	*jsonscan.Extend(&d.steps) = step
	if kind == 0 {
		d.addEdit(id, r)
	} else if d.visitContainer(id, kind, r); len(d.edits) == editCount {
		d.steps = d.steps[:id]
	}
}

// operationSize is the length of a JSON Patch operation without its path and value.
const operationSize = len(`{"op":"replace","path":"","value":},`)

func (d *differ) addEdit(id int, r *rule) {
	*jsonscan.Extend(&d.edits) = edit{id, r}
	if step := &d.steps[id]; d.condensed {
		if d.patchSize += operationSize + step.length; step.b != 0 {
			d.patchSize += d.tree.estimateSize(step.b, jsonscan.MaxSize/4)
		}
	}
}

func (d *differ) visitContainer(id int, kind byte, r *rule) {
	const allowance = 1024 // keeps the edits of small containers separate
	editCount, patchSize := len(d.edits), d.patchSize
	if kind == '{' {
		d.visitMembers(id, r)
	} else {
		d.visitElements(id, r)
	}
	if !d.condensed || (kind == '{' && r.hasIgnoredPaths()) {
		return
	}
	step := d.steps[id]
	maxValueSize := (d.patchSize-patchSize-allowance)/3*2 - operationSize - step.length
	if len(d.edits)-editCount > MaxOperations || (maxValueSize > 0 && d.tree.estimateSize(step.b, maxValueSize) < maxValueSize) {
		d.edits, d.steps, d.patchSize = d.edits[:editCount], d.steps[:id+1], patchSize
		d.addEdit(id, r)
	}
}

func (d *differ) visitMembers(id int, r *rule) {
	for _, p := range d.tree.pairMembers(d.steps[id].pair) {
		name := d.tree.getName(p)
		d.visit(pathStep{pair: p, parent: id, index: -1, length: d.steps[id].length + 1 + len(name)}, r.forMember(name))
	}
}

// visitElements lists the edits inside elements, then the removals from last to
// first, then the insertions, so that each index is valid when its turn comes.
func (d *differ) visitElements(id int, r *rule) {
	const indexLength = len("/100")
	a, b := d.tree.listElements(d.steps[id].pair)
	step := pathStep{parent: id, length: d.steps[id].length + indexLength}
	targets, keyed := pairByKey(d.tree, a, b, r)
	offset := 0
	if keyed {
		step.list = r
	} else {
		a, b, offset = d.trimEqualElements(a, b, r)
		targets = alignElements(d.tree, a, b, r)
	}
	visitElement := func(index int, p pair) {
		step.pair, step.index = p, offset+index
		if keyed {
			d.visit(step, r.forElement(-1))
		} else {
			d.visit(step, r.forElement(step.index))
		}
	}
	isTarget := make([]bool, len(b))
	for i, j := range targets {
		if j >= 0 {
			isTarget[j] = true
			visitElement(i, pair{a[i], b[j]})
		}
	}
	for i, j := range slices.Backward(targets) {
		if j < 0 {
			visitElement(i, pair{a[i], 0})
		}
	}
	for j, paired := range isTarget {
		if !paired {
			visitElement(j, pair{0, b[j]})
		}
	}
}

// trimEqualElements cuts off the common prefix and suffix. A single remaining pair
// is not compared, since visiting it does that.
func (d *differ) trimEqualElements(a, b []int, r *rule) (_, _ []int, offset int) {
	canTrim := func() bool { return min(len(a), len(b)) > 0 && max(len(a), len(b)) > 1 }
	for canTrim() && d.tree.equal(a[0], b[0], r.forElement(offset)) {
		a, b, offset = a[1:], b[1:], offset+1
	}
	for canTrim() && d.tree.equal(a[len(a)-1], b[len(b)-1], r.forElement(offset+len(a)-1)) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b, offset
}

// appendPointer appends the path of a step, as pathStep.appendTo writes it.
func (d *differ) appendPointer(dst []byte, id int, named bool) []byte {
	if id == 0 {
		return dst
	}
	return d.steps[id].appendTo(d.appendPointer(dst, d.steps[id].parent, named), d.tree, named)
}

// appendTo appends the step's segment to a pointer. With named set, an item of a
// keyed list is written as key=value instead of its index.
func (step *pathStep) appendTo(pointer []byte, t tree, named bool) []byte {
	switch {
	case step.index < 0:
		return appendSegment(pointer, t.getName(step.pair))
	case !named || step.list == nil:
		return appendIndex(pointer, step.index)
	}
	s, n := sideA, step.a
	if n == 0 {
		s, n = sideB, step.b
	}
	value, _ := t.getItemKey(s, n, step.list.key)
	return appendSegment(pointer, []byte(step.list.key+"="+value.text))
}

// omitsIgnoredMembers reports whether an edit's new value, if it is an object,
// must be written without its ignored members. Array elements stay whole.
func (d *differ) omitsIgnoredMembers(e edit) bool {
	return e.rule.hasIgnoredPaths() && d.steps[e.step].index < 0
}
