package render

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/hubtally/hubtally/internal/table"
)

// text gives a value exactly, and not yet made safe for any format. No value is the empty string.
func text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= 1e21) {
			return strconv.FormatFloat(v, 'e', -1, 64)
		}
		return strconv.FormatFloat(v, 'f', -1, 64)
	case time.Time:
		return v.UTC().Format(time.RFC3339Nano)
	case []any, table.Object:
		return string(appendJSON(nil, v))
	default:
		return fmt.Sprint(v)
	}
}

func isNumber(value any) bool {
	switch value.(type) {
	case figure, int, int64, float64, json.Number, *big.Int:
		return true
	default:
		return false
	}
}

// isNumberColumn goes by the column's first value, as all of them have one type.
func isNumberColumn(result *table.Table, column int) bool {
	for _, row := range result.Rows {
		if row[column] != nil {
			return isNumber(row[column])
		}
	}
	return false
}

// NewTable starts a table for rows that do not come from a query. Its cells may also be of type int.
func NewTable(columns ...string) *table.Table {
	result := &table.Table{}
	for _, name := range columns {
		result.Columns = append(result.Columns, table.Column{Name: name})
	}
	return result
}

func names(result *table.Table) []string {
	names := make([]string, len(result.Columns))
	for i, column := range result.Columns {
		names[i] = column.Name
	}
	return names
}
