package warehouse

import (
	"bytes"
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

// plainCell turns a driver's value into one of the kinds that Table promises.
// It needs the SQL type because the driver's values lose the order of a
// struct's fields, and the difference between a date and a time.
func plainCell(cell any, sqlType string) any {
	if text, isText := cell.(string); isText && sqlType == "JSON" {
		return decodedJSON(text)
	}
	switch v := cell.(type) {
	case nil, bool, int64, float64, json.Number, string:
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

// decodedJSON is the value of JSON inside a list or a struct, with every digit.
func decodedJSON(text string) any {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return text
	}
	return plainCell(value, "")
}

// compactJSON is the value of a JSON column: its text, with every digit.
func compactJSON(text string) any {
	var compact bytes.Buffer
	if err := json.Compact(&compact, []byte(text)); err != nil {
		return text // DuckDB also takes NaN and trailing commas
	}
	if compact.String() == "null" {
		return nil
	}
	return compact.String()
}

// plainStruct gives an object, or a list for a tuple such as row(1, 2).
func plainStruct(fields map[string]any, sqlType string) any {
	object, tuple := make(table.Object, 0, len(fields)), []any(nil)
	members := structMembers(sqlType)
	for _, m := range members {
		value := plainCell(fields[m.name], m.sqlType)
		object = append(object, table.Field{Name: m.name, Value: value})
		if m.isUnnamed {
			tuple = append(tuple, value)
		}
	}
	if tuple != nil {
		return tuple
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
