package publish

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/table"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// remoteTable is a fact or a model, as the warehouse and ClickHouse name it.
type remoteTable struct {
	local, name string
	columns     []table.Column
	key         []string // SQL
	isKeyless   bool     // all columns are the key, so a change is a deletion and an insertion
	isModel     bool
	bucket      string // SQL
	dependencies
	// hidden are further columns, which the view leaves out.
	hidden []table.Column
}

var publishersTable = remoteTable{name: "publishers", columns: []table.Column{
	{Name: "shard", Type: "VARCHAR"}, {Name: "warehouse", Type: "VARCHAR"}, {Name: "finished_at", Type: "TIMESTAMP"},
	{Name: "warehouse_format", Type: "BIGINT"},
}, hidden: []table.Column{{Name: notesColumn, Type: "VARCHAR"}}}

func tableOf(declared schema.Table, columns []table.Column) remoteTable {
	t := remoteTable{local: declared.Name, name: strings.ReplaceAll(declared.Name, ".", "_"), key: declared.Key, isKeyless: declared.Key == nil}
	for _, c := range columns {
		// A column with no comment is one that the user added.
		if c.Comment == "" || slices.Contains(declared.Bookkeeping, c.Name) {
			continue
		}
		t.columns = append(t.columns, c)
		if t.isKeyless {
			t.key = append(t.key, `"`+c.Name+`"`)
		}
	}
	t.isModel = declared.Kind == schema.Model
	// A subject's rows share a bucket, in all tables.
	t.bucket = fmt.Sprintf("hash(%s) %% %d", cmp.Or(declared.About().Column, strings.Join(t.key, ", ")), bucketCount)
	return t
}

// rowsName is the table that takes inserts. The plain name is a view of its live rows.
func (t remoteTable) rowsName() string { return t.name + "_rows" }

// localName is each node's part of a Distributed table.
func (t remoteTable) localName() string { return t.name + "_local" }

func (t remoteTable) columnNames() (names []string) {
	for _, c := range t.columns {
		names = append(names, c.Name)
	}
	return names
}

// clamped keeps a time or a date within what ClickHouse can hold. Git and boards allow more.
func clamped(value string) string {
	return fmt.Sprintf("CASE WHEN %s < '1970-01-02' THEN '1970-01-02' WHEN %[1]s > '2105-01-01' THEN '2105-01-01' ELSE %[1]s END", value)
}

// escaped writes text as a field of TabSeparated. DuckDB's replace is slow even where there is nothing to replace.
func escaped(text string) string {
	return fmt.Sprintf(`CASE WHEN contains(%[1]s, '\') OR contains(%[1]s, chr(9)) OR contains(%[1]s, chr(10)) OR contains(%[1]s, chr(13))
		THEN replace(replace(replace(replace(%[1]s, '\', '\\'), chr(9), '\t'), chr(10), '\n'), chr(13), '\r') ELSE %[1]s END`, text)
}

// conversion gives a column's type in ClickHouse, and the SQL that writes its value as TabSeparated.
func conversion(c table.Column) (clickHouseType, value string) {
	name := `"` + c.Name + `"`
	switch c.Type {
	case "BOOLEAN":
		return "Nullable(UInt8)", name + "::UTINYINT"
	case "BIGINT", "INTEGER", "HUGEINT", "SMALLINT", "TINYINT":
		return "Nullable(Int64)", name
	case "DOUBLE":
		return "Nullable(Float64)", name
	case "TIMESTAMP":
		return "Nullable(DateTime('UTC'))", clamped("date_trunc('second', " + name + ")")
	case "DATE":
		return "Nullable(Date)", clamped(name)
	case "VARCHAR[]":
		return "Array(String)", "concat('[', array_to_string(list_transform(" + name + `, lambda entry: '''' || replace(` + escaped("entry") + `, '''', '\''') || ''''), ','), ']')`
	case "BIGINT[]":
		return "Array(Int64)", "concat('[', array_to_string(" + name + ", ','), ']')"
	default:
		return "Nullable(String)", escaped(name + "::VARCHAR")
	}
}
