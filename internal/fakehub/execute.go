package fakehub

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
)

// execution runs one operation and writes its JSON as it goes.
type execution struct {
	*operation
	index  *index
	faults *Faults
	quota  quota
	now    time.Time
	shape  Shape
	dice   *rand.Rand

	out    []byte
	path   []any
	errors []*apiError

	rows, timelines int
	broken          []any
	timedOut        bool
	unsupported     *apiError
}

// call is one field of the query on one concrete type, worked out once for all its objects.
type call struct {
	*execution
	field     *ast.Field
	owner     string
	result    *ast.Type
	args      arguments
	resolve   resolver
	selection ast.SelectionSet
	children  map[string][]*call // by concrete type
}

func (ex *execution) run() []byte {
	ex.out = append(ex.out, `{"data":`...)
	calls := ex.plan(ex.root, ex.schema.Query, ex.index.world)
	if ex.dryRun {
		calls = choose.Filter(calls, func(c *call) bool { return c.field.Name == "rateLimit" })
	}
	ok := ex.writeObject(calls, ex.index.world)
	if !ok {
		ex.out = []byte(`{"data":null`)
	}
	if ex.unsupported != nil {
		return errorReply(ex.unsupported).body
	}
	if len(ex.errors) > 0 {
		ex.out = append(append(ex.out, `,"errors":`...), encode(ex.errors)...)
	}
	return append(ex.out, '}')
}

// refuse fails the whole query: a made-up answer would let a wrong client pass its tests.
func (ex *execution) refuse(what string) {
	ex.unsupported = failure("FAKEHUB_UNSUPPORTED", "fakehub does not implement %s: add it to the resolvers", what)
}

func (ex *execution) plan(set ast.SelectionSet, t *ast.Definition, object any) []*call {
	applies := func(condition string) bool {
		return condition == "" || condition == t.Name || slices.Contains(ex.schema.PossibleTypes[condition], t)
	}
	calls := []*call{}
	ex.eachField(set, applies, func(f *ast.Field) {
		c := choose.Find(calls, func(c *call) bool { return c.field.Alias == f.Alias })
		if c == nil {
			c = ex.newCall(f, t, object)
			calls = append(calls, c)
		}
		c.selection = append(c.selection, f.SelectionSet...)
	})
	return calls
}

func (ex *execution) newCall(f *ast.Field, t *ast.Definition, object any) *call {
	c := &call{execution: ex, field: f, owner: t.Name, result: f.Definition.Type, children: map[string][]*call{}}
	if f.Name == "__typename" {
		c.resolve = func(*call, any) any { return t.Name }
		return c
	}
	c.result, c.args = t.Fields.ForName(f.Name).Type, f.ArgumentMap(ex.variables)
	c.resolve = resolverFor(t.Name, f.Name, object)
	if c.resolve == nil {
		ex.refuse(t.Name + "." + f.Name)
	}
	return c
}

// writeObject reports false when a non-null field failed, which nulls the object.
func (ex *execution) writeObject(calls []*call, object any) bool {
	ex.out = append(ex.out, '{')
	for i, c := range calls {
		if ex.timedOut || ex.unsupported != nil {
			return false
		}
		if i > 0 {
			ex.out = append(ex.out, ',')
		}
		ex.out = append(append(append(ex.out, '"'), c.field.Alias...), '"', ':')
		ok := c.write(c.field.Alias, c.result, c.valueOf(object))
		if !ok {
			return false
		}
	}
	ex.out = append(ex.out, '}')
	return true
}

func (c *call) valueOf(object any) any {
	if c.shape == ServiceUnavailable || len(c.broken) > 0 {
		heavy := c.args.paged() || c.field.Name == "body"
		if heavy && (slices.Contains(c.broken, object) || c.shape == ServiceUnavailable && c.dice.IntN(4) == 0) {
			return failure("SERVICE_UNAVAILABLE", "The %s field is unavailable.", c.field.Name)
		}
	}
	if value, isSpoiled := c.spoilField(object); isSpoiled {
		return value
	}
	return c.resolve(c, object)
}

// write writes the value at one step of the path, or null. It reports false if the type allows no null.
func (c *call) write(step any, t *ast.Type, value any) bool {
	c.path = append(c.path, step)
	start := len(c.out)
	written := c.writeValue(t, value)
	c.path = c.path[:len(c.path)-1]
	if !written {
		c.out = append(c.out[:start], "null"...)
	}
	return written || !t.NonNull
}

func (c *call) fail(err *apiError) bool {
	err.Path = slices.Clone(c.path)
	c.errors = append(c.errors, err.at(c.field.Position))
	return false
}

func (c *call) writeValue(t *ast.Type, value any) bool {
	if isNull(value) {
		if t.NonNull {
			c.fail(failure("", "Cannot return null for non-nullable field %s.%s", c.owner, c.field.Name))
		}
		return false
	}
	switch v := value.(type) {
	case *apiError:
		return c.fail(v)
	case []any:
		return c.writeList(t.Elem, v)
	case string, bool, float64:
		c.out = append(c.out, encode(v)...)
	case int:
		c.out = strconv.AppendInt(c.out, int64(v), 10)
	case int64:
		c.out = strconv.AppendInt(c.out, v, 10)
	case time.Time:
		c.out = v.UTC().AppendFormat(c.out, `"`+time.RFC3339+`"`)
	default:
		return c.writeComposite(c.schema.Types[t.NamedType], value)
	}
	return true
}

func (c *call) writeComposite(t *ast.Definition, object any) bool {
	if err := c.faults.forbids(object); err != nil {
		return c.fail(err)
	}
	if t.IsAbstractType() {
		t = c.schema.Types[typeName(object)]
	}
	calls, planned := c.children[t.Name]
	if !planned {
		calls = c.plan(c.selection, t, object)
		c.children[t.Name] = calls
	}
	return c.writeObject(calls, object)
}

func (c *call) writeList(element *ast.Type, values []any) bool {
	c.rows += len(values)
	if c.faults.MaxRows > 0 && c.rows > c.faults.MaxRows {
		c.timedOut = true
	}
	c.out = append(c.out, '[')
	for i, value := range values {
		if i > 0 {
			c.out = append(c.out, ',')
		}
		if c.shape == ResourceLimits && i >= len(values)/2 {
			value = failure("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.")
		}
		ok := c.write(i, element, c.spoilRow(value))
		if !ok {
			return false
		}
	}
	c.out = append(c.out, ']')
	return true
}

// isNull lets resolvers return nil pointers and zero times as they are.
func isNull(value any) bool {
	if t, ok := value.(time.Time); ok {
		return t.IsZero()
	}
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}
