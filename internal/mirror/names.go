package mirror

// spreadNames corrects every copy of a repository's or a team's name. A rename moves no item's
// updatedAt, and may come in the middle of a sync, so the copies are compared and not the names.
func spreadNames(c *changes) {
	for _, table := range []string{"pull_requests", "issues", "releases"} {
		c.Exec(`UPDATE ` + table + ` page SET url = r.url || regexp_replace(page.url, '^\w+://[^/]+/[^/]+/[^/]+', '')
			FROM repositories r WHERE r.id = page.repository_id AND NOT starts_with(page.url, r.url || '/')`)
	}
	c.Exec(`UPDATE gaps SET subject = r.name || regexp_extract(subject, '#\d+$')
		FROM repositories r WHERE r.id = repository_id AND split_part(subject, '#', 1) <> r.name`)

	const itemNames = `(SELECT i.id, r.name || '#' || i.number AS name
		FROM (SELECT id, repository_id, number FROM pull_requests UNION ALL SELECT id, repository_id, number FROM issues) i
		JOIN repositories r ON r.id = i.repository_id) present`
	for _, table := range []string{"links", "events"} {
		c.Exec("UPDATE " + table + " SET target_name = present.name FROM " + itemNames + " WHERE present.id = target_id AND target_name <> present.name")
	}

	const present = "(SELECT id, name FROM repositories UNION ALL SELECT id, org || '/' || slug FROM teams) present"
	c.Exec("UPDATE events SET target_name = present.name FROM " + present + " WHERE present.id = target_id AND target_name <> present.name")
	c.Exec("UPDATE review_requests SET team = present.name FROM " + present + " WHERE present.id = team_id AND team <> present.name")
}
