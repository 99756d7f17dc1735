package github

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

const maxRedirects = 5

// RESTRequest is one GET.
type RESTRequest struct {
	// Path lies under the REST root, or is an absolute URL on the same origin.
	Path string
	// ETag is that of an earlier response; if nothing changed, a free 304 comes back.
	ETag string
}

// RESTResponse has status 200, 204 or 304.
type RESTResponse struct {
	Status int
	Body   []byte
	ETag   string
	// NextURL and LastPage come from the Link header, and are zero without it.
	NextURL  string
	LastPage int
}

// Get fetches a REST resource, with retries and pauses for rate limits.
func (c *Client) Get(ctx context.Context, request RESTRequest) (*RESTResponse, error) {
	address, err := c.endpoint.resolve(request.Path)
	if err != nil {
		return nil, err
	}
	for redirects := 0; ; redirects++ {
		var got *answer
		err := c.do(ctx, call{
			outgoing: outgoing{method: http.MethodGet, url: address.String(), etag: request.ETag},
			resource: c.restResource(address),
			cost:     1,
			read: func(a *answer) (int, *failure) {
				got = a
				return readREST(a)
			},
		})
		if err != nil {
			return nil, err
		}
		if !isRedirect(got) {
			return newRESTResponse(got, address, request.ETag), nil
		}
		address, err = address.Parse(got.header.Get("Location"))
		if err == nil {
			address, err = c.endpoint.resolve(address.String())
		}
		if err != nil {
			return nil, &RefusedError{Status: got.status, Message: got.printable(err.Error())}
		}
		if redirects == maxRedirects {
			return nil, &RefusedError{Status: got.status, Message: "too many redirects"}
		}
	}
}

func (c *Client) restResource(address *url.URL) string {
	if strings.HasPrefix(address.String(), c.endpoint.REST+"/search/") {
		return resourceSearch
	}
	return resourceCore
}

func isRedirect(got *answer) bool {
	switch got.status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return got.header.Get("Location") != ""
	}
	return false
}

func readREST(got *answer) (cost int, failed *failure) {
	switch {
	case got.status == http.StatusNotModified:
		return 0, nil
	case got.status == http.StatusAccepted:
		return 1, got.fail(kindTransient, "the answer is still being computed")
	case got.status == http.StatusOK && !json.Valid(got.body):
		return 1, unreadable(got)
	case got.status == http.StatusOK, got.status == http.StatusNoContent, isRedirect(got):
		return 1, nil
	}
	failed = classifyStatus(got)
	if failed.kind == kindFatal {
		return 1, failed
	}
	return 0, failed
}

var linkEntry = regexp.MustCompile(`<([^>]*)>[^<]*?;\s*rel="?(next|last)\b`)

func newRESTResponse(got *answer, address *url.URL, sentETag string) *RESTResponse {
	response := &RESTResponse{Status: got.status, Body: got.body, ETag: got.header.Get("ETag")}
	if got.status == http.StatusNotModified {
		response.ETag = cmp.Or(response.ETag, sentETag)
	}
	for _, entry := range linkEntry.FindAllStringSubmatch(strings.Join(got.header.Values("Link"), ","), -1) {
		link, err := address.Parse(entry[1])
		// A bad or foreign next link is handed on for Get to refuse: dropping
		// it would end the list in silence.
		switch isNext := entry[2] == "next"; {
		case isNext && err != nil:
			response.NextURL = entry[1]
		case isNext:
			response.NextURL = link.String()
		case err == nil:
			response.LastPage, _ = strconv.Atoi(link.Query().Get("page"))
		}
	}
	return response
}
