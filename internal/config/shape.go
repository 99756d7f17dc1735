package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/hubtally/hubtally/internal/suggest"
)

// maxKeys bounds one mapping, because the YAML decoder compares every key with every other.
const maxKeys = 10_000

// misplacedKeys are settings that people expect in the file, with where they belong instead.
var misplacedKeys = map[string]string{
	"api_url": "an address never comes from a file: use --api-url or GITHUB_API_URL",
	"host":    "an address never comes from a file: use --api-url or GH_HOST",
	"token":   "set GH_TOKEN in the environment or in .env",
}

// shapeChecker compares YAML with the Go type it will fill, so that a mismatch is reported by key and line
// and not by Go type. On the way it trims values and notes the line of each key.
type shapeChecker struct {
	file *file
	seen map[visit]bool // keeps aliases from multiplying the work
}

type visit struct {
	node *yaml.Node
	want reflect.Type
}

// entryKey names an entry of a list, for locate.
func entryKey(list string, index int) string { return fmt.Sprintf("entry %d of %s", index+1, list) }

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

func (c shapeChecker) check(node *yaml.Node, want reflect.Type, key string) error {
	node = cmp.Or(node.Alias, node)
	if isNull(node) || c.seen[visit{node, want}] {
		return nil
	}
	c.seen[visit{node, want}] = true

	if want == reflect.TypeFor[Source]() && node.Kind != yaml.MappingNode {
		if node.Kind != yaml.ScalarNode {
			return c.mismatch(node, key, sourceForms)
		}
		return nil
	}
	switch want.Kind() {
	case reflect.Pointer:
		return c.check(node, want.Elem(), key)
	case reflect.Struct, reflect.Map:
		return c.checkMapping(node, want, key)
	case reflect.Slice:
		if node.Kind != yaml.SequenceNode {
			return c.mismatch(node, key, "a list, such as [one, two]")
		}
		for i, item := range node.Content {
			c.file.lines[entryKey(key, i)] = item.Line
			if err := c.check(item, want.Elem(), "an entry of "+key); err != nil {
				return err
			}
			if isNull(item) || (item.Kind == yaml.ScalarNode && item.Value == "") {
				return c.errorAt(item, "%s has an empty entry: remove it, or put it in quotes", key)
			}
		}
	case reflect.Bool:
		if node.Decode(new(bool)) != nil {
			return c.mismatch(node, key, "true or false")
		}
	case reflect.Int64:
		node.Value, node.Tag, node.Style = strings.TrimSpace(node.Value), "", 0 // an id in quotes is still a number
		if strings.HasSuffix(key, "_days") {
			node.Value = strings.TrimSuffix(node.Value, "d")
		}
		if node.ShortTag() != "!!int" || strings.HasPrefix(node.Value, "-") {
			return c.mismatch(node, key, "a whole number")
		}
	case reflect.Float64:
		node.Value, node.Tag, node.Style = strings.TrimSpace(strings.TrimSuffix(node.Value, "%")), "", 0
		if strings.Contains(key, "_hours.") {
			node.Value = inHours(node.Value)
		}
		if number, err := strconv.ParseFloat(node.Value, 64); err != nil || !(number >= 0 && number < 1e12) {
			return c.mismatch(node, key, "a number, 0 or more")
		}
	default:
		if node.Kind != yaml.ScalarNode {
			return c.mismatch(node, key, "a single value")
		}
		node.Value = strings.TrimSpace(node.Value)
	}
	return nil
}

func (c shapeChecker) checkMapping(node *yaml.Node, want reflect.Type, key string) error {
	if node.Kind != yaml.MappingNode {
		return c.mismatch(node, key, `"key: value" pairs`)
	}
	if len(node.Content) > 2*maxKeys {
		return c.mismatch(node, key, fmt.Sprintf("at most %d keys long", maxKeys))
	}
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		name, child := pair[0], pair[1]
		if name.ShortTag() == "!!merge" {
			if err := c.check(child, want, key); err != nil {
				return err
			}
			continue
		}
		childKey := strings.TrimPrefix(key+"."+name.Value, ".")
		if first, repeated := lines[name.Value]; repeated {
			return c.errorAt(name, "%s is already set on line %d: keep one", childKey, first)
		}
		lines[name.Value], c.file.lines[childKey] = name.Line, name.Line
		childType, known := keyType(want, name.Value)
		if childType == nil {
			return c.errorAt(name, "unknown key %.80q: %s", childKey, cmp.Or(misplacedKeys[childKey], suggest.Hint(name.Value, known)))
		}
		if err := c.check(child, childType, childKey); err != nil {
			return err
		}
	}
	return nil
}

// keyType returns the type under a key of a map or struct, or else the keys that there are.
func keyType(parent reflect.Type, key string) (found reflect.Type, known []string) {
	if parent.Kind() == reflect.Map {
		return parent.Elem(), nil
	}
	for _, field := range reflect.VisibleFields(parent) {
		name := field.Tag.Get("yaml")
		if field.Anonymous || name == "-" {
			continue
		}
		if name == key {
			return field.Type, nil
		}
		known = append(known, name)
	}
	return nil, known
}

func (c shapeChecker) mismatch(node *yaml.Node, key, want string) error {
	return c.errorAt(node, "%s must be %s", cmp.Or(key, "the file"), want)
}

func (c shapeChecker) errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", c.file.path, node.Line, fmt.Sprintf(format, args...))
}
