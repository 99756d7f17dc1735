package metric

import (
	"cmp"
	"fmt"
)

// countedRows gives what to write after FROM to read the rows of a model that count.
//
// A commit that several repositories hold counts in one of them, whatever the filters. That is settled here and not in the
// view, since a shard's view lacks the other shards' repositories.
func (q *Query) countedRows(m *Model) string {
	switch m {
	case Commits:
		// The hash fixes the date. With the date in the key, an engine can narrow to the range first.
		return fmt.Sprintf(q.SQL.firstOfEach, q.commitsOfAuthorsMoments(), "committed_at, oid", "repository_rank")
	case CoauthoredCommits:
		return fmt.Sprintf(q.SQL.firstOfEach, q.SQL.Table(m.Name), "committed_at, oid, author_id", "repository_rank")
	case Threads:
		return q.threadsRelation()
	case Newcomers:
		return q.newcomersRelation()
	case QuietRegulars:
		return q.quietRegularsRelation()
	}
	return cmp.Or(q.layer, q.SQL.Table(q.ModelRead(m).Name))
}

// commitsOfAuthorsMoments gives the commits that may be copies of those that --author admits, so that only these are ranked.
func (q *Query) commitsOfAuthorsMoments() string {
	all, authors := q.SQL.Table(Commits.Name), q.resolved["author"]
	if q.SQL != duckDB || len(authors) == 0 {
		return all
	}
	isTheirs := All(Find("author").Dimension.filter(q, &Source{Model: Commits}, authors))
	return fmt.Sprintf("(FROM %s WHERE committed_at IN (SELECT committed_at FROM %[1]s WHERE %s))", all, isTheirs)
}

// SharedCommitsNote says how many commits of the chosen repositories are left out because they count in others.
func (q *Query) SharedCommitsNote() (string, error) {
	if !q.Has(Find("repo")) && !q.Has(Find("team")) {
		return "", nil
	}
	where := All(q.Where(Commits), q.SinceStart("committed_at"), q.BeforeEnd("committed_at"))
	count := func(relation string) string {
		return fmt.Sprintf("SELECT %s AS hashes FROM %s WHERE %s", fmt.Sprintf(q.SQL.aggregates[Distinct], "oid"), relation, where)
	}
	held, err := q.Select(count(q.SQL.Table(Commits.Name)))
	if err != nil || len(held) == 0 {
		return "", err
	}
	counted, err := q.Select(count(q.relation(Commits)))
	if err != nil {
		return "", err
	}
	elsewhere, _ := held[0][0].(int64)
	for _, row := range counted {
		elsewhere -= row[0].(int64)
	}
	if elsewhere == 0 {
		return "", nil
	}
	return fmt.Sprintf("commits that count in another repository, such as a fork's original, are left out: %d", elsewhere), nil
}
