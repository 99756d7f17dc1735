package mcp

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hubtally/hubtally/internal/metric"
	"github.com/hubtally/hubtally/internal/suggest"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/web/params"
	"github.com/hubtally/hubtally/internal/web/source"
)

// parameter is one argument of a tool.
type parameter struct {
	name, description string
	// kind is a type of JSON Schema. It is string if empty, and an array holds strings.
	kind       string
	values     []string
	isRequired bool
}

// pagingParameters are described once, in the instructions.
var pagingParameters = []parameter{{name: "limit", kind: "integer"}, {name: "offset", kind: "integer"}}

// declared gives the parameter for one of the reports' options.
func declared(p *metric.Parameter, values []string) parameter {
	kinds := map[metric.Kind]string{metric.List: "array", metric.Repeated: "array", metric.Switch: "boolean"}
	return parameter{name: p.Name, description: inToolWords(p.Description()), kind: kinds[p.Kind], values: values}
}

func schemaOf(parameters []parameter) *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, p := range parameters {
		property := &jsonschema.Schema{Type: cmp.Or(p.kind, "string"), Description: p.description}
		single := property
		if p.kind == "array" {
			single = &jsonschema.Schema{Type: "string"}
			property.Items = single
		}
		for _, value := range p.values {
			single.Enum = append(single.Enum, value)
		}
		object.Properties[p.name] = property
		if p.isRequired {
			object.Required = append(object.Required, p.name)
		}
	}
	return object
}

// call holds a tool's arguments as a URL would, which is how package source reads them.
type call struct {
	url.Values
	limit, offset int
}

// rowsNeeded is enough rows to fill the page, and to tell whether more follow.
func (c call) rowsNeeded() int { return c.offset + c.limit + 1 }

// readCall refuses an unknown or empty argument, which would otherwise switch a filter off in silence.
func readCall(arguments json.RawMessage, parameters []parameter) (c call, err error) {
	var given map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return c, usage.Errorf("the arguments must be a JSON object")
	}
	var names []string
	for _, p := range parameters {
		names = append(names, p.name)
	}
	c.Values = url.Values{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		at := slices.Index(names, name)
		if at < 0 {
			return c, usage.Errorf("this tool has no argument %.40q: %s", name, suggest.Hint(name, names))
		}
		if string(given[name]) == "null" {
			continue
		}
		c.Values[name], err = parameters[at].read(given[name])
		if err != nil {
			return c, err
		}
	}
	for _, p := range parameters {
		if p.isRequired && !c.Has(p.name) {
			return c, usage.Errorf("the argument %s is missing. %s", p.name, p.description)
		}
	}
	limit, badLimit := params.Number(c.Values, "limit", usualRows, 1, maxRows)
	offset, badOffset := params.Number(c.Values, "offset", 0, 0, source.MaxRows)
	c.limit, c.offset = limit, offset
	return c, cmp.Or(badLimit, badOffset)
}

// read also takes one value for an array, and a number for a text, since their meaning is plain.
func (p parameter) read(raw json.RawMessage) (values []string, err error) {
	elements := []json.RawMessage{raw}
	if p.kind == "array" && raw[0] == '[' {
		elements = nil
		err = json.Unmarshal(raw, &elements)
	}
	for _, element := range elements {
		text := string(element)
		switch element[0] {
		case '[', '{', 'n':
			return nil, usage.Errorf("%s cannot be %.40s: its type is %s", p.name, raw, cmp.Or(p.kind, "string"))
		case '"':
			err = json.Unmarshal(element, &text)
		}
		values = append(values, text)
	}
	if len(values) == 0 || slices.ContainsFunc(values, func(value string) bool { return strings.Trim(value, ", \t\r\n") == "" }) {
		return nil, usage.Errorf("%s is empty: give it a value", p.name)
	}
	return values, err
}
