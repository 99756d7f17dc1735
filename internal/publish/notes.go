package publish

import (
	"encoding/json"
	"fmt"
	"strings"
)

// notesColumn is in the publishers' rows, and not in their view.
const notesColumn = "_notes"

// notes say what a finished publish left in ClickHouse. They are kept there, in the shard's row of publishers, so they
// are true of that copy whatever became of the warehouse. Any publish that begins to change the copy first replaces that row.
type notes struct {
	// Engine is the version of DuckDB. Another may hash the same rows into other parts.
	Engine string
	// Survey is that of the warehouse whose rows the copy holds.
	Survey survey
	Tables map[string]tableNote
}

type tableNote struct {
	// Basis sums up all that decided the table's rows, other than the parts of the survey.
	Basis string
	holding
}

// holding is what the server has of one table for this shard.
type holding struct {
	// Stored counts all versions and tombstones. It falls when ClickHouse merges, and Live does not.
	Stored, Live int
	Version      int64 // the highest
}

// readNotes gives none if the last publish did not finish, or if it was made by an older hubtally or with another DuckDB.
func (r *run) readNotes() (found notes, err error) {
	rows, err := r.Server.query(r.ctx, "SELECT "+notesColumn+" FROM "+r.ownRows(publishersTable))
	if err != nil || len(rows.Rows) != 1 {
		return notes{}, err
	}
	if json.Unmarshal([]byte(fmt.Sprint(rows.Rows[0][0])), &found) != nil || found.Engine != r.engine {
		return notes{}, nil //nolint:nilerr // without notes, everything is compared
	}
	return found, nil
}

// ownRows selects the present version of each row that this shard has sent, deleted ones too.
func (r *run) ownRows(t remoteTable) string {
	return r.Server.qualified(t.rowsName()) + " FINAL WHERE " + r.isOwn()
}

func (r *run) isOwn() string {
	return fmt.Sprintf("_source = %s AND _shard = %s", Quote(r.Source), Quote(r.shard.String()))
}

// readHoldings fills in all but Live, which takes ClickHouse much longer to count.
func (r *run) readHoldings(tables []remoteTable) (map[string]holding, error) {
	var counts []string
	for _, t := range tables {
		counts = append(counts, fmt.Sprintf("SELECT %s AS name, count() AS stored, max(_version) AS version FROM %s WHERE %s",
			Quote(t.name), r.Server.qualified(t.rowsName()), r.isOwn()))
	}
	found, err := r.Server.query(r.ctx, "SELECT * FROM ("+strings.Join(counts, " UNION ALL ")+")")
	if err != nil {
		return nil, err
	}
	holdings := map[string]holding{}
	for _, row := range found.Records() {
		stored, _ := row.Get("stored").(int64)
		version, _ := row.Get("version").(int64)
		holdings[row.Text("name")] = holding{Stored: int(stored), Version: version}
	}
	return holdings, nil
}
