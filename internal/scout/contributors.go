package scout

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/hubtally/hubtally/internal/github"
)

// contributorsPerCommit bounds the REST calls that a kill can waste.
const contributorsPerCommit = 500

type contributorsRow struct {
	ID           string `db:"id"`
	Contributors *int64 `db:"contributors"`
	IsDue        bool   `db:"needs_contributors"`
}

// countContributors spends one REST call on each repository, the best scores first, since it may take days.
func (c *crawl) countContributors() error {
	if c.NoContributors {
		return nil
	}
	due, err := c.due("needs_contributors")
	if err != nil || len(due) == 0 {
		return err
	}
	if err := c.score(); err != nil {
		return err
	}
	due, err = c.due("needs_contributors") // again, in the order of the new scores
	if err != nil {
		return err
	}
	task := c.tracker.Task("contributors")
	task.AddTotal(len(due))
	err = getEach(c.job, due,
		// With one to a page, the number of the last page is the count.
		func(row dueRow) github.RESTRequest {
			return github.RESTRequest{Path: repositoryPath(row.Name) + "/contributors?per_page=1"}
		},
		func(row dueRow, response *github.RESTResponse, failure error) error {
			task.Advance(1)
			return c.takeContributors(row, response, failure)
		})
	if err == nil {
		task.Finish()
	}
	return err
}

func (c *crawl) takeContributors(row dueRow, response *github.RESTResponse, failure error) error {
	var listed []struct{}
	if failure == nil && response.Status == http.StatusOK {
		failure = json.Unmarshal(response.Body, &listed)
	}
	refusal, _ := errors.AsType[*github.RefusedError](failure)
	switch {
	case failure == nil:
		row.Contributors = new(int64(max(response.LastPage, len(listed))))
	case isGone(failure), refusal != nil && strings.Contains(refusal.Message, "too large"):
		// Keep the earlier count, and do not ask again until the next enrichment.
	default:
		c.fail("the contributors of "+row.Name, failure)
		return nil
	}
	w := c.write()
	w.contributors = append(w.contributors, contributorsRow{ID: row.ID, Contributors: row.Contributors})
	if len(w.contributors) >= contributorsPerCommit {
		return c.commit()
	}
	return c.commitIfDue()
}
