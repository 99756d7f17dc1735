package warehouse

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/hubtally/hubtally/internal/table"
)

// Table runs a query whose columns are not known in advance.
func (l *Lease) Table(ctx context.Context, query string, args ...any) (*table.Table, error) {
	result := &table.Table{}
	err := l.query(ctx, query, args, func(rows *sql.Rows) error {
		types, err := rows.ColumnTypes()
		if err != nil {
			return err
		}
		for _, t := range types {
			result.Columns = append(result.Columns, table.Column{Name: t.Name(), Type: t.DatabaseTypeName()})
		}
		cells, targets := scanTargets(len(types))
		for rows.Next() {
			if err := rows.Scan(targets...); err != nil {
				return err
			}
			row := make([]any, len(cells))
			for i, cell := range cells {
				row[i] = plainCell(cell, result.Columns[i].Type)
			}
			result.Rows = append(result.Rows, row)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// plainCell turns a driver's value into one of the kinds that Table promises.
// It needs the SQL type because the driver's values lose the order of a
// struct's fields, and the difference between a date and a time.
func plainCell(cell any, sqlType string) any {
	if cell != nil && sqlType == "JSON" {
		// The driver decoded this value from JSON, so it encodes.
		text, _ := json.Marshal(cell)
		return string(text)
	}
	switch v := cell.(type) {
	case nil, bool, int64, float64, string:
		return v
	case int8, int16, int32:
		return reflect.ValueOf(v).Int()
	case uint8, uint16, uint32, uint64:
		return plainCell(new(big.Int).SetUint64(reflect.ValueOf(v).Uint()), "")
	case *big.Int:
		if v.IsInt64() {
			return v.Int64()
		}
		return v
	case float32:
		// By way of text, so that 0.1 does not become 0.10000000149.
		widened, _ := strconv.ParseFloat(fmt.Sprint(v), 64)
		return widened
	case duckdb.Decimal:
		return json.Number(v.String())
	case time.Time:
		return plainTime(v, sqlType)
	case duckdb.Interval:
		return intervalText(v)
	case duckdb.UUID:
		return v.String()
	case []byte:
		if sqlType == "UUID" {
			return plainCell(duckdb.UUID(v), "")
		}
		quoted := strconv.QuoteToASCII(string(v))
		return quoted[1 : len(quoted)-1]
	case duckdb.Union:
		return plainCell(v.Value, "")
	case []any:
		elementType := sqlType[:max(0, strings.LastIndexByte(sqlType, '['))]
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = plainCell(element, elementType)
		}
		return list
	case map[string]any:
		return plainStruct(v, sqlType)
	case duckdb.OrderedMap:
		return plainMap(v, sqlType)
	}
	return fmt.Sprint(cell)
}

func plainTime(t time.Time, sqlType string) any {
	switch sqlType {
	case "DATE":
		return table.Date(t.UTC())
	case "TIME":
		return t.Format("15:04:05.999999")
	case "TIMETZ":
		return t.Format("15:04:05.999999Z07:00")
	}
	return t.UTC()
}

func intervalText(v duckdb.Interval) string {
	var parts []string
	count := func(n int32, unit string) {
		if n == 1 || n == -1 {
			parts = append(parts, fmt.Sprintf("%d %s", n, unit))
		} else if n != 0 {
			parts = append(parts, fmt.Sprintf("%d %ss", n, unit))
		}
	}
	count(v.Months/12, "year")
	count(v.Months%12, "month")
	count(v.Days, "day")
	if v.Micros != 0 || len(parts) == 0 {
		sign, micros := "", v.Micros
		if micros < 0 {
			sign, micros = "-", -micros
		}
		hours := micros / time.Hour.Microseconds()
		parts = append(parts, fmt.Sprintf("%s%02d:%s", sign, hours, time.UnixMicro(micros).UTC().Format("04:05.999999")))
	}
	return strings.Join(parts, " ")
}

func plainStruct(fields map[string]any, sqlType string) table.Object {
	object := make(table.Object, 0, len(fields))
	members := typeArguments(sqlType, "STRUCT")
	for _, member := range members {
		end := strings.LastIndexByte(member[:indexOutside(member, ' ')], '"')
		name := strings.ReplaceAll(member[1:max(1, end)], `""`, `"`)
		object = append(object, table.Field{Name: name, Value: plainCell(fields[name], strings.TrimSpace(member[end+1:]))})
	}
	if members == nil {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			object = append(object, table.Field{Name: name, Value: plainCell(fields[name], "")})
		}
	}
	return object
}

func plainMap(m duckdb.OrderedMap, sqlType string) table.Object {
	types := append(typeArguments(sqlType, "MAP"), "", "")
	object, values := make(table.Object, m.Len()), m.Values()
	for i, key := range m.Keys() {
		name := plainCell(key, types[0])
		if t, ok := name.(time.Time); ok {
			name = t.Format(time.RFC3339Nano)
		}
		object[i] = table.Field{Name: fmt.Sprint(name), Value: plainCell(values[i], types[1])}
	}
	return object
}

// typeArguments returns the a and b of "KIND(a, b)".
func typeArguments(sqlType, kind string) []string {
	rest, found := strings.CutPrefix(sqlType, kind+"(")
	var parts []string
	for found && rest != "" {
		end := min(indexOutside(rest, ','), len(rest)-1)
		parts = append(parts, strings.TrimSpace(rest[:end]))
		rest = rest[end+1:]
	}
	return parts
}

// indexOutside finds c outside quotes and parentheses, or returns len(s).
func indexOutside(s string, c byte) int {
	depth, quoted := 0, false
	for i := range len(s) {
		switch {
		case s[i] == '"':
			quoted = !quoted
		case quoted:
		case s[i] == c && depth == 0:
			return i
		case s[i] == '(':
			depth++
		case s[i] == ')':
			depth--
		}
	}
	return len(s)
}
