package scout

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hubtally/hubtally/internal/github"
)

// pollByREST asks by name, since REST takes no node id. Where the name leads nowhere or to another
// repository, the stored one may only have been renamed, so it is asked for by id in GraphQL.
func (j *job) pollByREST(due []*storedRepository) error {
	err := getEach(j, due, func(s *storedRepository) github.RESTRequest {
		return github.RESTRequest{Path: repositoryPath(s.Name), ETag: s.ETag}
	}, j.takeREST)
	if err != nil {
		return err
	}
	return j.queue.Run(j.ctx)
}

// takeLostName deals with a repository that is not under its stored name. An imported one has no id to go by.
func (j *job) takeLostName(s *storedRepository) error {
	if s.IsImported {
		return j.takePolled(s, summaryRow{}, true, nil)
	}
	j.queue.Add(j.pollAsk(s))
	return nil
}

type etagRow struct {
	ID   string `db:"id"`
	ETag string `db:"etag,null"`
}

type restRepository struct {
	NodeID      string `json:"node_id"`
	FullName    string `json:"full_name"`
	HTMLURL     string `json:"html_url"`
	Description string
	Homepage    string
	Language    string
	Owner       struct{ Login, Type string }
	License     struct {
		SpdxID string `json:"spdx_id"`
	}
	Size                    int64
	Stars                   int64 `json:"stargazers_count"`
	Forks                   int64 `json:"forks_count"`
	Archived, Fork, Private bool
	IsTemplate              bool      `json:"is_template"`
	CreatedAt               time.Time `json:"created_at"`
	UpdatedAt               time.Time `json:"updated_at"`
	PushedAt                time.Time `json:"pushed_at"`
}

func (j *job) takeREST(s *storedRepository, response *github.RESTResponse, failure error) error {
	if refusal, isRefused := errors.AsType[*github.RefusedError](failure); isRefused && isGone(failure) && refusal.Status == http.StatusNotFound {
		return j.takeLostName(s)
	}
	if failure != nil {
		return j.takePolled(s, summaryRow{}, isGone(failure), failure)
	}
	if response.Status == http.StatusNotModified {
		j.tracker.Task("poll").Advance(1)
		j.count(&j.Found, "found")
		j.count(&j.Skipped, "skipped")
		s.CheckedAt = j.client.Now()
		j.snapshot(s)
		j.write().checked = append(j.write().checked, s.checkRow)
		return j.commitIfDue()
	}
	var r restRepository
	if err := json.Unmarshal(response.Body, &r); err != nil || r.FullName == "" {
		return j.takePolled(s, summaryRow{}, false, fmt.Errorf("GitHub's answer has an unexpected shape: %.80q", response.Body))
	}
	// REST's node id may be a legacy one, and its count of open issues takes in pull requests: both stay as stored.
	row := summaryRow{
		s.ID, r.FullName, r.Owner.Login, r.Owner.Type, r.Description, r.HTMLURL, r.Homepage, r.License.SpdxID, r.Size, r.Stars, r.Forks, s.OpenIssues,
		r.Language, r.Archived, r.Fork, r.IsTemplate, r.Private, r.CreatedAt, r.UpdatedAt, r.PushedAt,
	}
	isSame := r.NodeID == s.ID || s.CreatedAt.Equal(r.CreatedAt) || (s.IsImported && s.isSameAs(row))
	if !isSame {
		return j.takeLostName(s)
	}
	j.tracker.Task("poll").Advance(1)
	j.storeSummary(row, storeRules{keepsID: true})
	j.write().etags = append(j.write().etags, etagRow{s.ID, response.ETag})
	return j.commitIfDue()
}
