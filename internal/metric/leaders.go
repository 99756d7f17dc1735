package metric

import "fmt"

// Leader is the person with the most of a count in one group and period. Of equals, it is the first by name.
type Leader struct {
	// Name is empty if all of the group's count belongs to no account.
	Name string
	// Count is theirs, and Total that of the whole group.
	Count, Total float64
}

// Leaders gives the leader for each of the ranges of WithEarlier, by group. A row for each person would be slow to fetch.
// The query needs a Subject, and runs only on DuckDB.
func (q *Query) Leaders(count *Measure) ([]map[string]Leader, error) {
	q.NoteShown(count)
	// The columns are those of scanSQL. Its second is the group, whose name depends on whether there is one.
	const isSomebody = "subject_name <> '' AND total_0 > 0"
	kept := ""
	if q.dropsNobody() {
		kept = isSomebody
	}
	perPerson := q.scanSQL(&scan{count.Source, Count, []*Measure{count}}, q.relation(count.Model()))
	rows, err := q.selectUnlessEmpty(count.Model(), fmt.Sprintf(`SELECT period_day, #2,
		arg_min(subject_name, (-total_0, subject_name)) FILTER (%s), max(total_0) FILTER (%[1]s), sum(total_0)::BIGINT
		FROM (%s) WHERE %s GROUP BY ALL`, isSomebody, perPerson, All(kept)))
	if err != nil {
		return nil, err
	}
	leaders, byDay := make([]map[string]Leader, len(q.parts)), map[int64]map[string]Leader{}
	for i, period := range q.parts {
		leaders[i] = map[string]Leader{}
		byDay[DayNumber(period.Start)] = leaders[i]
	}
	for _, row := range rows {
		day, _ := row[0].(int64)
		most, _ := Number(row[3])
		total, _ := Number(row[4])
		byDay[day][Text(row[1])] = Leader{Name: Text(row[2]), Count: most, Total: total}
	}
	return leaders, nil
}
