package fakehub

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

type restAnswer func(*http.Request, *world.Repository) reply

// serveREST answers for one repository. REST has no quota here.
func (h *Hub) serveREST(answer restAnswer) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		number, faults := h.enter()
		defer h.leave()
		if faults.OnRequest != nil {
			faults.OnRequest(Request{Number: number, Header: request.Header, Path: request.URL.Path})
		}
		w.Header().Set("Date", h.Now().Format(http.TimeFormat))
		h.respondREST(request, answer).send(w)
	}
}

func (h *Hub) respondREST(request *http.Request, answer restAnswer) (result reply) {
	h.mu.Lock()
	defer h.mu.Unlock()
	name := request.PathValue("owner") + "/" + request.PathValue("name")
	_, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	switch r := h.index.repository(name, true); {
	case h.options.Token != "" && token != h.options.Token:
		return badCredentials()
	case h.faults.RESTForbidden:
		result = messageReply(http.StatusForbidden, notForApps().Message)
	case r == nil || h.faults.hides(r):
		result = notFound()
	case !strings.EqualFold(name, r.FullName()):
		result = messageReply(http.StatusMovedPermanently, "Moved Permanently")
		result.header = map[string]string{"Location": h.server.URL + strings.Replace(request.URL.RequestURI(), "/repos/"+name, "/repos/"+r.FullName(), 1)}
	default:
		result = answer(request, r)
	}
	if result.status != http.StatusNotModified {
		h.stats.RESTCalls++
	}
	return result
}

type restAccount struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

type restLicense struct {
	SpdxID string `json:"spdx_id"`
}

type restRepository struct {
	NodeID      string       `json:"node_id"`
	FullName    string       `json:"full_name"`
	HTMLURL     string       `json:"html_url"`
	Owner       restAccount  `json:"owner"`
	Description string       `json:"description"`
	Homepage    string       `json:"homepage"`
	Language    string       `json:"language"`
	License     *restLicense `json:"license"`
	Size        int          `json:"size"`
	Stars       int          `json:"stargazers_count"`
	Forks       int          `json:"forks_count"`
	OpenItems   int          `json:"open_issues_count"` // pull requests too
	Archived    bool         `json:"archived"`
	Fork        bool         `json:"fork"`
	Private     bool         `json:"private"`
	Template    bool         `json:"is_template"`
	CreatedAt   time.Time    `json:"created_at"`
	UpdatedAt   time.Time    `json:"updated_at"`
	PushedAt    time.Time    `json:"pushed_at,omitzero"`
}

func describeRepository(request *http.Request, r *world.Repository) reply {
	open := len(choose.Filter(r.Items(), (*world.Item).IsOpen))
	if r.Totals != nil {
		open = r.Totals.OpenIssues + r.Totals.OpenPulls
	}
	return taggedReply(request, restRepository{
		r.ID, r.FullName(), world.WebRoot + r.FullName(), restAccount{r.Owner.OwnerLogin(), typeName(r.Owner)}, r.Description, r.Homepage, r.Language,
		choose.If(r.License == "", nil, &restLicense{r.License}), sizeKB(r), r.Stars, r.Forks, open, r.Archived, r.Fork, r.Private, r.Template,
		r.CreatedAt, r.UpdatedAt, r.PushedAt,
	})
}

func listContributors(request *http.Request, r *world.Repository) reply {
	switch {
	case r.TooLarge:
		return messageReply(http.StatusForbidden, "The history or contributor list is too large to list contributors for this repository via the API.")
	case r.Contributors == 0:
		return reply{status: http.StatusNoContent}
	}
	size, page := pageAsked(request)
	listed := []restAccount{}
	for i := (page - 1) * size; i < min(page*size, r.Contributors); i++ {
		listed = append(listed, restAccount{fmt.Sprint("contributor-", i+1), string(world.User)})
	}
	return reply{status: http.StatusOK, header: pageLinks(request, r.Contributors), body: encode(listed)}
}
