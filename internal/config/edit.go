package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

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

// Live is the settings of a long-running process, which follow the config file.
type Live struct {
	flags    Flags
	path     string
	onChange func(Settings)

	mu       sync.Mutex
	settings Settings
	stamp    string
	broken   error
}

// Follow starts from the settings that Load gave for flags. onChange is called each time the file has been read without error.
func Follow(settings Settings, flags Flags, onChange func(Settings)) *Live {
	return &Live{flags: flags, path: cmp.Or(settings.File, DefaultFile), settings: settings, onChange: onChange}
}

// Path is the config file, which need not exist yet.
func (l *Live) Path() string { return l.path }

// Current gives the last good settings, and what is wrong with the file now, if anything is.
func (l *Live) Current() (settings Settings, broken error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	stamp := "missing"
	if info, err := os.Stat(l.path); err == nil {
		stamp = fmt.Sprint(info.ModTime().UnixNano(), info.Size(), info.Mode())
	}
	if stamp != l.stamp {
		l.stamp = stamp
		settings, l.broken = Load(l.flags, l.settings.env.getenv)
		if l.broken == nil {
			l.settings = settings
			l.onChange(settings)
		}
	}
	return l.settings, l.broken
}

// Save writes the edits to the file, unless Load would refuse the result.
func (l *Live) Save(edits ...Edit) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	stronger := cmp.Or(given(l.flags.Concurrency, "--concurrency"), l.settings.env.lookup("GITHUB_MAX_CONCURRENCY"))
	if stronger.text != "" && slices.ContainsFunc(edits, func(e Edit) bool { return e.Key[0] == "concurrency" }) {
		return fmt.Errorf("%s outranks the config file: start the server without it to change concurrency here", stronger.source)
	}
	text, err := ReadTextFile(l.path, MaxTextBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read the config file %s: %w", l.path, err)
	}
	text, err = l.edited(text, edits)
	if err != nil {
		return err
	}
	if len(text) > MaxTextBytes {
		return fmt.Errorf("%s would pass its limit of %d MiB: shorten a list", l.path, MaxTextBytes>>20)
	}
	f, err := parseFile(l.path, text)
	if err != nil {
		return err
	}
	_, err = parseConcurrency(given(f.Concurrency, "concurrency"))
	if err := cmp.Or(err, f.validate(func(key string) string { return key })); err != nil {
		return err
	}
	target, mode := l.path, fs.FileMode(0o644)
	if info, err := os.Stat(l.path); err == nil {
		target, err = filepath.EvalSymlinks(l.path)
		if err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	if err := ReplaceFile(target, []byte(text), mode); err != nil {
		return fmt.Errorf("cannot write %s: let the server write to its folder (%w)", l.path, err)
	}
	l.stamp = ""
	return nil
}

// The YAML library keeps comments but not empty lines, so these pass through it as a comment.
const blankMark = "#hubtally:blank"

var (
	blankLine  = regexp.MustCompile(`(?m)^[ \t]*\n`)
	markedLine = regexp.MustCompile(`(?m)^[ \t]*` + blankMark + `$`)
)

func (l *Live) edited(text string, edits []Edit) (string, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(blankLine.ReplaceAllString(text, blankMark+"\n")), &root); err != nil {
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
		if !edit.apply(root.Content[0], edit.Key) {
			return "", fmt.Errorf("%s in %s has a YAML anchor or an unexpected shape: change it by hand", strings.Join(edit.Key, "."), l.path)
		}
	}
	if root.Content[0].Kind == 0 {
		return text, nil
	}
	var encoded strings.Builder
	encoder := yaml.NewEncoder(&encoded)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(&root), encoder.Close()); err != nil {
		return "", err
	}
	return out.String() + markedLine.ReplaceAllString(blankLine.ReplaceAllString(encoded.String(), ""), ""), nil
}

// apply makes the edit at path below node. It refuses a node with an anchor or alias, since other keys may share that.
func (e Edit) apply(node *yaml.Node, path []string) bool {
	if node.Anchor != "" || node.Kind == yaml.AliasNode {
		return false
	}
	if len(path) == 0 {
		e.set(node)
		return true
	}
	if node.Kind != yaml.MappingNode && node.Kind != 0 && !isNull(node) {
		return false
	}
	for at := 0; at < len(node.Content); at += 2 {
		key, value := node.Content[at], node.Content[at+1]
		if key.Value != path[0] {
			continue
		}
		if e.Removes && len(path) == 1 {
			node.Content = slices.Delete(node.Content, at, at+2)
			return true
		}
		isDone := e.apply(value, path[1:])
		// The library keeps the comment of a one-line value only on the value, and of a longer one only on its key.
		comment := cmp.Or(key.LineComment, value.LineComment)
		key.LineComment, value.LineComment = comment, ""
		if len(value.Content) == 0 || value.Style == yaml.FlowStyle {
			key.LineComment, value.LineComment = "", comment
		}
		return isDone
	}
	if e.Text == "" && len(e.List) == 0 {
		return true
	}
	node.Kind, node.Tag, node.Value = yaml.MappingNode, "", ""
	node.Content = append(node.Content, textNode(path[0]), &yaml.Node{})
	return e.apply(node.Content[len(node.Content)-1], path[1:])
}

func (e Edit) set(node *yaml.Node) {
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
}

func textNode(text string) *yaml.Node {
	node := &yaml.Node{}
	node.SetString(text)
	return node
}
