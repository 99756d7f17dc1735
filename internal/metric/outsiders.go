package metric

import "fmt"

// Outsiders is the value of --authors that keeps the humans who are not members.
const Outsiders = "outsiders"

const byMember = "coalesce(author_association, '') IN ('OWNER', 'MEMBER', 'COLLABORATOR')"

// KnowsOutsiders reports whether the model's rows belong to threads, the only things for which GitHub says who is a member.
func (m *Model) KnowsOutsiders() bool { return itemOn[m] != "" }

// isByOutsider is the condition that a row's thread was opened by a human who is not a member.
func isByOutsider(q *Query, m *Model) string {
	switch {
	case !m.KnowsOutsiders():
		return "1 = 0"
	case m.Name == Threads.Name:
		return All(byHumans, "NOT ("+byMember+")")
	}
	notAmong := func(items string) string {
		return fmt.Sprintf("%s NOT IN (SELECT id FROM %s WHERE %s)", itemOn[m], q.SQL.Table(items), byMember)
	}
	return All(byHumans, itemOn[m]+" IS NOT NULL", notAmong("pull_requests"), notAmong("issues"))
}
