package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Edit sets one key of the config file to Text or to List. With neither, the key goes back to its default.
type Edit struct {
	Key  []string
	Text string
	List []string
	// Removes takes the key out, with all that is under it.
	Removes bool
}

func (l *Live) edited(text string, edits []Edit) (string, error) {
	var root yaml.Node
	marked := markBlankLines(text)
	if err := yaml.Unmarshal([]byte(marked), &root); err != nil {
		return "", fmt.Errorf("%s is not valid YAML: mend it by hand first", l.path)
	}
	var out strings.Builder
	if root.Kind == 0 || isNull(root.Content[0]) { // nothing but comments
		root = yaml.Node{Content: []*yaml.Node{{}}, Kind: yaml.DocumentNode}
		if text != "" {
			out.WriteString(strings.TrimSuffix(text, "\n") + "\n")
		}
	}
	for _, edit := range edits {
		loose, isDone := edit.apply(root.Content[0], edit.Key)
		root.FootComment = joinComments(loose, root.FootComment)
		if !isDone {
			return "", fmt.Errorf("%s in %s has a YAML anchor or an unexpected shape: change it by hand", strings.Join(edit.Key, "."), l.path)
		}
	}
	if len(edits) == 0 || root.Content[0].Kind == 0 {
		return text, nil
	}
	spellOutNulls(&root, false)
	var encoded strings.Builder
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(&root), encoder.Close()); err != nil {
		return "", err
	}
	return out.String() + unescapeEmoji(restoreBlankLines(encoded.String())), nil
}

// apply makes the edit at path below node. It refuses a node with an anchor or alias, since other keys may share that.
// loose has the comments around what was removed, if nothing in node follows that could carry them.
func (e Edit) apply(node *yaml.Node, path []string) (loose string, isDone bool) {
	if node.Anchor != "" || node.Kind == yaml.AliasNode {
		return "", false
	}
	if len(path) == 0 {
		return e.set(node), true
	}
	if node.Kind != yaml.MappingNode && node.Kind != 0 && !isNull(node) {
		return "", false
	}
	for at := 0; at < len(node.Content); at += 2 {
		key, value := node.Content[at], node.Content[at+1]
		if key.Value != path[0] {
			continue
		}
		if e.Removes && len(path) == 1 {
			node.Content = slices.Delete(node.Content, at, at+2)
			return putAbove(node.Content[at:], pairComments(key, value)), true
		}
		loose, isDone = e.apply(value, path[1:])
		// The library keeps the comment of a one-line value only on the value, and of a longer one only on its key.
		comment := cmp.Or(key.LineComment, value.LineComment)
		key.LineComment, value.LineComment = comment, ""
		if len(value.Content) == 0 || value.Style == yaml.FlowStyle {
			key.LineComment, value.LineComment = "", comment
		}
		if loose != "" {
			loose, key.FootComment = joinComments(loose, key.FootComment), ""
		}
		return putAbove(node.Content[at+2:], loose), isDone
	}
	// A key that is not written here may come in by <<, and then only a key of its own overrides it.
	var merged map[string]yaml.Node
	_ = node.Decode(&merged) // a wrong shape is reported when the result is read
	_, isInherited := merged[path[0]]
	if isInherited && (len(path) > 1 || e.Removes) {
		return "", false
	}
	if e.Text == "" && len(e.List) == 0 && !isInherited {
		return "", true
	}
	node.Kind, node.Tag, node.Value = yaml.MappingNode, "", ""
	node.Content = append(node.Content, textNode(path[0]), &yaml.Node{})
	return e.apply(node.Content[len(node.Content)-1], path[1:])
}

func (e Edit) set(node *yaml.Node) (loose string) {
	old := node.Content
	node.Content, node.Tag, node.Value = nil, "", e.Text
	switch {
	case len(e.List) > 0:
		if node.Kind != yaml.SequenceNode {
			node.Kind, node.Style = yaml.SequenceNode, yaml.FlowStyle
		}
		for _, entry := range e.List {
			item := textNode(entry)
			if at := slices.IndexFunc(old, func(n *yaml.Node) bool { return n.Value == entry }); at >= 0 {
				item = old[at] // with its comment
			}
			node.Content = append(node.Content, item)
		}
	case e.Text == "":
		node.Kind, node.Style, node.Tag = yaml.ScalarNode, 0, "!!null"
	default:
		node.Kind, node.Style = yaml.ScalarNode, 0
	}
	for _, item := range old {
		if slices.Contains(node.Content, item) {
			item.HeadComment, loose = joinComments(loose, item.HeadComment), ""
		} else {
			loose = joinComments(loose, commentLines(item))
		}
	}
	return loose
}

// commentLines gathers the comments in and around a node that have lines of their own, and so may be about its neighbours.
func commentLines(node *yaml.Node) string {
	comments := []string{node.HeadComment}
	if node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			comments = append(comments, pairComments(pair[0], pair[1]))
		}
	} else {
		for _, item := range node.Content {
			comments = append(comments, commentLines(item))
		}
	}
	return joinComments(append(comments, node.FootComment)...)
}

// pairComments follows the file's order, in which the comment below a key comes after its value.
func pairComments(key, value *yaml.Node) string {
	return joinComments(key.HeadComment, commentLines(value), key.FootComment)
}

// putAbove gives comments to the first of the nodes, or returns them if there is none.
func putAbove(nodes []*yaml.Node, comments string) (loose string) {
	if len(nodes) == 0 {
		return comments
	}
	nodes[0].HeadComment = joinComments(comments, nodes[0].HeadComment)
	return ""
}

func joinComments(comments ...string) string {
	return strings.Join(slices.DeleteFunc(comments, func(comment string) bool { return comment == "" }), "\n")
}

// spellOutNulls writes null for each empty value between braces, where the library would write an empty text.
func spellOutNulls(node *yaml.Node, isInBraces bool) {
	if isInBraces && isNull(node) {
		node.Value = "null"
	}
	for _, child := range node.Content {
		spellOutNulls(child, isInBraces || node.Style == yaml.FlowStyle)
	}
}

func textNode(text string) *yaml.Node {
	node := &yaml.Node{}
	node.SetString(text)
	return node
}
