package specfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"

	"github.com/fleetspec/fleetspec/internal/jsonscan"
)

// nodeOverhead is what a key or value counts toward MaxExpansion besides its text.
const nodeOverhead = 32

var depthLimit = yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
	if depth > MaxDepth {
		return jsonscan.ErrTooDeep
	}
	return nil
})))

func parseYAML(data []byte) (documents []node, _ *Error) {
	loader, err := yaml.NewLoader(bytes.NewReader(data), depthLimit)
	var e expander
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil {
			break
		}
		var root node
		if e.expand(&root, document.Content[0], 0); e.err != nil {
			return documents, e.err
		}
		if root.kind != nullKind || root.text != "" {
			documents = append(documents, root)
		}
	}
	if errors.Is(err, io.EOF) {
		return documents, nil
	}
	return documents, convertYAMLError(data, err)
}

// convertYAMLError replaces those messages of the library that quote the input.
func convertYAMLError(data []byte, err error) *Error {
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return new(position{1, 1}.newError(Syntax, "invalid YAML"))
	}
	e := &Error{Line: max(cause.Mark.Line, 1), Column: max(cause.Mark.Column, 1), Kind: Syntax, Message: cause.Message}
	switch {
	case strings.Contains(cause.Message, jsonscan.ErrTooDeep.Error()):
		e.Kind = LimitExceeded
	case cause.Stage == yaml.ReaderStage:
		return convertScanError(jsonscan.NewError(data, min(cause.Mark.Index, len(data)), errors.New("control characters are not allowed")))
	case strings.HasPrefix(cause.Message, "unknown anchor"):
		e.Message = "the alias has no anchor; quote a string that starts with *"
	case strings.HasSuffix(cause.Message, "in a YAML tag"):
		e.Message = "invalid tag; quote a string that starts with !"
	case cause.Stage != yaml.ScannerStage && cause.Stage != yaml.ParserStage:
		e.Message = "invalid YAML"
	case cause.ContextMsg != "" && cause.ContextMark.Line > 0 && cause.ContextMark.Line != e.Line:
		e.Message += fmt.Sprintf(" (%s at line %d)", cause.ContextMsg, cause.ContextMark.Line)
	}
	return e
}

// expander converts the library's nodes, and copies the target of each alias.
type expander struct {
	alias     *yaml.Node // the outermost alias being expanded
	expanding map[*yaml.Node]bool
	byteCount int // added by aliases
	err       *Error
}

func getPosition(source *yaml.Node) position {
	return position{int32(source.Line), int32(source.Column)}
}

func (e *expander) expand(n *node, source *yaml.Node, depth int) {
	if e.alias != nil && e.err == nil {
		if e.byteCount += nodeOverhead + len(source.Value); e.byteCount > MaxExpansion {
			e.err = new(getPosition(e.alias).newError(LimitExceeded, fmt.Sprintf("aliases expand to more than %d MiB", MaxExpansion>>20)))
		}
	}
	n.position = getPosition(source)
	switch {
	case e.err != nil:
	case source.Kind == yaml.AliasNode:
		e.expandAlias(n, source, depth)
	case source.Kind == yaml.ScalarNode:
		n.kind, n.text = classifyScalar(source)
	case depth >= MaxDepth:
		e.err = new(n.newError(LimitExceeded, jsonscan.ErrTooDeep.Error()))
	case source.Kind == yaml.SequenceNode && source.Tag == "!!seq":
		n.kind, n.children = listKind, make([]node, len(source.Content))
		for i, child := range source.Content {
			e.expand(&n.children[i], child, depth+1)
		}
	case source.Kind == yaml.MappingNode && source.Tag == "!!map":
		e.expandMapping(n, source, depth)
	default:
		n.kind, n.text = invalidKind, "unsupported tag"
	}
}

func (e *expander) expandAlias(n *node, alias *yaml.Node, depth int) {
	if e.expanding[alias] {
		e.err = new(n.newError(Syntax, "the alias refers to a value that contains it"))
		return
	}
	if e.expanding == nil {
		e.expanding = map[*yaml.Node]bool{}
	}
	if e.alias == nil {
		e.alias = alias
		defer func() { e.alias = nil }()
	}
	e.expanding[alias] = true
	e.expand(n, alias.Alias, depth)
	delete(e.expanding, alias)
	n.position = getPosition(alias)
}

func classifyScalar(source *yaml.Node) (nodeKind, string) {
	isTagged := source.Style&yaml.TaggedStyle != 0
	switch {
	case source.Tag == "!!null" && (!isTagged || source.Value == "" || source.Value == "null"):
		return nullKind, source.Value
	case source.Style == 0:
		return plainKind, source.Value
	case source.Tag == "!!str" || source.Tag == "!!timestamp":
		return stringKind, source.Value
	case source.Tag == "!!binary":
		return binaryKind, source.Value
	case source.Tag == "!!int" || source.Tag == "!!float" || source.Tag == "!!bool":
		return plainKind, source.Value
	}
	return invalidKind, "unsupported tag; quote a string that starts with !"
}

func (e *expander) expandMapping(n *node, source *yaml.Node, depth int) {
	n.kind, n.children = mappingKind, make([]node, 0, len(source.Content)/2)
	var merged *node
	for i := 0; i < len(source.Content) && e.err == nil; i += 2 {
		var key, member node
		e.expand(&key, source.Content[i], depth+1)
		e.expand(&member, source.Content[i+1], depth+1)
		member.key, member.keyPosition = key.text, key.position
		isMerge := key.kind == plainKind && key.text == "<<" || source.Content[i].Tag == "!!merge"
		switch {
		case isMerge && merged == nil:
			merged = new(member)
		case isMerge:
			n.children = append(n.children, newInvalidMember(key.position, "repeated merge key; list the aliases, as in <<: [*a, *b]"))
		case hasNoBreakIndentation(&key):
			n.children = append(n.children, newInvalidMember(key.position, "indent with spaces, not no-break spaces (U+00A0)"))
		case key.isScalar() || key.kind == nullKind && key.text != "":
			n.children = append(n.children, member)
		default:
			n.children = append(n.children, newInvalidMember(key.position, "a key must be a string; quote a string that starts with {"))
		}
	}
	if merged != nil && e.err == nil {
		mergeMembers(n, merged)
	}
}

func newInvalidMember(at position, message string) node {
	return node{position: at, keyPosition: at, kind: invalidKind, text: message, embedded: true}
}

// mergeMembers adds the members of the merge key's value that n lacks. An earlier
// mapping has priority. A key repeated within one mapping is kept, for the decoder to report.
func mergeMembers(n, value *node) {
	sources := []node{*value}
	if value.kind == listKind {
		sources = value.children
	}
	defined, recordedCount := make(map[string]bool, len(n.children)), 0
	for _, source := range sources {
		for ; recordedCount < len(n.children); recordedCount++ {
			defined[n.children[recordedCount].key] = true
		}
		if source.kind != mappingKind {
			n.children = append(n.children, newInvalidMember(source.position, "a merge key takes a mapping or a list of mappings"))
			continue
		}
		for _, member := range source.children {
			if member.embedded || !defined[member.key] {
				n.children = append(n.children, member)
			}
		}
	}
}
