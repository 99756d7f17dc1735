package metric

import (
	"cmp"
	"fmt"
	"time"
)

// The kinds of thread.
const (
	PullRequestKind = "pull_request"
	IssueKind       = "issue"
	DiscussionKind  = "discussion"
)

// ThreadKinds are the values of the dimension kind.
var ThreadKinds = []string{PullRequestKind, IssueKind, DiscussionKind}

// ByContributor is the condition that a thread is a pull request whose author has an account.
const ByContributor = "kind = '" + PullRequestKind + "' AND author_id IS NOT NULL"

const (
	// PromptHours is the time within which a response is prompt.
	PromptHours = 48
	// ReturnDays is the time within which a newcomer's second pull request is a return.
	ReturnDays = 180
	// A regular opened regularPulls pull requests within regularDays, and has gone quiet after quietDays of no activity.
	regularPulls, regularDays, quietDays = 5, 365, 90

	secondsPerDay = 86400
)

// The models of the community report. All read one view, to which a query adds what depends on its present and its repositories.
var (
	// Threads adds waiting_days and has_had_time.
	Threads = &Model{
		Name: "thread_flow", Streams: []string{"pulls", "issues", "discussions"},
		Listed: []string{"repository", "number", "kind", "title", "author", "state", "created_at", "url"},
		tables: []string{"pull_requests", "issues", "discussions", "comments", "reviews", "discussion_comments"},
	}
	// Newcomers has each contributor's first pull request, and adds returned_at.
	Newcomers = &Model{
		Name: Threads.Name, Streams: []string{"pulls"},
		Listed: []string{"author", "repository", "number", "title", "state", "created_at", "first_response_hours", "returned_at", "url"},
		tables: []string{"pull_requests", "comments", "reviews"},
	}
	// QuietRegulars has the last pull request of each regular who has gone quiet, and adds pull_requests, last_active_at and quiet_at.
	QuietRegulars = &Model{
		Name: Threads.Name, Streams: Threads.Streams,
		Listed: []string{"author", "pull_requests", "last_active_at", "quiet_at", "repository", "number", "title", "url"},
		tables: []string{"pull_requests", "issues", "discussions", "comments", "reviews", "review_comments", "discussion_comments"},
	}
)

func (q *Query) seconds(column string) string { return fmt.Sprintf(q.SQL.epoch, column) }

func (q *Query) timeAt(seconds string) string { return fmt.Sprintf(q.SQL.at, "("+seconds+")") }

// ObservedUntil is the moment up to which silence is known to be silence: the present, or the last sync if that is earlier.
func (q *Query) ObservedUntil() time.Time {
	if synced := cmp.Or(q.SyncedUntil, q.Present); synced.Before(q.Present) {
		return synced
	}
	return q.Present
}

func (q *Query) threadsRelation() string {
	waited := fmt.Sprintf("(%d - %s) / %d", q.Present.Unix(), q.seconds("created_at"), secondsPerDay)
	return fmt.Sprintf("(SELECT *, %s AS waiting_days, created_at <= %s AS has_had_time FROM %s)",
		fmt.Sprintf(q.SQL.pick, "closed_at IS NULL AND first_response_at IS NULL", waited, "NULL"),
		q.SQL.Moment(q.ObservedUntil().Add(-PromptHours*time.Hour)), q.SQL.Table(Threads.Name))
}

// personKey is what tells contributors apart. Under --per repo, each repository has its own.
func (q *Query) personKey() string {
	if q.IsPer("repo") {
		return "author_id, repository_id"
	}
	return "author_id"
}

// perPerson aggregates a relation's rows for each person, in the repositories asked for. No other filter
// applies here, or a regular's first pull request with some label would make them a newcomer.
func (q *Query) perPerson(relation, where, aggregates string) string {
	inRepositories := Find("repo").Dimension.where(q, &Source{Model: Threads}, q.resolved["repo"])
	return fmt.Sprintf("SELECT %s, %s FROM %s WHERE %s GROUP BY %[1]s", q.personKey(), aggregates, relation, All(where, inRepositories))
}

// threadsAmong gives the threads whose id a query has, with that query's other columns.
func (q *Query) threadsAmong(chosen string) string {
	return fmt.Sprintf(q.SQL.joined, "SELECT * FROM "+q.SQL.Table(Threads.Name)+" WHERE "+ByContributor, chosen, "id")
}

// openings has at least the threads that are ByContributor, with who opened them, where and when.
// DuckDB plans its digests in a fraction of the view's time. They hold those of bots too, which threadsAmong drops.
func (q *Query) openings() string {
	if q.SQL == duckDB {
		return "(SELECT *, '" + PullRequestKind + "' AS kind FROM pull_request_digests WHERE created_at <= as_of())"
	}
	return q.SQL.Table(Threads.Name)
}

const openingOrder = "(created_at, number, repository_id)"

func (q *Query) newcomersRelation() string {
	opened := q.seconds("created_at")
	people := q.perPerson(q.openings(), ByContributor, fmt.Sprintf("%s AS first_id, min(%s) AS first_opened, %s AS second_opened",
		fmt.Sprintf(q.SQL.atLeast, "id", openingOrder), opened, fmt.Sprintf(q.SQL.nthSmallest, opened, 2)))
	isReturn := fmt.Sprintf("second_opened - first_opened <= %d", ReturnDays*secondsPerDay)
	// The condition always holds. It makes DuckDB expect few people, and so skip the other threads as it scans.
	return q.threadsAmong(fmt.Sprintf("SELECT first_id AS id, %s AS returned_at FROM (%s) WHERE first_id IS NOT NULL",
		fmt.Sprintf(q.SQL.pick, isReturn, q.timeAt("coalesce(second_opened, 0)"), "NULL"), people))
}

// quietRegularsRelation finds the quiet first, since they opened few of the pull requests.
func (q *Query) quietRegularsRelation() string {
	const quietFor = quietDays * secondsPerDay
	activity := q.SQL.Table("last_activity")
	if q.SQL == duckDB {
		activity = "account_activity()" // the view's rows before it groups them, which would be done twice
	}
	quiet := q.perPerson(activity, "", q.seconds("max(active_at)")+" AS active_until") +
		fmt.Sprintf(" HAVING active_until <= %d", q.ObservedUntil().Unix()-quietFor)
	theirs := fmt.Sprintf(q.SQL.joined, "SELECT * FROM "+q.openings(), quiet, q.personKey())
	opened := q.seconds("created_at")
	regulars := q.perPerson(theirs, ByContributor, fmt.Sprintf(q.SQL.atMost, "id", openingOrder)+" AS last_id, count(*) AS pull_requests, max(active_until) AS last_active") +
		fmt.Sprintf(" HAVING coalesce(max(%s) + %s <= %d, 1 = 0)", opened, fmt.Sprintf(q.SQL.nthSmallest, "-"+opened, regularPulls), regularDays*secondsPerDay)
	return q.threadsAmong(fmt.Sprintf("SELECT last_id AS id, pull_requests, %s AS last_active_at, %s AS quiet_at FROM (%s)",
		q.timeAt("last_active"), q.timeAt(fmt.Sprint("last_active + ", quietFor)), regulars))
}
